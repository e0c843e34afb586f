#include "tune/collectives.h"

enum { ROOT = 0 };

static int barrier(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Barrier(a->comm);
    return lwgrp_comm_barrier(a->group);
}

static int bcast(Way way, const Arguments *a)
{
    double *data = a->rank == ROOT ? a->in : a->out;
    if (way == BY_MPI)
        return MPI_Bcast(data, a->count, MPI_DOUBLE, ROOT, a->comm);
    return lwgrp_comm_bcast(data, a->count, MPI_DOUBLE, ROOT, a->group);
}

static int reduce(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Reduce(a->in, a->out, a->count, MPI_DOUBLE, MPI_SUM, ROOT, a->comm);
    return lwgrp_comm_reduce(a->in, a->out, a->count, MPI_DOUBLE, MPI_SUM, ROOT, a->group);
}

static int allreduce(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Allreduce(a->in, a->out, a->count, MPI_DOUBLE, MPI_SUM, a->comm);
    return lwgrp_comm_allreduce(a->in, a->out, a->count, MPI_DOUBLE, MPI_SUM, a->group);
}

static int scan(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Scan(a->in, a->out, a->count, MPI_DOUBLE, MPI_SUM, a->comm);
    return lwgrp_comm_scan(a->in, a->out, a->count, MPI_DOUBLE, MPI_SUM, a->group);
}

static int exscan(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Exscan(a->in, a->out, a->count, MPI_DOUBLE, MPI_SUM, a->comm);
    return lwgrp_comm_exscan(a->in, a->out, a->count, MPI_DOUBLE, MPI_SUM, a->group);
}

static int reduce_scatter(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Reduce_scatter(a->in, a->out, a->counts, MPI_DOUBLE, MPI_SUM, a->comm);
    return lwgrp_comm_reduce_scatter(a->in, a->out, a->counts, MPI_DOUBLE, MPI_SUM, a->group);
}

static int reduce_scatter_block(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Reduce_scatter_block(a->in, a->out, a->count, MPI_DOUBLE, MPI_SUM, a->comm);
    return lwgrp_comm_reduce_scatter_block(a->in, a->out, a->count, MPI_DOUBLE, MPI_SUM, a->group);
}

static int gather(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Gather(a->in, a->count, MPI_DOUBLE, a->out, a->count, MPI_DOUBLE, ROOT, a->comm);
    return lwgrp_comm_gather(a->in, a->out, a->count, MPI_DOUBLE, ROOT, a->group);
}

static int gatherv(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Gatherv(a->in, a->count, MPI_DOUBLE, a->out, a->counts, a->displs, MPI_DOUBLE,
                           ROOT, a->comm);
    return lwgrp_comm_gatherv(a->in, a->count, a->out, a->counts, a->displs, MPI_DOUBLE, ROOT,
                              a->group);
}

static int scatter(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Scatter(a->in, a->count, MPI_DOUBLE, a->out, a->count, MPI_DOUBLE, ROOT,
                           a->comm);
    return lwgrp_comm_scatter(a->in, a->out, a->count, MPI_DOUBLE, ROOT, a->group);
}

static int scatterv(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Scatterv(a->in, a->counts, a->displs, MPI_DOUBLE, a->out, a->count, MPI_DOUBLE,
                            ROOT, a->comm);
    return lwgrp_comm_scatterv(a->in, a->counts, a->displs, a->out, a->count, MPI_DOUBLE, ROOT,
                               a->group);
}

static int allgather(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Allgather(a->in, a->count, MPI_DOUBLE, a->out, a->count, MPI_DOUBLE, a->comm);
    return lwgrp_comm_allgather(a->in, a->out, a->count, MPI_DOUBLE, a->group);
}

static int allgatherv(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Allgatherv(a->in, a->count, MPI_DOUBLE, a->out, a->counts, a->displs, MPI_DOUBLE,
                              a->comm);
    return lwgrp_comm_allgatherv(a->in, a->out, a->counts, a->displs, MPI_DOUBLE, a->group);
}

static int alltoall(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Alltoall(a->in, a->count, MPI_DOUBLE, a->out, a->count, MPI_DOUBLE, a->comm);
    return lwgrp_comm_alltoall(a->in, a->out, a->count, MPI_DOUBLE, a->group);
}

static int alltoallv(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Alltoallv(a->in, a->counts, a->displs, MPI_DOUBLE, a->out, a->counts, a->displs,
                             MPI_DOUBLE, a->comm);
    return lwgrp_comm_alltoallv(a->in, a->counts, a->displs, a->out, a->counts, a->displs,
                                MPI_DOUBLE, a->group);
}

static int alltoallw(Way way, const Arguments *a)
{
    if (way == BY_MPI)
        return MPI_Alltoallw(a->in, a->ones, a->offsets, a->types, a->out, a->ones, a->offsets,
                             a->types, a->comm);
    return lwgrp_comm_alltoallw(a->in, a->wide_ones, a->wide_offsets, a->types, a->out,
                                a->wide_ones, a->wide_offsets, a->types, a->group);
}

const Collective collectives[COLLECTIVES] = {
    {"barrier", barrier, NO_DATA, false, ALL_RANKS},
    {"bcast", bcast, ONE_VECTOR, true, ALL_RANKS},
    {"reduce", reduce, ONE_VECTOR, true, FIRST_RANK},
    {"allreduce", allreduce, ONE_VECTOR, true, ALL_RANKS},
    {"scan", scan, ONE_VECTOR, true, ALL_RANKS},
    {"exscan", exscan, ONE_VECTOR, true, LATER_RANKS},
    {"reduce_scatter", reduce_scatter, BLOCKS, true, ALL_RANKS},
    {"reduce_scatter_block", reduce_scatter_block, BLOCKS, true, ALL_RANKS},
    {"gather", gather, BLOCKS, true, FIRST_RANK},
    {"gatherv", gatherv, BLOCKS, false, FIRST_RANK},
    {"scatter", scatter, BLOCKS, true, ALL_RANKS},
    {"scatterv", scatterv, BLOCKS, false, ALL_RANKS},
    {"allgather", allgather, BLOCKS, true, ALL_RANKS},
    {"allgatherv", allgatherv, BLOCKS, true, ALL_RANKS},
    {"alltoall", alltoall, BLOCKS, true, ALL_RANKS},
    {"alltoallv", alltoallv, BLOCKS, false, ALL_RANKS},
    {"alltoallw", alltoallw, BLOCKS, false, ALL_RANKS},
    {"alltoallw", alltoallw, SUBARRAYS, false, ALL_RANKS},
};
