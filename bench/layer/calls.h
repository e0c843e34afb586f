/* MPI's functions, as the layer gives them and as the MPI library itself does. */
#ifndef BENCH_LAYER_CALLS_H
#define BENCH_LAYER_CALLS_H

#include <mpi.h>

/* clang-format off */
#define FOR_EACH_CALL(X)                                                                  \
    X(Allgather) X(Allreduce) X(Alltoall) X(Barrier) X(Bcast) X(Gather) X(Reduce)         \
    X(Reduce_scatter_block) X(Scan) X(Scatter)                                            \
    X(Comm_dup) X(Comm_free) X(Comm_get_attr) X(Comm_group) X(Comm_rank) X(Comm_size)     \
    X(Comm_split) X(Group_free)                                                           \
    X(Irecv) X(Isend) X(Recv) X(Send) X(Sendrecv) X(Test) X(Wait) X(Waitall)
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
