/* MPI's functions, as the layer gives them and as the MPI library itself does. */
#ifndef BENCH_LAYER_CALLS_H
#define BENCH_LAYER_CALLS_H

#include <mpi.h>

/* Open MPI 5 has these calls, though it says that it is MPI 3. */
#if MPI_VERSION >= 4 || (defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION >= 5)
#define HAS_PERSISTENT_COLLECTIVES
#define FOR_EACH_PERSISTENT_COLLECTIVE(X) X(Allreduce_init) X(Alltoall_init) X(Bcast_init)
#else
#define FOR_EACH_PERSISTENT_COLLECTIVE(X)
#endif

/* clang-format off */
#define FOR_EACH_CALL(X)                                                                  \
    X(Allgather) X(Allgatherv) X(Allreduce) X(Alltoall) X(Alltoallv) X(Alltoallw)         \
    X(Barrier) X(Bcast) X(Exscan) X(Gather) X(Gatherv) X(Reduce) X(Reduce_scatter)        \
    X(Reduce_scatter_block) X(Scan) X(Scatter) X(Scatterv)                                \
    X(Iallgather) X(Iallreduce) X(Ialltoall) X(Ibarrier) X(Ibcast)                        \
    X(Ineighbor_alltoall) X(Neighbor_allgather) X(Neighbor_alltoall)                      \
    X(Cart_create) X(Comm_create) X(Comm_create_group) X(Comm_dup) X(Comm_free)           \
    X(Comm_idup) X(Comm_split) X(Dist_graph_create_adjacent)                              \
    X(Comm_get_attr) X(Comm_group) X(Comm_rank) X(Comm_size) X(Group_free)                \
    X(Irecv) X(Isend) X(Probe) X(Recv) X(Recv_init) X(Send) X(Send_init) X(Sendrecv)      \
    X(Request_free) X(Start) X(Startall) X(Test) X(Testall) X(Wait) X(Waitall) X(Waitany) \
    X(Win_allocate) X(Win_create) X(Win_fence) X(Win_free)                                \
    X(Comm_create_keyval) X(Comm_free_keyval) X(Comm_set_attr) X(Iprobe) X(Ssend)         \
    X(Testsome) X(Fetch_and_op) X(Win_flush) X(Win_lock_all) X(Win_unlock_all)            \
    FOR_EACH_PERSISTENT_COLLECTIVE(X)
/* clang-format on */

typedef struct {
#define DECLARE(name) __typeof__(MPI_##name) *(name);
    FOR_EACH_CALL(DECLARE)
#undef DECLARE
} Calls;

/* What any program in this process gets. */
Calls calls_of_the_layer(void);

/* What it would get without the layer. */
Calls calls_of_the_mpi_library(void);

#endif
