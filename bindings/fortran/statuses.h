/* Fortran's statuses, of either type, converted for the library. */
#ifndef LWF_STATUSES_H
#define LWF_STATUSES_H

#include "call.h"

/* Each returns the C form of `n` statuses, which goes back when the operation has completed. So a
 * field that the library does not write keeps its value.
 */
MPI_Status *lwf_statuses(lwf_call *call, int n, void *statuses); /* TYPE(MPI_Status) */
MPI_Status *lwf_integer_statuses(lwf_call *call, int n, MPI_Fint *statuses);

#endif
