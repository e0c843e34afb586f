/* Reduce-scatter in two levels, the mirror image of the allgather.
 *
 * Long, on even nodes: each node folds every block into the lane of its owner, and each lane
 * reduce-scatters its own blocks. Otherwise: each node reduces to its leader, the leaders
 * reduce-scatter their nodes' blocks, and each scatters those on its node.
 *
 * Cost: a reduce-scatter among N nodes, and one on each node or a reduce and a scatter. The vector
 * is copied once, unless it travels in rank order.
 */
#include "levels/arrangement.h"
#include "levels/collectives.h"
#include "levels/lanes.h"

typedef struct {
    lw_phase phase;
    lw_reduce_scatter_args args;
    lw_arrangement order;
    lw_runs runs;
    char *part;    /* the node's fold of what the caller's lane carries */
    char *own_run; /* the results of the node's members, when they come through the leader */
    lw_subgroups on;
} reduce_scatter;

static lw_phase *reduce_on_node(lw_task *task, reduce_scatter *s)
{
    const lw_reduce_scatter_args *args = &s->args;
    lw_reduce_args vector = {.in = args->in, .bytes = args->blocks.total, .fold = args->fold};
    s->runs = lw_runs_of(task, &s->on, &s->order, &args->blocks);
    if (!s->order.in_rank_order)
        vector.in = vector.out = lw_alloc(task, vector.bytes);
    if (lw_failed(task))
        return NULL;
    if (vector.out)
        lw_copy_to_arranged(&s->order, &args->blocks, vector.out, args->in);

    const lw_parts lanes =
        s->order.by_lane ? (lw_parts){s->runs.runs, 0} : lw_all_on(0, vector.bytes);
    const lw_byte_range part = lw_part_of(&lanes, task->view->rank);
    s->part = vector.out ? vector.out + part.start : lw_alloc(task, part.bytes);
    s->own_run = lw_alloc(task, s->order.by_lane ? 0 : s->runs.own_run.total);
    lw_mark_scratch(task, &s->on);
    return lw_failed(task) ? NULL : lw_reduce_into_lanes(task, &vector, &lanes, s->part);
}

static lw_phase *reduce_scatter_in_lane(lw_task *task, const reduce_scatter *s)
{
    const bool by_lane = s->order.by_lane;
    const lw_reduce_scatter_args args = {by_lane ? s->runs.own_run : s->runs.runs, s->part,
                                         by_lane ? s->args.result : s->own_run, NULL, s->args.fold};
    lw_free_earlier_stages(task, &s->on, s->args.blocks.total);
    return args.blocks.total > 0 && (by_lane || s->on.own.local == 0)
               ? lw_reduce_scatter_best(task, &args)
               : NULL;
}

enum { ARRANGE, REDUCE_ON_NODE, REDUCE_SCATTER_IN_LANES, SCATTER_ON_NODE, KEEP_OWN_BLOCK };

static lw_next step(lw_task *task, void *state, int stage)
{
    reduce_scatter *s = state;
    const lw_subgroups *on = &s->on;
    const size_t bytes = s->args.blocks.total;
    const lw_block_buffer own_run = lw_whole_buffer(&s->runs.own_run, s->own_run);
    switch (stage) {
    case ARRANGE:
        if (!lw_folds_in_two_levels(on, s->args.fold->commutes) ||
            !lw_can_afford_arrangement(on, bytes))
            return lw_run(s, lw_reduce_scatter_best(task, &s->args), LW_DONE);
        return lw_run(s, lw_arrange(task, on, lw_prefers_all_lanes(on, bytes), &s->order), LW_MORE);
    case REDUCE_ON_NODE:
        return lw_run(s, reduce_on_node(lw_on_node(task, on), s), LW_MORE);
    case REDUCE_SCATTER_IN_LANES:
        lw_in_lane(task, &s->on, s->order.by_lane ? s->order.runs : 1);
        return lw_run(s, reduce_scatter_in_lane(task, s), s->order.by_lane ? LW_DONE : LW_MORE);
    case SCATTER_ON_NODE:
        lw_on_node(task, on);
        return lw_run(s,
                      lw_tree_scatter(task, lw_plan_tree(task, 0, LW_WIDE_TREE, false), &own_run),
                      LW_MORE);
    case KEEP_OWN_BLOCK:
    default:
        lw_copy_bytes(s->args.result, lw_block_at(&own_run, on->own.local),
                      lw_one_block(&own_run.blocks, on->own.local).bytes);
        return LW_DONE;
    }
}

lw_phase *lw_reduce_scatter_by_levels(lw_task *task, const lw_reduce_scatter_args *args)
{
    reduce_scatter *s = LW_PHASE(task, reduce_scatter, step, .args = *args);
    return s ? lw_with_subgroups(task, &s->on, args->blocks.total, &s->phase) : NULL;
}
