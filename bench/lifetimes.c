/* Groups from their making to their free: the root of a family, which is paid for once, and a part
 * that is split off for one short allreduce.
 */
#include "call.h"
#include "support.h"

#include <stdlib.h>

enum kind { CREATE, SPLIT_ALLREDUCE };

static const struct call calls[] = {
    [CREATE] = {"create", IF_REAL("MPI_Comm_dup"), .handle_bytes = sizeof(lwgrp_comm),
                .repetitions = 100},
    [SPLIT_ALLREDUCE] = {"split_allreduce", IF_REAL("MPI_Comm_split + MPI_Allreduce"), "split",
                         .batched = true},
};

/* The input and the result of one allreduce. A member's term is its rank plus the serial number. */
struct operands {
    double serial, term, sum;
};

struct state {
    enum kind kind;
    const struct team *team;
    int batch, colors, color;
    double calls_prepared;
    struct operands *operands;
    /* The root, on either side, and the caller's rank in it. */
    lwgrp_comm group;
    MPI_Comm comm;
    int rank;
};

static void *open_lifetime(const struct trial *trial)
{
    const struct team *team = trial->team;
    /* An allreduce in a part of one member would send nothing. */
    const int most_colors = team->size > 1 ? team->size / 2 : 1;
    const int colors = trial->colors < most_colors ? trial->colors : most_colors;
    struct state *s = allocate(1, sizeof *s);
    *s = (struct state){.kind = (enum kind)trial_kind(trial),
                        .team = team,
                        .batch = trial->batch,
                        .colors = colors,
                        .color = team->rank % colors,
                        .operands = allocate((size_t)trial->batch, sizeof *s->operands)};
    return s;
}

static void close_lifetime(void *state)
{
    struct state *s = state;
    free(s->operands);
    free(s);
}

static void prepare(void *state, uint32_t repetition)
{
    (void)repetition;
    struct state *s = state;
    s->rank = -1;
    for (struct operands *o = s->operands; o < s->operands + s->batch; o++) {
        o->serial = ++s->calls_prepared;
        o->term = o->serial + s->team->rank;
    }
}

static void create(struct state *s, enum side side)
{
    if (side == LWGRP) {
        lwgrp_comm_create(job, &s->group);
        s->rank = s->group.ring.group_rank;
    } else {
        MPI_Comm_dup(job, &s->comm);
        MPI_Comm_rank(s->comm, &s->rank);
    }
}

static void split_allreduce_free(const struct state *s, enum side side, struct operands *o)
{
    const int key = -s->team->rank;
    if (side == LWGRP) {
        lwgrp_comm part;
        lwgrp_comm_split(&s->team->group, s->color, key, &part);
        lwgrp_comm_allreduce(&o->term, &o->sum, 1, MPI_DOUBLE, MPI_SUM, &part);
        lwgrp_comm_free(&part);
    } else {
        MPI_Comm part;
        MPI_Comm_split(s->team->comm, s->color, key, &part);
        MPI_Allreduce(&o->term, &o->sum, 1, MPI_DOUBLE, MPI_SUM, part);
        MPI_Comm_free(&part);
    }
}

static void run(void *state, enum side side)
{
    struct state *s = state;
    if (s->kind == CREATE)
        create(s, side);
    else
        for (int i = 0; i < s->batch; i++)
            split_allreduce_free(s, side, &s->operands[i]);
}

static void release(void *state, enum side side)
{
    struct state *s = state;
    if (s->kind != CREATE)
        return;
    if (side == LWGRP)
        lwgrp_comm_free(&s->group);
    else
        MPI_Comm_free(&s->comm);
}

static bool check(const void *state, enum side side)
{
    (void)side;
    const struct state *s = state;
    if (s->kind == CREATE)
        return s->rank == team_address(s->team, s->team->rank);
    /* The part's ranks are color, color + colors, color + 2 * colors, and so on. */
    const int members = (s->team->size - s->color + s->colors - 1) / s->colors;
    const double mean_rank = s->color + s->colors * (members - 1) / 2.0;
    for (const struct operands *o = s->operands; o < s->operands + s->batch; o++)
        if (o->sum != members * (o->serial + mean_rank))
            return false;
    return true;
}

const struct family lifetimes = {
    .name = "lifetimes",
    .calls = calls,
    .length = LENGTH(calls),
    .open = open_lifetime,
    .prepare = prepare,
    .run = run,
    .check = check,
    .release = release,
    .close = close_lifetime,
};
