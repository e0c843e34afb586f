/* Messages as programs use them, between the ranks 0 and 1, 2 and 3, and so on.
 *
 * A halo has six messages each way, and a size is that of one. A vector type has every other double
 * of its buffer.
 */
#include "call.h"
#include "support.h"

#include <stdlib.h>

enum kind { WILDCARDS, PROBE, WAITALL, WAITANY, TESTALL, PERSISTENT, VECTOR_EXCHANGE };
enum { FACES = 6, REQUESTS = 2 * FACES };

static const struct call calls[] = {
    [WILDCARDS] = {"pingpong_wildcards", "MPI_Send + MPI_Recv", .sizing = VECTOR, .batched = true},
    [PROBE] = {"pingpong_probe", "the same + MPI_Probe", .sizing = VECTOR, .batched = true},
    [WAITALL] = {"halo_waitall", "MPI_Waitall", .sizing = VECTOR, .batched = true},
    [WAITANY] = {"halo_waitany", "MPI_Waitany", .sizing = VECTOR, .batched = true},
    [TESTALL] = {"halo_testall", "MPI_Testall", .sizing = VECTOR, .batched = true},
    [PERSISTENT] = {"halo_persistent", "MPI_Startall", .sizing = VECTOR, .batched = true},
    [VECTOR_EXCHANGE] = {"exchange_vector", "MPI_Sendrecv", .sizing = VECTOR, .batched = true},
};

/* The calls of a batch share their buffers, as those of a persistent request must. */
struct state {
    enum kind kind;
    const struct team *team;
    int partner, count, batch;
    size_t doubles;
    double serial;
    double *out, *in;
    MPI_Datatype vector;
    lwgrp_request own[REQUESTS];
    MPI_Request mpi[REQUESTS];
};

static void post_halo(struct state *s, enum side side)
{
    const bool is_kept = s->kind == PERSISTENT;
    for (int i = 0; i < FACES; i++) {
        double *in = s->in + (size_t)i * (size_t)s->count;
        if (side == LWGRP)
            (is_kept ? lwgrp_comm_recv_init : lwgrp_comm_irecv)(in, s->count, MPI_DOUBLE,
                                                                s->partner, i, &s->team->group,
                                                                MPI_STATUS_IGNORE, &s->own[i]);
        else
            (is_kept ? MPI_Recv_init : MPI_Irecv)(in, s->count, MPI_DOUBLE, s->partner, i,
                                                  s->team->comm, &s->mpi[i]);
    }
    for (int i = 0; i < FACES; i++) {
        const double *out = s->out + (size_t)i * (size_t)s->count;
        if (side == LWGRP)
            (is_kept ? lwgrp_comm_send_init : lwgrp_comm_isend)(
                out, s->count, MPI_DOUBLE, s->partner, i, &s->team->group, &s->own[FACES + i]);
        else
            (is_kept ? MPI_Send_init : MPI_Isend)(out, s->count, MPI_DOUBLE, s->partner, i,
                                                  s->team->comm, &s->mpi[FACES + i]);
    }
}

static void *open_patterns(const struct trial *trial)
{
    const struct team *team = trial->team;
    const enum kind kind = (enum kind)trial_kind(trial);
    const size_t doubles = (size_t)trial->count * (kind == VECTOR_EXCHANGE ? 2
                                                   : kind >= WAITALL       ? FACES
                                                                           : 1);
    struct state *s = allocate(1, sizeof *s);
    *s = (struct state){.kind = kind,
                        .team = team,
                        .partner = (team->rank ^ 1) < team->size ? team->rank ^ 1 : MPI_PROC_NULL,
                        .count = trial->count,
                        .batch = trial->batch,
                        .doubles = doubles,
                        .out = allocate(doubles, sizeof(double)),
                        .in = allocate(doubles, sizeof(double))};
    MPI_Type_vector(s->count, 1, 2, MPI_DOUBLE, &s->vector);
    MPI_Type_commit(&s->vector);
    if (kind == PERSISTENT)
        post_halo(s, LWGRP);
    if (kind == PERSISTENT && team->comm != MPI_COMM_NULL)
        post_halo(s, PEER);
    return s;
}

static void close_patterns(void *state)
{
    struct state *s = state;
    for (int i = 0; s->kind == PERSISTENT && i < REQUESTS; i++) {
        lwgrp_request_free(&s->own[i]);
        if (s->team->comm != MPI_COMM_NULL)
            MPI_Request_free(&s->mpi[i]);
    }
    MPI_Type_free(&s->vector);
    free(s->out);
    free(s->in);
    free(s);
}

/* The holes of a vector get the values that the partner has there, so one check serves all. */
static void prepare(void *state, uint32_t repetition)
{
    (void)repetition;
    struct state *s = state;
    fill_message(s->out, s->doubles, ++s->serial, s->team->rank);
    if (s->kind != VECTOR_EXCHANGE)
        return;
    fill_message(s->in, s->doubles, s->serial, s->partner);
    for (size_t i = 0; i < s->doubles; i += 2)
        s->in[i] = 0;
}

static void receive(const struct state *s, enum side side)
{
    const int source = s->kind == WILDCARDS ? MPI_ANY_SOURCE : s->partner;
    const int tag = s->kind == WILDCARDS ? MPI_ANY_TAG : 0;
    MPI_Status status;
    if (s->kind == PROBE && side == LWGRP)
        lwgrp_comm_probe(source, tag, &s->team->group, &status);
    else if (s->kind == PROBE)
        MPI_Probe(source, tag, s->team->comm, &status);
    if (side == LWGRP)
        lwgrp_comm_recv(s->in, s->count, MPI_DOUBLE, source, tag, &s->team->group, &status);
    else
        MPI_Recv(s->in, s->count, MPI_DOUBLE, source, tag, s->team->comm, &status);
}

static void ping_pong(const struct state *s, enum side side)
{
    if (s->team->rank > s->partner)
        receive(s, side);
    if (side == LWGRP)
        lwgrp_comm_send(s->out, s->count, MPI_DOUBLE, s->partner, 0, &s->team->group);
    else
        MPI_Send(s->out, s->count, MPI_DOUBLE, s->partner, 0, s->team->comm);
    if (s->team->rank < s->partner)
        receive(s, side);
}

static void halo(struct state *s, enum side side)
{
    const bool is_own = side == LWGRP;
    MPI_Status statuses[REQUESTS];
    if (s->kind != PERSISTENT)
        post_halo(s, side);
    else
        is_own ? lwgrp_startall(REQUESTS, s->own) : MPI_Startall(REQUESTS, s->mpi);
    for (int i = 0, index = 0; s->kind == WAITANY && i < REQUESTS; i++)
        is_own ? lwgrp_waitany(REQUESTS, s->own, &index)
               : MPI_Waitany(REQUESTS, s->mpi, &index, statuses);
    for (int done = s->kind != TESTALL; !done;)
        is_own ? lwgrp_testall(REQUESTS, s->own, &done)
               : MPI_Testall(REQUESTS, s->mpi, &done, statuses);
    if (s->kind == WAITALL || s->kind == PERSISTENT)
        is_own ? lwgrp_waitall(REQUESTS, s->own) : MPI_Waitall(REQUESTS, s->mpi, statuses);
}

static void exchange(const struct state *s, enum side side)
{
    if (side == LWGRP)
        lwgrp_comm_sendrecv(s->out, 1, s->vector, s->partner, 0, s->in, 1, s->vector, s->partner, 0,
                            &s->team->group, MPI_STATUS_IGNORE);
    else
        MPI_Sendrecv(s->out, 1, s->vector, s->partner, 0, s->in, 1, s->vector, s->partner, 0,
                     s->team->comm, MPI_STATUS_IGNORE);
}

static void run(void *state, enum side side)
{
    struct state *s = state;
    for (int i = 0; i < s->batch && s->partner != MPI_PROC_NULL; i++) {
        if (s->kind == VECTOR_EXCHANGE)
            exchange(s, side);
        else if (s->kind >= WAITALL)
            halo(s, side);
        else
            ping_pong(s, side);
    }
}

static bool check(const void *state, enum side side)
{
    (void)side;
    const struct state *s = state;
    return s->partner == MPI_PROC_NULL || is_message(s->in, s->doubles, s->serial, s->partner);
}

const struct family patterns = {
    .name = "patterns",
    .calls = calls,
    .length = LENGTH(calls),
    .open = open_patterns,
    .prepare = prepare,
    .run = run,
    .check = check,
    .close = close_patterns,
};
