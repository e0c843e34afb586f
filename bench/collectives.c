/* The collectives, on doubles, with sums as the reduction.
 *
 * Element i of rank r's input is (r + 1) * 2^20 + i + n, in the call with serial number n. So every
 * result has an exact closed form, against which both sides are checked, and the result of an
 * earlier call never passes.
 */
#include "call.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum kind {
    BARRIER,
    BCAST,
    REDUCE,
    ALLREDUCE,
    SCAN,
    EXSCAN,
    DOUBLE_EXSCAN,
    REDUCE_SCATTER_BLOCK,
    REDUCE_SCATTER,
    GATHER,
    GATHERV,
    SCATTER,
    SCATTERV,
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    ALLTOALLV,
    ALLTOALLW,
    IALLREDUCE,
};

#define COLLECTIVE(call, mpi, size)                                                       \
    {                                                                                     \
        .name = #call, .peer = #mpi, .tuned_as = #call, .sizing = (size), .batched = true \
    }

static const struct call calls[] = {
    [BARRIER] = COLLECTIVE(barrier, MPI_Barrier, UNSIZED),
    [BCAST] = COLLECTIVE(bcast, MPI_Bcast, VECTOR),
    [REDUCE] = COLLECTIVE(reduce, MPI_Reduce, VECTOR),
    [ALLREDUCE] = COLLECTIVE(allreduce, MPI_Allreduce, VECTOR),
    [SCAN] = COLLECTIVE(scan, MPI_Scan, VECTOR),
    [EXSCAN] = COLLECTIVE(exscan, MPI_Exscan, VECTOR),
    [DOUBLE_EXSCAN] = COLLECTIVE(double_exscan, MPI_Exscan each way, VECTOR),
    [REDUCE_SCATTER_BLOCK] = COLLECTIVE(reduce_scatter_block, MPI_Reduce_scatter_block, BLOCKS),
    [REDUCE_SCATTER] = COLLECTIVE(reduce_scatter, MPI_Reduce_scatter, BLOCKS),
    [GATHER] = COLLECTIVE(gather, MPI_Gather, BLOCKS),
    [GATHERV] = COLLECTIVE(gatherv, MPI_Gatherv, BLOCKS),
    [SCATTER] = COLLECTIVE(scatter, MPI_Scatter, BLOCKS),
    [SCATTERV] = COLLECTIVE(scatterv, MPI_Scatterv, BLOCKS),
    [ALLGATHER] = COLLECTIVE(allgather, MPI_Allgather, BLOCKS),
    [ALLGATHERV] = COLLECTIVE(allgatherv, MPI_Allgatherv, BLOCKS),
    [ALLTOALL] = COLLECTIVE(alltoall, MPI_Alltoall, BLOCKS),
    [ALLTOALLV] = COLLECTIVE(alltoallv, MPI_Alltoallv, BLOCKS),
    [ALLTOALLW] = COLLECTIVE(alltoallw, MPI_Alltoallw, BLOCKS),
    [IALLREDUCE] = {"iallreduce", "lwgrp_comm_allreduce", "allreduce", .sizing = VECTOR,
                    .batched = true},
};

enum { RANK_STEP = 1 << 20 };

/* What one call of a batch has for itself. */
struct buffers {
    double *send, *recv;
    double serial;
};

struct state {
    enum kind kind;
    const struct team *team;
    int count, recv_blocks, batch;
    double calls_prepared;
    struct buffers *buffers;
    int *counts, *displs, *byte_displs;
    MPI_Count *wide_counts;
    MPI_Aint *wide_byte_displs;
    MPI_Datatype *types;
    MPI_Comm reversed;
};

/* The sum of element i + n over the ranks in [first, end), for a given i + n. */
static double sum(int first, int end, double position)
{
    const double members = end - first;
    return members * ((first + end + 1) / 2.0 * RANK_STEP + position);
}

static void describe_blocks(struct state *s)
{
    const size_t size = (size_t)s->team->size;
    s->counts = allocate(size, sizeof(int));
    s->displs = allocate(size, sizeof(int));
    s->byte_displs = allocate(size, sizeof(int));
    s->wide_counts = allocate(size, sizeof(MPI_Count));
    s->wide_byte_displs = allocate(size, sizeof(MPI_Aint));
    s->types = allocate(size, sizeof(MPI_Datatype));
    for (int rank = 0; rank < s->team->size; rank++) {
        s->wide_counts[rank] = s->counts[rank] = s->count;
        s->displs[rank] = rank * s->count;
        s->wide_byte_displs[rank] = s->byte_displs[rank] = s->displs[rank] * (int)sizeof(double);
        s->types[rank] = MPI_DOUBLE;
    }
}

static void *open_collective(const struct trial *trial)
{
    struct state *s = allocate(1, sizeof *s);
    *s = (struct state){.kind = (enum kind)(trial->call - calls),
                        .team = trial->team,
                        .count = trial->count,
                        .batch = trial->batch,
                        .reversed = MPI_COMM_NULL};
    const int blocks = trial->call->sizing == BLOCKS ? s->team->size : 1;
    s->recv_blocks = s->kind == DOUBLE_EXSCAN ? 2 : blocks;
    s->buffers = allocate((size_t)s->batch, sizeof *s->buffers);
    for (struct buffers *b = s->buffers; b < s->buffers + s->batch; b++) {
        b->send = allocate((size_t)blocks * (size_t)s->count, sizeof(double));
        b->recv = allocate((size_t)s->recv_blocks * (size_t)s->count, sizeof(double));
    }
    if (trial->call->sizing == BLOCKS)
        describe_blocks(s);
    if (s->kind == DOUBLE_EXSCAN && trial->with_peer) {
        MPI_Group members = team_reversed(s->team);
        s->reversed = communicator_of(members);
        MPI_Group_free(&members);
    }
    return s;
}

static void close_collective(void *state)
{
    struct state *s = state;
    if (s->reversed != MPI_COMM_NULL)
        MPI_Comm_free(&s->reversed);
    for (int i = 0; i < s->batch; i++) {
        free(s->buffers[i].send);
        free(s->buffers[i].recv);
    }
    void *const blocks[] = {s->buffers,     s->counts, s->displs,           s->byte_displs,
                            s->wide_counts, s->types,  s->wide_byte_displs, s};
    for (size_t i = 0; i < LENGTH(blocks); i++)
        free(blocks[i]);
}

/* How many blocks of the caller's send buffer the call reads. */
static int input_blocks(const struct state *s)
{
    const bool is_root = s->team->rank == s->team->root;
    switch (s->kind) {
    case BCAST:
        return is_root;
    case SCATTER:
    case SCATTERV:
        return is_root ? s->team->size : 0;
    case REDUCE_SCATTER_BLOCK:
    case REDUCE_SCATTER:
    case ALLTOALL:
    case ALLTOALLV:
    case ALLTOALLW:
        return s->team->size;
    default:
        return 1;
    }
}

static void prepare(void *state, uint32_t repetition)
{
    (void)repetition; /* both sides run each repetition, and must not leave the same result */
    struct state *s = state;
    const int rank = s->team->rank, length = input_blocks(s) * s->count;
    for (struct buffers *b = s->buffers; b < s->buffers + s->batch; b++) {
        b->serial = s->calls_prepared++;
        const double first = sum(rank, rank + 1, b->serial);
        for (int i = 0; i < length; i++)
            b->send[i] = first + i;
    }
}

static int start_and_wait(const struct state *s, const double *send, double *recv)
{
    lwgrp_request request;
    lwgrp_comm_iallreduce(send, recv, s->count, MPI_DOUBLE, MPI_SUM, &s->team->group, &request);
    return lwgrp_wait(&request);
}

static int run_lwgrp(const struct state *s, double *send, double *recv)
{
    const lwgrp_comm *group = &s->team->group;
    const int n = s->count, root = s->team->root;
    MPI_Datatype type = MPI_DOUBLE;
    switch (s->kind) {
    case BARRIER:
        return lwgrp_comm_barrier(group);
    case BCAST:
        return lwgrp_comm_bcast(s->team->rank == root ? send : recv, n, type, root, group);
    case REDUCE:
        return lwgrp_comm_reduce(send, recv, n, type, MPI_SUM, root, group);
    case ALLREDUCE:
        return lwgrp_comm_allreduce(send, recv, n, type, MPI_SUM, group);
    case SCAN:
        return lwgrp_comm_scan(send, recv, n, type, MPI_SUM, group);
    case EXSCAN:
        return lwgrp_comm_exscan(send, recv, n, type, MPI_SUM, group);
    case DOUBLE_EXSCAN:
        return lwgrp_comm_double_exscan(send, recv + n, send, recv, n, type, MPI_SUM, group);
    case REDUCE_SCATTER_BLOCK:
        return lwgrp_comm_reduce_scatter_block(send, recv, n, type, MPI_SUM, group);
    case REDUCE_SCATTER:
        return lwgrp_comm_reduce_scatter(send, recv, s->counts, type, MPI_SUM, group);
    case GATHER:
        return lwgrp_comm_gather(send, recv, n, type, root, group);
    case GATHERV:
        return lwgrp_comm_gatherv(send, n, recv, s->counts, s->displs, type, root, group);
    case SCATTER:
        return lwgrp_comm_scatter(send, recv, n, type, root, group);
    case SCATTERV:
        return lwgrp_comm_scatterv(send, s->counts, s->displs, recv, n, type, root, group);
    case ALLGATHER:
        return lwgrp_comm_allgather(send, recv, n, type, group);
    case ALLGATHERV:
        return lwgrp_comm_allgatherv(send, recv, s->counts, s->displs, type, group);
    case ALLTOALL:
        return lwgrp_comm_alltoall(send, recv, n, type, group);
    case ALLTOALLV:
        return lwgrp_comm_alltoallv(send, s->counts, s->displs, recv, s->counts, s->displs, type,
                                    group);
    case ALLTOALLW:
        return lwgrp_comm_alltoallw(send, s->wide_counts, s->wide_byte_displs, s->types, recv,
                                    s->wide_counts, s->wide_byte_displs, s->types, group);
    case IALLREDUCE:
        return start_and_wait(s, send, recv);
    }
    abort();
}

static int run_peer(const struct state *s, double *send, double *recv)
{
    MPI_Comm comm = s->team->comm;
    const int n = s->count, root = s->team->root;
    MPI_Datatype type = MPI_DOUBLE;
    switch (s->kind) {
    case BARRIER:
        return MPI_Barrier(comm);
    case BCAST:
        return MPI_Bcast(s->team->rank == root ? send : recv, n, type, root, comm);
    case REDUCE:
        return MPI_Reduce(send, recv, n, type, MPI_SUM, root, comm);
    case ALLREDUCE:
        return MPI_Allreduce(send, recv, n, type, MPI_SUM, comm);
    case SCAN:
        return MPI_Scan(send, recv, n, type, MPI_SUM, comm);
    case EXSCAN:
        return MPI_Exscan(send, recv, n, type, MPI_SUM, comm);
    case DOUBLE_EXSCAN:
        MPI_Exscan(send, recv, n, type, MPI_SUM, comm);
        return MPI_Exscan(send, recv + n, n, type, MPI_SUM, s->reversed);
    case REDUCE_SCATTER_BLOCK:
        return MPI_Reduce_scatter_block(send, recv, n, type, MPI_SUM, comm);
    case REDUCE_SCATTER:
        return MPI_Reduce_scatter(send, recv, s->counts, type, MPI_SUM, comm);
    case GATHER:
        return MPI_Gather(send, n, type, recv, n, type, root, comm);
    case GATHERV:
        return MPI_Gatherv(send, n, type, recv, s->counts, s->displs, type, root, comm);
    case SCATTER:
        return MPI_Scatter(send, n, type, recv, n, type, root, comm);
    case SCATTERV:
        return MPI_Scatterv(send, s->counts, s->displs, type, recv, n, type, root, comm);
    case ALLGATHER:
        return MPI_Allgather(send, n, type, recv, n, type, comm);
    case ALLGATHERV:
        return MPI_Allgatherv(send, n, type, recv, s->counts, s->displs, type, comm);
    case ALLTOALL:
        return MPI_Alltoall(send, n, type, recv, n, type, comm);
    case ALLTOALLV:
        return MPI_Alltoallv(send, s->counts, s->displs, type, recv, s->counts, s->displs, type,
                             comm);
    case ALLTOALLW:
        return MPI_Alltoallw(send, s->counts, s->byte_displs, s->types, recv, s->counts,
                             s->byte_displs, s->types, comm);
    case IALLREDUCE:
        return lwgrp_comm_allreduce(send, recv, n, type, MPI_SUM, &s->team->group);
    }
    abort();
}

static void run(void *state, enum side side)
{
    const struct state *s = state;
    for (const struct buffers *b = s->buffers; b < s->buffers + s->batch; b++)
        if (side == LWGRP)
            run_lwgrp(s, b->send, b->recv);
        else
            run_peer(s, b->send, b->recv);
}

/* A block of a result is the sum of the inputs of the ranks in [first, end), from element `start`.
 * There are no such ranks if the call does not define the block.
 */
struct source {
    int first, end, start;
};

static struct source source_of(const struct state *s, int block)
{
    const int rank = s->team->rank, size = s->team->size, root = s->team->root;
    const struct source none = {0};
    switch (s->kind) {
    case BARRIER:
        return none;
    case BCAST:
        return rank == root ? none : (struct source){root, root + 1, 0};
    case REDUCE:
        return rank == root ? (struct source){0, size, 0} : none;
    case ALLREDUCE:
    case IALLREDUCE:
        return (struct source){0, size, 0};
    case SCAN:
        return (struct source){0, rank + 1, 0};
    case EXSCAN:
    case DOUBLE_EXSCAN:
        return block == 0 ? (struct source){0, rank, 0} : (struct source){rank + 1, size, 0};
    case REDUCE_SCATTER_BLOCK:
    case REDUCE_SCATTER:
        return block == 0 ? (struct source){0, size, s->displs[rank]} : none;
    case GATHER:
    case GATHERV:
        return rank == root ? (struct source){block, block + 1, 0} : none;
    case SCATTER:
    case SCATTERV:
        return block == 0 ? (struct source){root, root + 1, s->displs[rank]} : none;
    case ALLGATHER:
    case ALLGATHERV:
        return (struct source){block, block + 1, 0};
    case ALLTOALL:
    case ALLTOALLV:
    case ALLTOALLW:
        return (struct source){block, block + 1, s->displs[rank]};
    }
    abort();
}

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* This follows every run, so it compares bits with no branch, which the compiler can vectorise. */
static bool block_is_right(const struct state *s, const struct buffers *b, int block)
{
    const struct source source = source_of(s, block);
    if (source.first == source.end)
        return true;
    const double first = sum(source.first, source.end, b->serial + source.start);
    const double step = source.end - source.first;
    const double *values = b->recv + (size_t)block * (size_t)s->count;
    uint64_t differences = 0;
    for (int i = 0; i < s->count; i++)
        differences |= bits_of(values[i]) ^ bits_of(first + step * i);
    return differences == 0;
}

static bool check(const void *state, enum side side)
{
    (void)side;
    const struct state *s = state;
    for (const struct buffers *b = s->buffers; b < s->buffers + s->batch; b++)
        for (int block = 0; block < s->recv_blocks; block++)
            if (!block_is_right(s, b, block))
                return false;
    return true;
}

/* The family of the calls from `first` up to `end`, which is not included. */
#define FAMILY(title, first, end)                                                \
    {                                                                            \
        .name = (title), .calls = calls + (first), .length = (end) - (first),    \
        .open = open_collective, .prepare = prepare, .run = run, .check = check, \
        .close = close_collective                                                \
    }

const struct family collectives = FAMILY("collectives", BARRIER, IALLREDUCE);
const struct family nonblocking = FAMILY("nonblocking", IALLREDUCE, LENGTH(calls));
