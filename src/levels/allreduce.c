/* Allreduce in two levels: each node reduces into the lanes, each lane allreduces its part, and
 * each node puts the parts together. A lane's members get equal bits, and the rest is only copying.
 *
 * Cost: a reduce and a bcast on each node, and an allreduce of the vector among N nodes.
 */
#include "coll/allreduce/allreduce.h"
#include "levels/collectives.h"
#include "levels/lanes.h"

typedef struct {
    lw_phase phase;
    const lw_reduce_args *vector;
    lw_subgroups on;
} allreduce;

enum { REDUCE_ON_NODE, ALLREDUCE_IN_LANES, SHARE_ON_NODE };

static lw_next step(lw_task *task, void *state, int stage)
{
    allreduce *s = state;
    const lw_subgroups *on = &s->on;
    const lw_reduce_args *vector = s->vector;
    if (!lw_folds_in_two_levels(on, vector->fold->commutes))
        return lw_run(s, lw_allreduce_flat(task, vector), LW_DONE);

    const lw_parts lanes = lw_parts_of_lanes(on, vector->bytes, vector->fold->type.size, 0);
    const lw_byte_range range = lw_part_of(&lanes, on->own.local);
    char *part = vector->out + range.start;
    const lw_reduce_args own = {
        .in = part, .out = part, .bytes = range.bytes, .fold = vector->fold};
    if (stage == REDUCE_ON_NODE)
        lw_mark_scratch(task, &s->on);
    lw_free_earlier_stages(task, on, vector->bytes);
    switch (stage) {
    case REDUCE_ON_NODE:
        return lw_run(s, lw_reduce_into_lanes(lw_on_node(task, on), vector, &lanes, part), LW_MORE);
    case ALLREDUCE_IN_LANES:
        lw_in_lane(task, &s->on, lanes.blocks.count);
        return lw_run(s, lw_reduce_with(task, lw_allreduce_flat, &own), LW_MORE);
    case SHARE_ON_NODE:
    default:
        return lw_run(s, lw_share_from_lanes(lw_on_node(task, on), &lanes, vector->out), LW_DONE);
    }
}

lw_phase *lw_allreduce_by_levels(lw_task *task, const lw_reduce_args *vector)
{
    allreduce *s = LW_PHASE(task, allreduce, step, .vector = vector);
    return s ? lw_with_subgroups(task, &s->on, vector->bytes, &s->phase) : NULL;
}
