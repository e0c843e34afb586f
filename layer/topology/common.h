/* What the three kinds of topology share. Ranks are never reordered, which MPI allows. */
#ifndef LAYER_TOPOLOGY_COMMON_H
#define LAYER_TOPOLOGY_COMMON_H

#include "comm/communicator.h"

/* Give a new communicator a topology. If that is NULL for lack of memory, the communicator goes. */
int give_topology(topology *shape, MPI_Comm *made);

/* Refuse a communicator whose topology is not of that kind. */
int check_topology(const communicator *comm, int kind);

/* Refuse a negative length, and a NULL array that should have entries. */
int check_array(const char *name, const void *array, int length);

/* The caller's rank in a topology of `size` processes. */
static inline int rank_among_first(const communicator *comm, int size)
{
    return rank_in(comm) < size ? rank_in(comm) : MPI_UNDEFINED;
}

int light_topo_test(const communicator *comm, int *kind);

#endif
