/* lwgrp_comm_index on the groups of a split, which are new for each run.
 *
 * The members stand in a matrix, row by row. --colors gives the number of groups: that many rows,
 * or columns, or blocks of adjacent columns in a square matrix. An irregular group is a row in
 * random order. The peer is lwgrp's own barrier on the same group.
 */
#include "call.h"
#include "support.h"

#include <stdlib.h>

enum kind { ROW, COLUMN, BLOCK, IRREGULAR };

static const struct call calls[] = {
    [ROW] = {"index_row", .peer = "lwgrp_comm_barrier", .needs_index = true},
    [COLUMN] = {"index_column", .peer = "lwgrp_comm_barrier", .needs_index = true},
    [BLOCK] = {"index_block", .peer = "lwgrp_comm_barrier", .needs_index = true},
    [IRREGULAR] = {"index_irregular", .peer = "lwgrp_comm_barrier", .needs_index = true},
};

struct state {
    enum kind kind;
    const struct team *team;
    int colors;
    int width; /* of the square matrix */
    lwgrp_comm group;
};

static int color_of(const struct state *s, int rank)
{
    if (s->kind == COLUMN)
        return rank % s->colors;
    if (s->kind == BLOCK)
        return (int)((int64_t)(rank % s->width) * s->colors / s->width);
    return (int)((int64_t)rank * s->colors / s->team->size);
}

static int key_of(const struct state *s, int rank)
{
    return s->kind == IRREGULAR ? (int)(draw(1, (uint32_t)rank) >> 1) : rank;
}

static void *open_indexing(const struct trial *trial)
{
    struct state *s = allocate(1, sizeof *s);
    *s = (struct state){
        .kind = (enum kind)trial_kind(trial), .team = trial->team, .colors = trial->colors};
    while (s->width * s->width < s->team->size)
        s->width++;
    lwgrp_comm_copy(&s->team->group, &s->group);
    return s;
}

static void close_indexing(void *state)
{
    struct state *s = state;
    lwgrp_comm_free(&s->group);
    free(s);
}

static void prepare(void *state, uint32_t repetition)
{
    struct state *s = state;
    const int rank = s->team->rank;
    (void)repetition;
    lwgrp_comm_free(&s->group);
    lwgrp_comm_split(&s->team->group, color_of(s, rank), key_of(s, rank), &s->group);
}

static void run(void *state, enum side side)
{
    struct state *s = state;
    if (side == LWGRP)
        lwgrp_comm_index(&s->group);
    else
        lwgrp_comm_barrier(&s->group);
}

/* Each rank must be a different member of the caller's colour, and their keys must rise. */
static bool check(const void *state, enum side side)
{
    const struct state *s = state;
    int last_key = 0;
    for (int rank = 0; side == LWGRP && rank < s->group.ring.group_size; rank++) {
        int address = -1, rank_again = -1, in_team = -1;
        lwgrp_comm_address(&s->group, rank, &address);
        lwgrp_comm_rank_of(&s->group, address, &rank_again);
        lwgrp_comm_rank_of(&s->team->group, address, &in_team);
        if (rank_again != rank || in_team == MPI_UNDEFINED ||
            color_of(s, in_team) != color_of(s, s->team->rank) || key_of(s, in_team) < last_key)
            return false;
        last_key = key_of(s, in_team);
    }
    return true;
}

const struct family indexing = {
    .name = "indexing",
    .calls = calls,
    .length = LENGTH(calls),
    .open = open_indexing,
    .prepare = prepare,
    .run = run,
    .check = check,
    .close = close_indexing,
};
