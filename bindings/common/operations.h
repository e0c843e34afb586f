/* MPI has no call that tells its own operations from a program's. */
#ifndef LWGRP_BINDINGS_OPERATIONS_H
#define LWGRP_BINDINGS_OPERATIONS_H

#include <mpi.h>

#include <stdbool.h>
#include <stddef.h>

static inline bool lwb_is_predefined(MPI_Op op)
{
    const MPI_Op predefined[] = {MPI_SUM,  MPI_PROD, MPI_MAX, MPI_MIN,  MPI_LAND,   MPI_LOR,
                                 MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MINLOC, MPI_MAXLOC};
    bool found = false;
    for (size_t i = 0; i < sizeof predefined / sizeof(MPI_Op); i++)
        found = found || op == predefined[i];
    return found;
}

#endif
