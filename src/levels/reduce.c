/* Reduce in two levels: each node reduces into the lanes, each lane reduces its part to the root's
 * node, and there the root collects the parts.
 *
 * Cost: a reduce on each node, and one among N nodes, in which each node sends the vector once.
 */
#include "coll/reduce/reduce.h"
#include "levels/collectives.h"
#include "levels/lanes.h"

typedef struct {
    lw_phase phase;
    const lw_reduce_args *vector;
    lw_position root;
    lw_parts lanes;
    char *part; /* the caller's lane's */
    lw_subgroups on;
} reduce;

static lw_phase *reduce_on_node(lw_task *task, reduce *s)
{
    const lw_reduce_args *vector = s->vector;
    s->lanes = lw_parts_of_lanes(&s->on, vector->bytes, vector->fold->type.size,
                                 lw_lane_for(&s->on, s->root));
    const lw_byte_range part = lw_part_of(&s->lanes, task->view->rank);
    s->part = vector->out ? vector->out + part.start : lw_alloc(task, part.bytes);
    lw_mark_scratch(task, &s->on);
    return s->part ? lw_reduce_into_lanes(task, vector, &s->lanes, s->part) : NULL;
}

static lw_phase *reduce_in_lane(lw_task *task, const reduce *s)
{
    const lw_subgroups *on = &s->on;
    const lw_reduce_args part = {.in = s->part,
                                 .out = on->own.node == s->root.node ? s->part : NULL,
                                 .bytes = lw_part_of(&s->lanes, on->own.local).bytes,
                                 .fold = s->vector->fold,
                                 .root = s->root.node};
    lw_free_earlier_stages(task, on, s->vector->bytes);
    return lw_reduce_with(task, lw_reduce_flat, &part);
}

enum { FIND_ROOT, REDUCE_ON_NODE, REDUCE_IN_LANES, GATHER_ON_ROOTS_NODE };

static lw_next step(lw_task *task, void *state, int stage)
{
    reduce *s = state;
    const lw_subgroups *on = &s->on;
    const lw_reduce_args *vector = s->vector;
    const lw_parts on_root = lw_all_on(s->root.local, vector->bytes);
    switch (stage) {
    case FIND_ROOT:
        if (!lw_folds_in_two_levels(on, vector->fold->commutes) ||
            !lw_can_afford_position(on, vector->root, vector->bytes))
            return lw_run(s, lw_reduce_flat(task, vector), LW_DONE);
        return lw_run(s, lw_find_position(task, on, vector->root, &s->root), LW_MORE);
    case REDUCE_ON_NODE:
        return lw_run(s, reduce_on_node(lw_on_node(task, on), s), LW_MORE);
    case REDUCE_IN_LANES:
        return lw_run(s, reduce_in_lane(lw_in_lane(task, &s->on, s->lanes.blocks.count), s),
                      LW_MORE);
    case GATHER_ON_ROOTS_NODE:
    default:
        if (on->own.node != s->root.node)
            return LW_DONE;
        return lw_run(
            s, lw_redistribute(lw_on_node(task, on), &s->lanes, s->part, &on_root, vector->out),
            LW_DONE);
    }
}

lw_phase *lw_reduce_by_levels(lw_task *task, const lw_reduce_args *vector)
{
    reduce *s = LW_PHASE(task, reduce, step, .vector = vector);
    return s ? lw_with_subgroups(task, &s->on, vector->bytes, &s->phase) : NULL;
}
