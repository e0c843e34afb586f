/* Conversions for the Fortran collectives that generator/open_mpi.py writes. */
#ifndef LAYER_LANGUAGES_OPEN_MPI_COLLECTIVES_H
#define LAYER_LANGUAGES_OPEN_MPI_COLLECTIVES_H

#include <mpi.h>

/* Turn Fortran's MPI_IN_PLACE and MPI_BOTTOM into C's. */
void *buffer_from_fortran(void *buf);

typedef enum { FOR_MEMBERS, FOR_SOURCES, FOR_DESTINATIONS } array_length;

/* An array that the caller frees, for a communicator that is served. It is NULL if `buf` is
 * MPI_IN_PLACE, and after any mistake, which the C function then reports. */
MPI_Datatype *types_from_fortran(const int integers[], void *buf, MPI_Comm comm,
                                 array_length length);

#endif
