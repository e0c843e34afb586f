/* The two-level bin split.
 *
 * Each local group reduces, for each bin, its first member in group order to its leader. The
 * leaders count the bins and broadcast what they saw. The local groups split, and each new leader
 * reads its place in the new level 2 from that broadcast. Only the leaders send between local
 * groups, until the new leaders link up.
 *
 * Cost: O(log P) rounds of O(bins) bytes.
 */
#include "check/agree.h"
#include "coll/bcast/bcast.h"
#include "coll/reduce/reduce.h"
#include "logring/logring.h"
#include "ring/bin_counts.h"
#include "ring/link.h"
#include "split/split.h"

/* The first count that a leader without a level 2 broadcasts. */
enum { NO_LEVEL_2 = -1 };

/* The context rides on that broadcast, in the room of this many more counts. */
enum { COUNTS_FOR_CONTEXT = (sizeof(lw_context) - 1) / sizeof(lw_bin_count) + 1 };

typedef struct {
    lw_phase phase;
    lw_two_levels *levels;

    lw_bin_count *firsts, *seen;
    lw_split_input input;
    lw_view new_leaders;
} split;

static void first_wins(void *out, const void *left, const void *right, size_t bytes)
{
    const lw_bin_count *a = left;
    const lw_bin_count *b = right;
    for (size_t bin = 0; bin < bytes / sizeof *a; bin++)
        ((lw_bin_count *)out)[bin] = a[bin].count > 0 ? a[bin] : b[bin];
}

static lw_phase *reduce_firsts(lw_task *task, const split *s)
{
    static const lw_fold in_order = {.kernel = first_wins};
    const lw_two_levels *levels = s->levels;
    if (levels->bin >= 0)
        s->firsts[levels->bin] = (lw_bin_count){1, levels->self[1]};
    char *firsts = (char *)s->firsts;
    return lw_reduce_binomial(
        task, &(lw_reduce_args){.in = firsts,
                                .out = firsts,
                                .bytes = (size_t)levels->bins * sizeof(lw_bin_count),
                                .fold = &in_order});
}

static lw_phase *count_among_leaders(lw_task *task, const split *s)
{
    const lw_two_levels *levels = s->levels;
    if (levels->leaders.size == 0) {
        s->seen[0].count = NO_LEVEL_2;
        return NULL;
    }
    lw_on_view(task, &levels->leaders);
    lw_phase *check =
        lw_checking
            ? lw_agree(task, &(lw_call_signature){.call = "split_bin_2level", .bins = levels->bins},
                       "")
            : NULL;
    return lw_sequence(task, check, lw_count_bins(task, levels->bins, s->firsts, s->seen));
}

static lw_phase *bcast_seen(lw_task *task, const split *s)
{
    const lw_context *context = s->levels->context;
    const size_t counts = 2 * (size_t)s->levels->bins;
    if (context)
        memcpy(s->seen + counts, context, sizeof *context);
    return lw_bcast_tree(task, s->seen, counts * sizeof *s->seen + (context ? sizeof *context : 0),
                         0, LW_BINOMIAL_TREE);
}

static lw_phase *link_new_leaders(lw_task *task, split *s)
{
    lw_two_levels *levels = s->levels;
    if (levels->bin < 0 || levels->place[0].rank > 0 || s->seen[0].count == NO_LEVEL_2)
        return NULL;
    lw_place_in_bin(&levels->place[1], levels->bins, levels->bin, s->seen, levels->self[1]);
    s->new_leaders = lw_view_of(&levels->place[1], task->view, levels->self[1]);
    return lw_link(lw_on_view(task, &s->new_leaders));
}

/* The stages, each with the group that it runs on. */
enum { REDUCE_LOCALLY, COUNT_AMONG_LEADERS, BCAST_LOCALLY, SPLIT_LOCALLY, LINK_NEW_LEADERS };

static lw_next step(lw_task *task, void *state, int turn)
{
    split *s = state;

    switch (turn) {
    case REDUCE_LOCALLY:
        return lw_run(s, reduce_firsts(task, s), LW_MORE);
    case COUNT_AMONG_LEADERS:
        return lw_run(s, count_among_leaders(task, s), LW_MORE);
    case BCAST_LOCALLY:
        return lw_run(s, bcast_seen(task, s), LW_MORE);
    case SPLIT_LOCALLY:
        if (s->levels->context)
            memcpy(s->levels->context, s->seen + 2 * (size_t)s->levels->bins, sizeof(lw_context));
        return lw_run(s, lw_split(task, &s->input, &s->levels->place[0]), LW_MORE);
    case LINK_NEW_LEADERS:
    default:
        return lw_run(s, link_new_leaders(task, s), LW_DONE);
    }
}

static lw_phase *begin(lw_task *task, void *args)
{
    lw_two_levels *levels = args;
    const size_t bins = (size_t)levels->bins;
    return LW_PHASE(
        task, split, step, .levels = levels, .firsts = lw_empty_bin_counts(task, bins),
        .seen = lw_empty_bin_counts(task, 2 * bins + COUNTS_FOR_CONTEXT),
        .input = {.record = {levels->bin < 0 ? LW_NO_COLOUR : levels->bin, 0, levels->self[0]},
                  .algorithm = lw_tuned_split(task->view, lw_limit(LW_SPLIT_SMALL))});
}

bool lw_run_2level(lw_call *local, const lw_call *leaders, int bins, int bin, lw_two_levels *levels)
{
    if (!lw_check_bins(local, bins, LWGRP_MAX_SCAN_BINS))
        return false;
    if (leaders && !lw_ok(leaders))
        return LW_REFUSE(local, leaders->task.error.code, "in level 2, %s",
                         leaders->task.error.text);
    if (leaders && lw_live(leaders) && leaders->task.whole.comm != local->task.whole.comm)
        return LW_REFUSE(local, MPI_ERR_COMM,
                         "level 1 and level 2 travel on different communicators");
    levels->bins = bins;
    levels->bin = bin < bins ? bin : -1;
    levels->leaders = leaders ? leaders->task.whole : (lw_view){0};
    const bool ran =
        lw_launch(local, &(lw_call_signature){.call = "split_bin_2level", .bins = bins}, begin,
                  levels, sizeof *levels);
    lw_report_bad_bin(&local->task.error, bins, bin);
    return ran;
}

int lwgrp_split_bin_2level(int bins, int bin, const lwgrp_ring *lev1_ring,
                           const lwgrp_logring *lev1_logring, const lwgrp_ring *lev2_ring,
                           const lwgrp_logring *lev2_logring, lwgrp_ring *new_lev1_ring,
                           lwgrp_logring *new_lev1_logring, lwgrp_ring *new_lev2_ring,
                           lwgrp_logring *new_lev2_logring)
{
    lw_call call;
    lw_call leaders;
    const lw_view *view = &lw_on_logring(&call, __func__, lev1_ring, lev1_logring)->task.whole;
    lw_two_levels levels = {.self = {view->self, view->self}};
    if (lw_given(&call, "new_lev1_ring", new_lev1_ring) &&
        lw_given(&call, "new_lev1_logring", new_lev1_logring) &&
        lw_given(&call, "new_lev2_ring", new_lev2_ring) &&
        lw_given(&call, "new_lev2_logring", new_lev2_logring) && lw_live(&call) && bins > 0)
        lw_run_2level(&call,
                      view->rank == 0 ? lw_on_logring(&leaders, __func__, lev2_ring, lev2_logring)
                                      : NULL,
                      bins, bin, &levels);

    lwgrp_ring *rings[] = {new_lev1_ring, new_lev2_ring};
    lwgrp_logring *outputs[] = {new_lev1_logring, new_lev2_logring};
    lw_view made[2];
    lwgrp_logring lists[2];
    for (int i = 0; i < 2; i++) {
        made[i] = lw_view_of(&levels.place[i], view, view->self);
        lists[i] = lw_lists_of(&call.task.error, &made[i]);
    }
    for (int i = 0; i < 2; i++) {
        if (!lw_ok(&call)) {
            lwgrp_logring_free(&lists[i]);
            made[i].size = 0;
        }
        if (rings[i])
            *rings[i] = lw_chain_of(&made[i]);
        if (outputs[i])
            *outputs[i] = lists[i];
    }
    return lw_close(&call);
}
