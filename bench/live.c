/* Very many groups alive at once: make them all, run an allreduce on each, and free them all.
 *
 * There is no peer, since MPI libraries run out of communicators long before.
 */
#include "call.h"
#include "support.h"

#include <stdlib.h>

enum kind { BY_SPLIT, BY_DUP, BY_RANGE };

#define LIVE(call) .name = #call, .handle_bytes = sizeof(lwgrp_comm), .repetitions = 1

static const struct call calls[] = {
    [BY_SPLIT] = {LIVE(live_split), .tuned_as = "split"},
    [BY_DUP] = {LIVE(live_dup)},
    [BY_RANGE] = {LIVE(live_range), .needs_index = true},
};

struct state {
    enum kind kind;
    const struct team *team;
    int count, right_sums;
    lwgrp_comm *groups;
};

static void *open_live(const struct trial *trial)
{
    struct state *s = allocate(1, sizeof *s);
    *s = (struct state){.kind = (enum kind)trial_kind(trial),
                        .team = trial->team,
                        .count = trial->groups,
                        .groups = allocate((size_t)trial->groups, sizeof(lwgrp_comm))};
    return s;
}

static void close_live(void *state)
{
    struct state *s = state;
    free(s->groups);
    free(s);
}

static void prepare(void *state, uint32_t repetition)
{
    (void)repetition;
    struct state *s = state;
    s->right_sums = 0;
}

static void make(const struct state *s, int i)
{
    const lwgrp_comm *parent = &s->team->group;
    if (s->kind == BY_SPLIT)
        lwgrp_comm_split(parent, 0, -s->team->rank, &s->groups[i]);
    else if (s->kind == BY_DUP)
        lwgrp_comm_dup(parent, &s->groups[i]);
    else
        lwgrp_comm_range(parent, s->team->size - 1, 0, -1, i % (LWGRP_MAX_ID + 1), &s->groups[i]);
}

static void run(void *state, enum side side)
{
    (void)side;
    struct state *s = state;
    for (int i = 0; i < s->count; i++)
        make(s, i);
    for (int i = 0; i < s->count; i++) {
        const int64_t term = i + 1;
        int64_t sum = 0;
        lwgrp_comm_allreduce(&term, &sum, 1, MPI_INT64_T, MPI_SUM, &s->groups[i]);
        s->right_sums += sum == term * s->team->size;
    }
}

static bool check(const void *state, enum side side)
{
    (void)side;
    const struct state *s = state;
    return s->right_sums == s->count;
}

static void release(void *state, enum side side)
{
    (void)side;
    const struct state *s = state;
    for (int i = 0; i < s->count; i++)
        lwgrp_comm_free(&s->groups[i]);
}

const struct family live_groups = {
    .name = "live",
    .calls = calls,
    .length = LENGTH(calls),
    .open = open_live,
    .prepare = prepare,
    .run = run,
    .check = check,
    .release = release,
    .close = close_live,
};
