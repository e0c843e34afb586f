/* Most of Open MPI's Fortran routines convert their arguments and call its C functions. The others
 * read the structs behind its handles, so the layer has its own versions of them.
 *
 * mpif.h and the module mpi call a routine by its Fortran name, and mpi_f08 calls ompi_NAME_f. The
 * program may have loaded Open MPI's Fortran library by dlopen, or not at all. A Fortran INTEGER
 * must be a C int, as it is in every usual build of Open MPI.
 */
#ifndef LAYER_LANGUAGES_OPEN_MPI_H
#define LAYER_LANGUAGES_OPEN_MPI_H

#include "wrappers.h"

/* Begin the definition of a routine. generator/languages.py must list it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a list of parameters */
#define FORTRAN_ROUTINE(name, parameters)     \
    EXPORTED void wrap_##name##_f parameters; \
    void wrap_##name##_f parameters
/* NOLINTEND(bugprone-macro-parentheses) */

/* `ierror` is NULL if the program has left that optional argument out. */
static inline void give_ierror(int *ierror, int result)
{
    if (ierror)
        *ierror = result;
}

#endif
