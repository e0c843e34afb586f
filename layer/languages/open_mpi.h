/* Most of Open MPI's Fortran routines convert their arguments and call its C functions. The others
 * read the structs behind its handles, so the layer has its own versions of them.
 *
 * mpif.h and the module mpi call a routine by its Fortran name, and mpi_f08 calls ompi_NAME_f. The
 * program may have loaded Open MPI's Fortran library by dlopen, or not at all. A Fortran INTEGER
 * must be a C int, as it is in every usual build of Open MPI.
 */
#ifndef LAYER_LANGUAGES_OPEN_MPI_H
#define LAYER_LANGUAGES_OPEN_MPI_H

#include <mpi.h>

#define EXPORTED __attribute__((visibility("default")))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists of parameters */
#define OTHER_NAME(routine, name) EXPORTED __typeof__(routine) name __attribute__((alias(#routine)))

/* Begin the definition of a routine, under each name that a compiler may give it. */
#define FORTRAN_ROUTINE(lower, UPPER, parameters) \
    EXPORTED void o##lower##_f parameters;        \
    OTHER_NAME(o##lower##_f, lower);              \
    OTHER_NAME(o##lower##_f, lower##_);           \
    OTHER_NAME(o##lower##_f, lower##__);          \
    OTHER_NAME(o##lower##_f, UPPER);              \
    OTHER_NAME(o##lower##_f, p##lower);           \
    OTHER_NAME(o##lower##_f, p##lower##_);        \
    OTHER_NAME(o##lower##_f, p##lower##__);       \
    OTHER_NAME(o##lower##_f, P##UPPER);           \
    void o##lower##_f parameters
/* NOLINTEND(bugprone-macro-parentheses) */

/* `ierror` is NULL if the program has left that optional argument out. */
static inline void give_ierror(int *ierror, int result)
{
    if (ierror)
        *ierror = result;
}

#endif
