/* The sparse exchange and connect, in which each member names six random ranks.
 *
 * Their peer is lwgrp's own barrier, the least that any call can cost in which a member does not
 * know who will name it. On an indexed group connect has nothing to do, so choose a permuted one.
 */
#include "call.h"
#include "clock.h"
#include "support.h"

#include <stdlib.h>

enum kind { SPARSE_ALLTOALL, CONNECT };
enum { PARCELS = 6, DOUBLES = 8 };

static const struct call calls[] = {
    [SPARSE_ALLTOALL] = {"sparse_alltoall", .peer = "lwgrp_comm_barrier"},
    [CONNECT] = {"connect", .peer = "lwgrp_comm_barrier"},
};

struct state {
    enum kind kind;
    const struct team *team;
    uint32_t repetition;
    lwgrp_comm group; /* new for each run, so that it has no connections */
    int ranks[PARCELS];
    double data[PARCELS][DOUBLES];
    lwgrp_parcel parcels[PARCELS], *received;
    int count;
};

static int target(const struct state *s, int rank, int parcel)
{
    return (int)(draw(s->repetition, (uint32_t)(rank * PARCELS + parcel)) %
                 (uint32_t)s->team->size);
}

static double value_at(const struct state *s, int rank, int parcel, int place)
{
    return s->repetition + (double)(rank * PARCELS + parcel) * DOUBLES + place;
}

static void *open_sparse(const struct trial *trial)
{
    struct state *s = allocate(1, sizeof *s);
    *s = (struct state){.kind = (enum kind)trial_kind(trial), .team = trial->team};
    lwgrp_comm_copy(&s->team->group, &s->group);
    return s;
}

static void close_sparse(void *state)
{
    struct state *s = state;
    lwgrp_parcels_free(&s->received);
    lwgrp_comm_free(&s->group);
    free(s);
}

static void prepare(void *state, uint32_t repetition)
{
    struct state *s = state;
    s->repetition = repetition;
    lwgrp_parcels_free(&s->received);
    if (s->kind == CONNECT) {
        lwgrp_comm_free(&s->group);
        lwgrp_comm_dup(&s->team->group, &s->group);
    }
    for (int i = 0; i < PARCELS; i++) {
        s->ranks[i] = target(s, s->team->rank, i);
        s->parcels[i] = (lwgrp_parcel){s->ranks[i], DOUBLES, s->data[i]};
        for (int place = 0; place < DOUBLES; place++)
            s->data[i][place] = value_at(s, s->team->rank, i, place);
    }
}

static void run(void *state, enum side side)
{
    struct state *s = state;
    if (side == PEER)
        lwgrp_comm_barrier(&s->group);
    else if (s->kind == CONNECT)
        lwgrp_comm_connect(&s->group, PARCELS, s->ranks);
    else
        lwgrp_comm_sparse_alltoall(PARCELS, s->parcels, MPI_DOUBLE, &s->count, &s->received,
                                   &s->group);
}

static bool is_parcel(const struct state *s, const lwgrp_parcel *got, int rank, int parcel)
{
    bool right = got->rank == rank && got->count == DOUBLES;
    for (int place = 0; right && place < DOUBLES; place++)
        right = ((const double *)got->data)[place] == value_at(s, rank, parcel, place);
    return right;
}

/* A connection shows only in use, so each member sends the parcels over its own. */
static bool check_connections(const struct state *s)
{
    lwgrp_request sends[PARCELS];
    bool right = true;
    /* No message may share the network with a member that is still being timed. */
    start_together();
    for (int i = 0; i < PARCELS; i++)
        lwgrp_comm_isend(s->data[i], DOUBLES, MPI_DOUBLE, s->ranks[i], i, &s->group, &sends[i]);
    for (int rank = 0; rank < s->team->size; rank++) {
        for (int i = 0; i < PARCELS; i++) {
            if (target(s, rank, i) != s->team->rank)
                continue;
            double data[DOUBLES];
            lwgrp_comm_recv(data, DOUBLES, MPI_DOUBLE, rank, i, &s->group, MPI_STATUS_IGNORE);
            right &= is_parcel(s, &(lwgrp_parcel){rank, DOUBLES, data}, rank, i);
        }
    }
    lwgrp_waitall(PARCELS, sends);
    return right;
}

static bool check(const void *state, enum side side)
{
    const struct state *s = state;
    if (side == PEER)
        return true;
    if (s->kind == CONNECT)
        return check_connections(s);
    int seen = 0;
    for (int rank = 0; rank < s->team->size; rank++)
        for (int i = 0; i < PARCELS; i++)
            if (target(s, rank, i) == s->team->rank &&
                (seen == s->count || !is_parcel(s, &s->received[seen++], rank, i)))
                return false;
    return seen == s->count;
}

const struct family sparse = {
    .name = "sparse",
    .calls = calls,
    .length = LENGTH(calls),
    .open = open_sparse,
    .prepare = prepare,
    .run = run,
    .check = check,
    .close = close_sparse,
};
