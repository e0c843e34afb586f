/* The blocking collectives. A size is that of the vector or of one block, as in a rule. */
#include "work.h"

#include <stddef.h>

static void barrier(Side *s)
{
    s->mpi.Barrier(s->comm);
}

static void bcast(Side *s)
{
    s->mpi.Bcast(broadcast_buffer(s), s->count, MPI_DOUBLE, 0, s->comm);
}

static void reduce(Side *s)
{
    s->mpi.Reduce(input, s->rank == 0 ? output : NULL, s->count, MPI_DOUBLE, MPI_SUM, 0, s->comm);
}

static void allreduce(Side *s)
{
    s->mpi.Allreduce(input, output, s->count, MPI_DOUBLE, MPI_SUM, s->comm);
}

static void scan(Side *s)
{
    s->mpi.Scan(input, output, s->count, MPI_DOUBLE, MPI_SUM, s->comm);
}

static void exscan(Side *s)
{
    /* MPI may write anything to the first rank's output. */
    static double undefined[MOST_DOUBLES];
    s->mpi.Exscan(input, s->rank == 0 ? undefined : output, s->count, MPI_DOUBLE, MPI_SUM, s->comm);
}

static void reduce_scatter(Side *s)
{
    s->mpi.Reduce_scatter(input, output, s->counts, MPI_DOUBLE, MPI_SUM, s->comm);
}

static void reduce_scatter_block(Side *s)
{
    s->mpi.Reduce_scatter_block(input, output, s->count, MPI_DOUBLE, MPI_SUM, s->comm);
}

static void gather(Side *s)
{
    s->mpi.Gather(input, s->count, MPI_DOUBLE, output, s->count, MPI_DOUBLE, 0, s->comm);
}

static void gatherv(Side *s)
{
    s->mpi.Gatherv(input, s->count, MPI_DOUBLE, output, s->counts, s->displs, MPI_DOUBLE, 0,
                   s->comm);
}

static void scatter(Side *s)
{
    s->mpi.Scatter(input, s->count, MPI_DOUBLE, output, s->count, MPI_DOUBLE, 0, s->comm);
}

static void scatterv(Side *s)
{
    s->mpi.Scatterv(input, s->counts, s->displs, MPI_DOUBLE, output, s->count, MPI_DOUBLE, 0,
                    s->comm);
}

static void allgather(Side *s)
{
    s->mpi.Allgather(input, s->count, MPI_DOUBLE, output, s->count, MPI_DOUBLE, s->comm);
}

static void allgatherv(Side *s)
{
    s->mpi.Allgatherv(input, s->count, MPI_DOUBLE, output, s->counts, s->displs, MPI_DOUBLE,
                      s->comm);
}

static void alltoall(Side *s)
{
    s->mpi.Alltoall(input, s->count, MPI_DOUBLE, output, s->count, MPI_DOUBLE, s->comm);
}

static void alltoallv(Side *s)
{
    s->mpi.Alltoallv(input, s->counts, s->displs, MPI_DOUBLE, output, s->counts, s->displs,
                     MPI_DOUBLE, s->comm);
}

static void alltoallw(Side *s)
{
    const int offsets[] = {0, s->count * (int)sizeof(double)};
    const MPI_Datatype types[] = {MPI_DOUBLE, MPI_DOUBLE};
    s->mpi.Alltoallw(input, s->counts, offsets, types, output, s->counts, offsets, types, s->comm);
}

static void bcast_of_vector(Side *s)
{
    s->mpi.Bcast(broadcast_buffer(s), 1, s->types[0], 0, s->comm);
}

static void gather_of_vector(Side *s)
{
    s->mpi.Gather(input, 1, s->types[0], output, 1, s->types[0], 0, s->comm);
}

static void scatter_of_vector(Side *s)
{
    s->mpi.Scatter(input, 1, s->types[0], output, 1, s->types[0], 0, s->comm);
}

static void allgather_of_vector(Side *s)
{
    s->mpi.Allgather(input, 1, s->types[0], output, 1, s->types[0], s->comm);
}

static void alltoall_of_vector(Side *s)
{
    s->mpi.Alltoall(input, 1, s->types[0], output, 1, s->types[0], s->comm);
}

/* The left and the right half of a matrix, as in a parallel transpose. */
static void make_subarrays(Side *s)
{
    int rows = 1;
    while (4 * rows * rows <= s->count)
        rows *= 2;
    const int columns = s->count / rows;
    for (int i = 0; i < 2; i++) {
        MPI_Type_create_subarray(2, (int[]){rows, 2 * columns}, (int[]){rows, columns},
                                 (int[]){0, i * columns}, MPI_ORDER_C, MPI_DOUBLE, &s->types[i]);
        MPI_Type_commit(&s->types[i]);
    }
}

static void alltoallw_of_subarrays(Side *s)
{
    const int ones[] = {1, 1}, zeros[] = {0, 0};
    s->mpi.Alltoallw(input, ones, zeros, s->types, output, ones, zeros, s->types, s->comm);
}

/* The transposes of a three-dimensional FFT of complex numbers, between slabs along the first axis
 * and slabs along the second. A rank has 2 * `count` doubles, so 64^3 is a block of 1 MiB. */
static void make_slab_types(Side *s)
{
    int sides[3] = {2, 2, 1};
    for (int i = 2; sides[0] * sides[1] * sides[2] < 2 * s->count; i = (i + 1) % 3)
        sides[i] *= 2;
    for (int i = 0; i < TYPES; i++) {
        const int cut = i / 2; /* the axis along which a slab is cut into blocks */
        int slab[3] = {sides[0], sides[1], sides[2]}, starts[3] = {0};
        const int block[3] = {sides[0] / 2, sides[1] / 2, sides[2]};
        slab[1 - cut] /= 2;
        starts[cut] = i % 2 * block[cut];
        MPI_Type_create_subarray(3, slab, block, starts, MPI_ORDER_C, MPI_C_DOUBLE_COMPLEX,
                                 &s->types[i]);
        MPI_Type_commit(&s->types[i]);
    }
}

static void transposes(Side *s)
{
    const int ones[] = {1, 1}, zeros[] = {0, 0};
    double *back = output + 2 * (size_t)s->count;
    s->mpi.Alltoallw(input, ones, zeros, s->types + 2, output, ones, zeros, s->types, s->comm);
    s->mpi.Alltoallw(output, ones, zeros, s->types, back, ones, zeros, s->types + 2, s->comm);
}

const Work collectives[] = {
    {"barrier", barrier, 0, NULL},
    {"bcast", bcast, 1, NULL},
    {"reduce", reduce, 1, NULL},
    {"allreduce", allreduce, 1, NULL},
    {"scan", scan, 1, NULL},
    {"exscan", exscan, 1, NULL},
    {"reduce_scatter", reduce_scatter, 2, NULL},
    {"reduce_scatter_block", reduce_scatter_block, 2, NULL},
    {"gather", gather, 2, NULL},
    {"gatherv", gatherv, 2, NULL},
    {"scatter", scatter, 2, NULL},
    {"scatterv", scatterv, 2, NULL},
    {"allgather", allgather, 2, NULL},
    {"allgatherv", allgatherv, 2, NULL},
    {"alltoall", alltoall, 2, NULL},
    {"alltoallv", alltoallv, 2, NULL},
    {"alltoallw", alltoallw, 2, NULL},
    {"bcast of a vector type", bcast_of_vector, 2, make_vector_type},
    {"gather of a vector type", gather_of_vector, 4, make_vector_type},
    {"scatter of a vector type", scatter_of_vector, 4, make_vector_type},
    {"allgather of a vector type", allgather_of_vector, 4, make_vector_type},
    {"alltoall of a vector type", alltoall_of_vector, 4, make_vector_type},
    {"alltoallw on subarrays", alltoallw_of_subarrays, 2, make_subarrays},
    {"transposes of an FFT", transposes, 4, make_slab_types},
    {0},
};
