#include "work.h"

#include <stddef.h>

double input[MOST_DOUBLES], output[MOST_DOUBLES];

static void split_allreduce_free(const Side *s, int count)
{
    MPI_Comm part;
    s->mpi.Comm_split(s->comm, 0, -s->rank, &part);
    s->mpi.Allreduce(input, output, count, MPI_DOUBLE, MPI_SUM, part);
    s->mpi.Comm_free(&part);
}

static void dup_free(const Side *s, int count)
{
    (void)count;
    MPI_Comm copy;
    s->mpi.Comm_dup(s->comm, &copy);
    s->mpi.Comm_free(&copy);
}

const Work lifetimes[] = {
    {"split allreduce free", split_allreduce_free}, {"dup free", dup_free}, {0}};

static void bcast(const Side *s, int count)
{
    double *data = s->rank == 0 ? input : output;
    if (s->group)
        lwgrp_comm_bcast(data, count, MPI_DOUBLE, 0, s->group);
    else
        s->mpi.Bcast(data, count, MPI_DOUBLE, 0, s->comm);
}

static void reduce(const Side *s, int count)
{
    if (s->group)
        lwgrp_comm_reduce(input, output, count, MPI_DOUBLE, MPI_SUM, 0, s->group);
    else
        s->mpi.Reduce(input, output, count, MPI_DOUBLE, MPI_SUM, 0, s->comm);
}

/* Where a buffer has a block for each of the two ranks, a block is half of it. */
static int half(int count)
{
    return (count + 1) / 2;
}

#define REDUCTION(name, Name, count_of_call)                                                \
    static void name(const Side *s, int count)                                              \
    {                                                                                       \
        if (s->group)                                                                       \
            lwgrp_comm_##name(input, output, count_of_call, MPI_DOUBLE, MPI_SUM, s->group); \
        else                                                                                \
            s->mpi.Name(input, output, count_of_call, MPI_DOUBLE, MPI_SUM, s->comm);        \
    }
REDUCTION(allreduce, Allreduce, count)
REDUCTION(scan, Scan, count)
REDUCTION(reduce_scatter_block, Reduce_scatter_block, half(count))

#define LWGRP_BLOCKS input, output, half(count), MPI_DOUBLE
#define MPI_BLOCKS input, half(count), MPI_DOUBLE, output, half(count), MPI_DOUBLE

static void gather(const Side *s, int count)
{
    s->group ? lwgrp_comm_gather(LWGRP_BLOCKS, 0, s->group) : s->mpi.Gather(MPI_BLOCKS, 0, s->comm);
}

static void scatter(const Side *s, int count)
{
    s->group ? lwgrp_comm_scatter(LWGRP_BLOCKS, 0, s->group)
             : s->mpi.Scatter(MPI_BLOCKS, 0, s->comm);
}

static void allgather(const Side *s, int count)
{
    s->group ? lwgrp_comm_allgather(LWGRP_BLOCKS, s->group) : s->mpi.Allgather(MPI_BLOCKS, s->comm);
}

static void alltoall(const Side *s, int count)
{
    s->group ? lwgrp_comm_alltoall(LWGRP_BLOCKS, s->group) : s->mpi.Alltoall(MPI_BLOCKS, s->comm);
}

const Work collectives[] = {{"bcast", bcast},
                            {"reduce", reduce},
                            {"allreduce", allreduce},
                            {"scan", scan},
                            {"reduce_scatter_block", reduce_scatter_block},
                            {"gather", gather},
                            {"scatter", scatter},
                            {"allgather", allgather},
                            {"alltoall", alltoall},
                            {0}};

static void ping_pong(const Side *s, int count)
{
    for (int sender = 0; sender < 2; sender++)
        if (s->rank == sender)
            s->mpi.Send(input, count, MPI_DOUBLE, 1 - sender, 0, s->comm);
        else
            s->mpi.Recv(output, count, MPI_DOUBLE, sender, 0, s->comm, MPI_STATUS_IGNORE);
}

static void exchange_of(const Side *s, int count, MPI_Datatype type)
{
    const int other = 1 - s->rank;
    s->mpi.Sendrecv(input, count, type, other, 0, output, count, type, other, 0, s->comm,
                    MPI_STATUS_IGNORE);
}

static void exchange(const Side *s, int count)
{
    exchange_of(s, count, MPI_DOUBLE);
}

static void halo(const Side *s, int count)
{
    enum { FACES = 6 };
    const int other = 1 - s->rank, each = count < FACES ? 1 : count / FACES;
    MPI_Request requests[2 * FACES];
    MPI_Status statuses[2 * FACES];
    for (int i = 0, at = 0; i < FACES; i++, at += each)
        s->mpi.Irecv(&output[at], each, MPI_DOUBLE, other, i, s->comm, &requests[i]);
    for (int i = 0, at = 0; i < FACES; i++, at += each)
        s->mpi.Isend(&input[at], each, MPI_DOUBLE, other, i, s->comm, &requests[FACES + i]);
    s->mpi.Waitall(2 * FACES, requests, statuses);
}

const Work messages[] = {{"ping-pong", ping_pong}, {"exchange", exchange}, {"halo", halo}, {0}};

/* The upper half of a matrix with 16 rows. As the BLACS do, this makes a datatype for each message.
 */
static void submatrix(const Side *s, int count)
{
    MPI_Datatype type;
    MPI_Type_vector((count + 15) / 16, 8, 16, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    exchange_of(s, 1, type);
    MPI_Type_free(&type);
}

const Work strided_messages[] = {{"submatrix", submatrix}, {0}};

static void rank_and_size(const Side *s, int count)
{
    s->mpi.Comm_rank(s->comm, &count);
    s->mpi.Comm_size(s->comm, &count);
}

static void attribute(const Side *s, int count)
{
    int *value = NULL;
    s->mpi.Comm_get_attr(s->comm, MPI_TAG_UB, &value, &count);
}

static void group(const Side *s, int count)
{
    (void)count;
    MPI_Group members;
    s->mpi.Comm_group(s->comm, &members);
    s->mpi.Group_free(&members);
}

/* Ten tests that find nothing, and then the message, which comes from the caller itself. */
static void tests(const Side *s, int count)
{
    MPI_Request request;
    s->mpi.Irecv(output, count, MPI_DOUBLE, s->rank, 0, s->comm, &request);
    for (int i = 0, flag = 0; i < 10; i++)
        s->mpi.Test(&request, &flag, MPI_STATUS_IGNORE);
    s->mpi.Send(input, count, MPI_DOUBLE, s->rank, 0, s->comm);
    s->mpi.Wait(&request, MPI_STATUS_IGNORE);
}

const Work local_calls[] = {{"rank and size", rank_and_size},
                            {"attribute", attribute},
                            {"group", group},
                            {"ten tests", tests},
                            {0}};
