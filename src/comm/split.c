/* The entry points of the splits. */
#include "split/split.h"
#include "coll/allgather/directory.h"
#include "comm/comm.h"
#include "comm/indexing.h"
#include "comm/naming.h"
#include "levels/collectives.h"

#include <lwgrp/nonblocking.h>

#include <limits.h>

typedef enum { BY_COLOUR, BY_BIN, BY_STRING, BY_COLOUR_WITH_INDEX } criterion;

typedef struct {
    criterion by;
    int choice; /* the colour or bin, as the caller gave it */
    int bins;
    lw_split_input input;
    lw_pending_group pending;
    lw_place place;
    bool finds_levels;
    lw_tiers tiers;
    lw_index index;
} arguments;

typedef struct {
    lw_phase phase;
    arguments *a;
    lw_peer *members; /* NULL unless the split has seen them all */
    lw_view child;
} learning;

static lw_next learning_step(lw_task *task, void *state, int turn)
{
    learning *s = state;
    arguments *a = s->a;
    (void)turn;
    if (a->place.size == 0)
        return LW_DONE;
    s->child = lw_view_of(&a->place, task->view, a->pending.self);
    lw_on_view(task, &s->child);
    if (s->members)
        lw_use_directory(task, s->members);
    if (a->finds_levels)
        lw_list_tiers(task, &a->tiers);
    return lw_run(s, a->by == BY_COLOUR_WITH_INDEX ? lw_complete_index(task, &a->index) : NULL,
                  LW_DONE);
}

static lw_phase *begin(lw_task *task, void *args)
{
    arguments *a = args;
    lw_phase *phase = lw_split(task, &a->input, &a->place);
    learning *then = a->finds_levels || a->by == BY_COLOUR_WITH_INDEX
                         ? LW_PHASE(task, learning, learning_step, .a = a)
                         : NULL;
    if (then) {
        a->input.members = &then->members;
        phase = lw_sequence(task, phase, &then->phase);
    }
    return lw_with_context(task, phase, &a->pending.context);
}

static void conclude(lw_error *error, const lw_view *view, void *args, bool quiet)
{
    arguments *a = args;
    const bool unknown = quiet && (error->code != LWGRP_SUCCESS || a->place.size == 0);
    if (error->code == LWGRP_SUCCESS)
        lw_settle_context(a->pending.parent, &a->pending.context);
    if (a->by == BY_BIN)
        lw_report_bad_bin(error, a->bins, a->choice);
    else if (a->by == BY_COLOUR && a->choice < 0 && a->choice != MPI_UNDEFINED)
        lw_record(error, MPI_ERR_ARG, "color is %d, but must be MPI_UNDEFINED or not negative",
                  a->choice);
    lw_finish_group(error, view, &a->pending, &a->place, &a->index, unknown);
    if (a->finds_levels)
        lw_give_levels(error, &a->tiers, a->pending.out);
}

/* Records carry a string's length in an int. */
static bool check_string(lw_call *call, const char *name, const char *string)
{
    return !string || strlen(string) < INT_MAX ||
           LW_REFUSE(call, MPI_ERR_ARG, "%s has %zu bytes, but must have fewer than %d", name,
                     strlen(string), INT_MAX);
}

/* A split that gathers all records needs no message to find the new levels. So a parent with levels
 * does that at a larger size, the more so if it can gather by levels. Where ranks are dealt, a flat
 * allgather leaves the node only in its first rounds, and is the quicker while it is short. */
static void choose_algorithm(const lw_task *task, arguments *a)
{
    enum { FLAT_GAIN = 4, GAIN_BY_LEVELS = 16 };
    const size_t small = lw_limit(LW_SPLIT_SMALL);
    const bool addresses_tell =
        task->group->may_have_levels && lw_ranks_tell_nodes(&a->pending.family->placement);
    size_t gain = 1;
    lw_placement parent;
    if (addresses_tell && lw_tries_levels(task, lw_wanted(LW_SPLIT, LW_AUTO), 0, true) &&
        lw_has_levels_at_hand(task, &parent)) {
        gain = lw_ranks_tell_nodes(&parent) ? GAIN_BY_LEVELS : FLAT_GAIN;
        if (gain == GAIN_BY_LEVELS &&
            (parent.order != LW_DEALT || (size_t)task->whole.size > small))
            a->input.gather = lw_allgather_by_levels;
    }
    a->input.algorithm = lw_tuned_split(&task->whole, gain * small);
    a->finds_levels = addresses_tell && a->input.algorithm == LW_ONE_ALLGATHER;
}

static int colour_in_record(criterion by, int choice, int bins)
{
    if (by == BY_BIN)
        return choice >= 0 && choice < bins ? choice : LW_NO_COLOUR;
    if (choice == MPI_UNDEFINED || (by == BY_COLOUR && choice < 0))
        return LW_NO_COLOUR;
    /* The two values change places, so every other int stays a colour of its own. */
    return choice == LW_NO_COLOUR ? MPI_UNDEFINED : choice;
}

static void split(lw_call *call, criterion by, int choice, int bins, const char *string, int key,
                  lwgrp_comm *out)
{
    static const char *const names[] = {"split", "split_bin", "split_str", "split_indexed"};
    arguments a;
    if (!lw_clear_output(call, "out", out) || !lw_check_bins(call, bins, INT_MAX) ||
        !check_string(call, "the string", string) || !lw_reserve_channel(call, &a.pending, out))
        return;
    a.by = by;
    a.choice = choice;
    a.bins = bins;
    a.input = (lw_split_input){.record = {colour_in_record(by, choice, bins), key, a.pending.self},
                               .by_string = by == BY_STRING,
                               .string = string};
    choose_algorithm(&call->task, &a);
    a.place.size = 0;
    a.index = (lw_index){0};
    call->task.conclude = conclude;
    lw_launch(call,
              &(lw_call_signature){
                  .call = names[by], .algorithm = lw_wanted(LW_SPLIT, LW_AUTO), .bins = bins},
              begin, &a, sizeof a);
}

void lw_split_by_colour(lw_call *call, int color, int key, lwgrp_comm *out)
{
    split(call, BY_COLOUR, color, 0, NULL, key, out);
}

void lw_split_by_string(lw_call *call, const char *string, int key, lwgrp_comm *out)
{
    split(call, BY_STRING, 0, 0, string, key, out);
}

int lwgrp_comm_split(const lwgrp_comm *comm, int color, int key, lwgrp_comm *out)
{
    lw_call call;
    lw_split_by_colour(lw_on_comm(&call, __func__, comm), color, key, out);
    return lw_close(&call);
}

int lwgrp_comm_split_indexed(const lwgrp_comm *comm, int color, int key, lwgrp_comm *out)
{
    lw_call call;
    split(lw_on_comm(&call, __func__, comm), BY_COLOUR_WITH_INDEX, color, 0, NULL, key, out);
    return lw_close(&call);
}

int lwgrp_comm_isplit(const lwgrp_comm *comm, int color, int key, lwgrp_comm *out,
                      lwgrp_request *request)
{
    lw_call call;
    lw_split_by_colour(lw_start_on_comm(&call, __func__, comm, request), color, key, out);
    return lw_close(&call);
}

int lwgrp_comm_split_bin(const lwgrp_comm *comm, int bins, int bin, lwgrp_comm *out)
{
    lw_call call;
    split(lw_on_comm(&call, __func__, comm), BY_BIN, bin, bins, NULL, 0, out);
    return lw_close(&call);
}

int lwgrp_comm_isplit_bin(const lwgrp_comm *comm, int bins, int bin, lwgrp_comm *out,
                          lwgrp_request *request)
{
    lw_call call;
    split(lw_start_on_comm(&call, __func__, comm, request), BY_BIN, bin, bins, NULL, 0, out);
    return lw_close(&call);
}

int lwgrp_comm_split_str(const lwgrp_comm *comm, const char *str, int key, lwgrp_comm *out)
{
    lw_call call;
    lw_split_by_string(lw_on_comm(&call, __func__, comm), str, key, out);
    return lw_close(&call);
}

typedef struct {
    const char *string;
    int groups, id;
} numbering;

static lw_phase *begin_numbering(lw_task *task, void *args)
{
    numbering *n = args;
    return lw_rank_strings(task, n->string, &n->groups, &n->id);
}

int lwgrp_comm_rank_str(const lwgrp_comm *comm, const char *str, int *groups, int *groupid)
{
    lw_call call;
    numbering n = {str, 0, -1};
    if (!lw_ok(lw_on_comm(&call, __func__, comm)) || !lw_given(&call, "groups", groups) ||
        !lw_given(&call, "groupid", groupid))
        return lw_close(&call);
    /* A member without a string takes part first, so that the others finish. */
    if (lw_live(&call) && check_string(&call, "str", str) &&
        lw_launch(&call, &(lw_call_signature){.call = "rank_str"}, begin_numbering, &n, sizeof n))
        lw_given(&call, "str", str);
    *groups = lw_ok(&call) ? n.groups : 0;
    *groupid = lw_ok(&call) ? n.id : -1;
    return lw_close(&call);
}
