/* Questions about the members of a light communicator. */
#ifndef LAYER_COMM_MEMBERS_H
#define LAYER_COMM_MEMBERS_H

#include "comm/real.h"

/* For an indexed group of the layer. The caller frees the result. */
int make_mpi_group(const lwgrp_comm *members, MPI_Group *group);

static inline int light_comm_rank(const communicator *comm, int *rank)
{
    *rank = rank_in(comm);
    return MPI_SUCCESS;
}

static inline int light_comm_size(const communicator *comm, int *size)
{
    *size = size_of(comm);
    return MPI_SUCCESS;
}

static inline int light_comm_test_inter(const communicator *comm, int *flag)
{
    (void)comm;
    *flag = 0;
    return MPI_SUCCESS;
}

/* The caller gives it back with release_group(). */
int light_comm_group(communicator *comm, MPI_Group *group);

/* MPI_Comm_compare, where at least one of the two is light. It raises its own errors. */
int compare_communicators(const char *function, MPI_Comm first, MPI_Comm second, int *answer);

int check_rank(const communicator *comm, const char *name, int rank);

#endif
