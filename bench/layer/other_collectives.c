/* A sample of the non-blocking, neighbourhood and persistent collectives. */
#include "work.h"

#include <stddef.h>

static void wait_for_one(Side *s)
{
    s->mpi.Wait(s->requests, MPI_STATUS_IGNORE);
}

static void ibarrier(Side *s)
{
    s->mpi.Ibarrier(s->comm, s->requests);
    wait_for_one(s);
}

static void ibcast(Side *s)
{
    s->mpi.Ibcast(broadcast_buffer(s), s->count, MPI_DOUBLE, 0, s->comm, s->requests);
    wait_for_one(s);
}

static void iallreduce(Side *s)
{
    s->mpi.Iallreduce(input, output, s->count, MPI_DOUBLE, MPI_SUM, s->comm, s->requests);
    wait_for_one(s);
}

static void iallgather(Side *s)
{
    s->mpi.Iallgather(input, s->count, MPI_DOUBLE, output, s->count, MPI_DOUBLE, s->comm,
                      s->requests);
    wait_for_one(s);
}

static void ialltoall(Side *s)
{
    s->mpi.Ialltoall(input, s->count, MPI_DOUBLE, output, s->count, MPI_DOUBLE, s->comm,
                     s->requests);
    wait_for_one(s);
}

static void make_graph(Side *s)
{
    const int other = 1 - s->rank, weight = 1;
    s->mpi.Dist_graph_create_adjacent(s->comm, 1, &other, &weight, 1, &other, &weight,
                                      MPI_INFO_NULL, 0, &s->graph);
}

static void neighbor_allgather(Side *s)
{
    s->mpi.Neighbor_allgather(input, s->count, MPI_DOUBLE, output, s->count, MPI_DOUBLE, s->graph);
}

static void neighbor_alltoall(Side *s)
{
    s->mpi.Neighbor_alltoall(input, s->count, MPI_DOUBLE, output, s->count, MPI_DOUBLE, s->graph);
}

static void ineighbor_alltoall(Side *s)
{
    s->mpi.Ineighbor_alltoall(input, s->count, MPI_DOUBLE, output, s->count, MPI_DOUBLE, s->graph,
                              s->requests);
    wait_for_one(s);
}

#ifdef HAS_PERSISTENT_COLLECTIVES
static void bcast_init(Side *s)
{
    s->mpi.Bcast_init(broadcast_buffer(s), s->count, MPI_DOUBLE, 0, s->comm, MPI_INFO_NULL,
                      s->requests);
}

static void allreduce_init(Side *s)
{
    s->mpi.Allreduce_init(input, output, s->count, MPI_DOUBLE, MPI_SUM, s->comm, MPI_INFO_NULL,
                          s->requests);
}

static void alltoall_init(Side *s)
{
    s->mpi.Alltoall_init(input, s->count, MPI_DOUBLE, output, s->count, MPI_DOUBLE, s->comm,
                         MPI_INFO_NULL, s->requests);
}

static void start_and_wait(Side *s)
{
    s->mpi.Start(s->requests);
    wait_for_one(s);
}
#endif

const Work other_collectives[] = {
    {"ibarrier", ibarrier, 0, NULL},
    {"ibcast", ibcast, 1, NULL},
    {"iallreduce", iallreduce, 1, NULL},
    {"iallgather", iallgather, 2, NULL},
    {"ialltoall", ialltoall, 2, NULL},
    {"neighbor_allgather", neighbor_allgather, 1, make_graph},
    {"neighbor_alltoall", neighbor_alltoall, 1, make_graph},
    {"ineighbor_alltoall", ineighbor_alltoall, 1, make_graph},
#ifdef HAS_PERSISTENT_COLLECTIVES
    {"persistent bcast", start_and_wait, 1, bcast_init},
    {"persistent allreduce", start_and_wait, 1, allreduce_init},
    {"persistent alltoall", start_and_wait, 2, alltoall_init},
#endif
    {0},
};
