/* The calls that make a group, each timed with its free.
 *
 * Colours and keys are drawn anew for each repetition, alike for both sides. Any member can compute
 * any other's, and so work out by counting where it belongs.
 */
#include "call.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

enum kind { SPLIT, SPLIT_BIN, RING_SPLIT_BIN, RANK_STR, DUP, RANGE };
enum { BINS = 4 };

#define SPLIT_PEER (SIMULATED ? "stand-in for MPI_Comm_split" : "MPI_Comm_split")

static const struct call calls[] = {
    [SPLIT] = {"split", SPLIT_PEER, "split", .handle_bytes = sizeof(lwgrp_comm)},
    [SPLIT_BIN] = {"split_bin", SPLIT_PEER, "split", .handle_bytes = sizeof(lwgrp_comm)},
    [RING_SPLIT_BIN] = {"ring_split_bin", SPLIT_PEER, .handle_bytes = sizeof(lwgrp_ring)},
    [RANK_STR] = {"rank_str", .tuned_as = "split"},
    [DUP] = {"dup", IF_REAL("MPI_Comm_dup"), .handle_bytes = sizeof(lwgrp_comm)},
    [RANGE] = {"range", IF_REAL("MPI_Comm_create_group"), .handle_bytes = sizeof(lwgrp_comm),
               .repetitions = 40, .needs_index = true, .local = true},
};

struct record {
    int color, key;
};

struct state {
    enum kind kind;
    const struct team *team;
    uint32_t colors, repetition;
    struct record own;
    char string[32];
    MPI_Group reversed;
    /* The results. */
    lwgrp_comm group;
    lwgrp_ring ring;
    int strings, string_id;
    MPI_Comm comm;
    struct record *gathered;
    lwgrp_ring place; /* read before the free; a communicator gives only its rank and size */
};

static struct record record_of(const struct state *s, int rank)
{
    const int color = (int)(draw(2 * s->repetition, (uint32_t)rank) % s->colors);
    switch (s->kind) {
    case SPLIT:
        return (struct record){color, (int)(draw(2 * s->repetition + 1, (uint32_t)rank) >> 1)};
    case DUP:
        return (struct record){0, rank};
    case RANGE:
        return (struct record){0, -rank};
    default:
        return (struct record){color, rank};
    }
}

static void *open_constructor(const struct trial *trial)
{
    struct state *s = allocate(1, sizeof *s);
    s->kind = (enum kind)trial_kind(trial);
    s->team = trial->team;
    s->colors = s->kind == SPLIT || s->kind == RANK_STR ? (uint32_t)trial->colors : BINS;
    s->reversed = s->kind == RANGE && trial->with_peer ? team_reversed(s->team) : MPI_GROUP_NULL;
    if (SIMULATED && trial->with_peer)
        s->gathered = allocate((size_t)s->team->size, sizeof *s->gathered);
    return s;
}

static void close_constructor(void *state)
{
    struct state *s = state;
    if (s->reversed != MPI_GROUP_NULL)
        MPI_Group_free(&s->reversed);
    free(s->gathered);
    free(s);
}

static void prepare(void *state, uint32_t repetition)
{
    struct state *s = state;
    s->repetition = repetition;
    s->own = record_of(s, s->team->rank);
    s->strings = s->string_id = s->place.group_rank = -1;
    snprintf(s->string, sizeof s->string, "node%010d", s->own.color);
}

static int run_lwgrp(struct state *s)
{
    const lwgrp_comm *parent = &s->team->group;
    switch (s->kind) {
    case SPLIT:
        return lwgrp_comm_split(parent, s->own.color, s->own.key, &s->group);
    case SPLIT_BIN:
        return lwgrp_comm_split_bin(parent, BINS, s->own.color, &s->group);
    case RING_SPLIT_BIN:
        return lwgrp_ring_split_bin(BINS, s->own.color, &parent->ring, &s->ring);
    case RANK_STR:
        return lwgrp_comm_rank_str(parent, s->string, &s->strings, &s->string_id);
    case DUP:
        return lwgrp_comm_dup(parent, &s->group);
    case RANGE:
        return lwgrp_comm_range(parent, s->team->size - 1, 0, -1, 0, &s->group);
    }
    abort();
}

/* The messages of MPICH's split: all records to everyone, then agreement on a context. */
static int run_stand_in(const struct state *s)
{
    int context = 0;
    MPI_Allgather(&s->own, 2, MPI_INT, s->gathered, 2, MPI_INT, s->team->comm);
    return MPI_Allreduce(MPI_IN_PLACE, &context, 1, MPI_INT, MPI_BAND, s->team->comm);
}

static int run_mpi(struct state *s)
{
    if (s->kind == DUP)
        return MPI_Comm_dup(s->team->comm, &s->comm);
    if (s->kind == RANGE)
        return MPI_Comm_create_group(s->team->comm, s->reversed, 0, &s->comm);
    return MPI_Comm_split(s->team->comm, s->own.color, s->own.key, &s->comm);
}

static void run(void *state, enum side side)
{
    struct state *s = state;
    if (side == LWGRP) {
        run_lwgrp(s);
        s->place = s->kind == RING_SPLIT_BIN ? s->ring : s->group.ring;
    } else if (SIMULATED) {
        run_stand_in(s);
    } else {
        run_mpi(s);
        MPI_Comm_rank(s->comm, &s->place.group_rank);
        MPI_Comm_size(s->comm, &s->place.group_size);
    }
}

static void release(void *state, enum side side)
{
    struct state *s = state;
    if (side == PEER) {
        if (!SIMULATED)
            MPI_Comm_free(&s->comm);
    } else if (s->kind == RING_SPLIT_BIN) {
        lwgrp_ring_free(&s->ring);
    } else if (s->kind != RANK_STR) {
        lwgrp_comm_free(&s->group);
    }
}

/* A number that orders members by key and then by rank. */
static uint64_t order_of(struct record record, int rank)
{
    return (uint64_t)((int64_t)record.key - INT32_MIN) << 32 | (uint32_t)rank;
}

static lwgrp_ring expected_ring(const struct state *s)
{
    const int address = team_address(s->team, s->team->rank);
    const uint64_t own = order_of(s->own, s->team->rank);
    lwgrp_ring ring = {.comm_left = address, .comm_right = address};
    uint64_t nearest = UINT64_MAX, farthest = 0;
    for (int rank = 0; rank < s->team->size; rank++) {
        const struct record record = record_of(s, rank);
        if (record.color != s->own.color)
            continue;
        ring.group_size++;
        ring.group_rank += order_of(record, rank) < own;
        const uint64_t ahead = order_of(record, rank) - own; /* wraps, as the ring does */
        if (ahead > 0 && ahead <= nearest) {
            nearest = ahead;
            ring.comm_right = team_address(s->team, rank);
        }
        if (ahead > farthest) {
            farthest = ahead;
            ring.comm_left = team_address(s->team, rank);
        }
    }
    return ring;
}

static bool place_is_right(const struct state *s, enum side side)
{
    const lwgrp_ring expected = expected_ring(s), *place = &s->place;
    if (place->group_rank != expected.group_rank || place->group_size != expected.group_size)
        return false;
    return side == PEER ||
           (place->comm_left == expected.comm_left && place->comm_right == expected.comm_right);
}

static bool stand_in_is_right(const struct state *s)
{
    for (int rank = 0; rank < s->team->size; rank++)
        if (s->gathered[rank].key != record_of(s, rank).key)
            return false;
    return true;
}

static bool numbering_is_right(const struct state *s)
{
    bool *seen = allocate(s->colors, sizeof *seen);
    int strings = 0, id = 0;
    for (int rank = 0; rank < s->team->size; rank++) {
        const int color = record_of(s, rank).color;
        strings += !seen[color];
        id += !seen[color] && color < s->own.color;
        seen[color] = true;
    }
    free(seen);
    return s->strings == strings && s->string_id == id;
}

static bool check(const void *state, enum side side)
{
    const struct state *s = state;
    if (side == PEER && SIMULATED)
        return stand_in_is_right(s);
    if (s->kind == RANK_STR)
        return numbering_is_right(s);
    return place_is_right(s, side);
}

const struct family constructors = {
    .name = "splits",
    .calls = calls,
    .length = LENGTH(calls),
    .open = open_constructor,
    .prepare = prepare,
    .run = run,
    .check = check,
    .release = release,
    .close = close_constructor,
};
