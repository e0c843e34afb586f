/* Scan in two levels, where each node's members are consecutive.
 *
 * The nodes' totals go through an exscan in the lanes. The member at which a node's scan starts
 * puts that prefix in front of its own vector, so a scan on the node completes the result.
 *
 * Cost: a reduce and a scan on each node, and an exscan of the vector among N nodes.
 */
#include "coll/scan/scan.h"
#include "levels/collectives.h"
#include "levels/lanes.h"

typedef struct {
    lw_phase phase;
    const lw_reduce_args *vector;
    lw_parts lanes;
    int starter;  /* the member at which the node's scan starts */
    bool follows; /* another node comes before this one */
    char *part;   /* the caller's lane's */
    char *prefix; /* on the starter of a node that follows */
    lw_subgroups on;
} scan;

/* A node's total is folded in rank order, which is the wrong one for a scan from the right. */
static bool suits(const scan *s)
{
    return lw_is_consecutive(&s->on.placement) &&
           (s->vector->from == LW_LEFT || s->vector->fold->commutes);
}

static lw_phase *reduce_on_node(lw_task *task, scan *s)
{
    const lw_subgroups *on = &s->on;
    lw_reduce_args total = *s->vector;
    const bool rising = total.from == LW_LEFT;
    total.out = NULL;
    s->starter = rising ? 0 : on->node.size - 1;
    s->follows = on->own.node != (rising ? 0 : on->placement.nodes - 1);
    s->lanes = lw_parts_of_lanes(on, total.bytes, total.fold->type.size,
                                 rising ? 0 : on->placement.fewest - 1);
    if (s->follows && on->own.local == s->starter)
        s->prefix = lw_alloc(task, total.bytes);
    const lw_byte_range range = lw_part_of(&s->lanes, on->own.local);
    s->part = s->prefix ? s->prefix + range.start : lw_alloc(task, range.bytes);
    lw_mark_scratch(task, &s->on);
    return lw_failed(task) ? NULL : lw_reduce_into_lanes(task, &total, &s->lanes, s->part);
}

static lw_phase *exscan_in_lane(lw_task *task, const scan *s)
{
    const lw_reduce_args *vector = s->vector;
    const lw_reduce_args part = {.in = s->part,
                                 .out = s->follows ? s->part : NULL,
                                 .bytes = lw_part_of(&s->lanes, s->on.own.local).bytes,
                                 .fold = vector->fold,
                                 .from = vector->from};
    return lw_reduce_with(task, lw_scan_flat, &part);
}

static lw_phase *scan_on_node(lw_task *task, const scan *s)
{
    lw_reduce_args own = *s->vector;
    if (s->prefix) {
        char *folded = own.inclusive ? s->prefix : lw_alloc(task, own.bytes);
        if (!folded)
            return NULL;
        lw_combine(task, own.fold, folded, s->prefix, own.in, own.bytes);
        own.in = folded;
        if (!own.inclusive) {
            lw_copy_bytes(own.out, s->prefix, own.bytes);
            own.out = NULL;
        }
    }
    return lw_reduce_with(task, lw_scan_flat, &own);
}

enum { REDUCE_ON_NODE, EXSCAN_IN_LANES, GATHER_PREFIX_ON_NODE, SCAN_ON_NODE };

static lw_next step(lw_task *task, void *state, int stage)
{
    scan *s = state;
    const lw_subgroups *on = &s->on;
    const lw_parts on_starter = lw_all_on(s->starter, s->vector->bytes);
    if (stage > REDUCE_ON_NODE)
        lw_free_earlier_stages(task, on, s->vector->bytes);
    switch (stage) {
    case REDUCE_ON_NODE:
        if (!suits(s))
            return lw_run(s, lw_scan_flat(task, s->vector), LW_DONE);
        return lw_run(s, reduce_on_node(lw_on_node(task, on), s), LW_MORE);
    case EXSCAN_IN_LANES:
        return lw_run(s, exscan_in_lane(lw_in_lane(task, &s->on, s->lanes.blocks.count), s),
                      LW_MORE);
    case GATHER_PREFIX_ON_NODE:
        if (!s->follows)
            return LW_MORE;
        return lw_run(
            s, lw_redistribute(lw_on_node(task, on), &s->lanes, s->part, &on_starter, s->prefix),
            LW_MORE);
    case SCAN_ON_NODE:
    default:
        return lw_run(s, scan_on_node(lw_on_node(task, on), s), LW_DONE);
    }
}

lw_phase *lw_scan_by_levels(lw_task *task, const lw_reduce_args *vector)
{
    scan *s = LW_PHASE(task, scan, step, .vector = vector);
    return s ? lw_with_subgroups(task, &s->on, &s->phase) : NULL;
}
