/* Scan in two levels, where each node's members are consecutive.
 *
 * The nodes' totals go through an exscan in the lanes. The member at which a node's scan starts
 * puts that prefix in front of its own vector, so a scan on the node completes the result.
 *
 * The two directions of a double exscan run side by side in the scans, and in turn elsewhere.
 *
 * Cost: a reduce and a scan on each node, and an exscan of the vector among N nodes.
 */
#include "coll/scan/scan.h"
#include "levels/collectives.h"
#include "levels/lanes.h"

typedef struct {
    const lw_reduce_args *vector;
    int starter;  /* the member at which the node's scan starts */
    bool follows; /* another node comes before this one */
    char *part;   /* the caller's lane's */
    char *prefix; /* on the starter of a node that follows */
} direction;

typedef struct {
    lw_phase phase;
    int count;
    direction directions[2];
    lw_parts lanes;
    lw_subgroups on;
} scan;

/* One direction's share of a stage. */
typedef lw_phase *stage_of(lw_task *task, const scan *s, const direction *d);

static void prepare(lw_task *task, scan *s)
{
    const lw_subgroups *on = &s->on;
    const lw_reduce_args *first = s->directions[0].vector;
    s->lanes = lw_parts_of_lanes(on, first->bytes, first->fold->type.size, 0);
    const lw_byte_range range = lw_part_of(&s->lanes, on->own.local);
    for (direction *d = s->directions; d < s->directions + s->count; d++) {
        const bool rising = d->vector->from == LW_LEFT;
        d->starter = rising ? 0 : on->node.size - 1;
        d->follows = on->own.node != (rising ? 0 : on->placement.nodes - 1);
        if (d->follows && on->own.local == d->starter)
            d->prefix = lw_alloc(task, first->bytes);
        d->part = d->prefix ? d->prefix + range.start : lw_alloc(task, range.bytes);
    }
    lw_mark_scratch(task, &s->on);
}

static lw_phase *flat(lw_task *task, const scan *s, const direction *d)
{
    (void)s;
    return lw_scan_flat(task, d->vector);
}

static lw_phase *reduce_on_node(lw_task *task, const scan *s, const direction *d)
{
    lw_reduce_args total = *d->vector;
    total.out = NULL;
    return lw_reduce_into_lanes(task, &total, &s->lanes, d->part);
}

static lw_phase *exscan_in_lane(lw_task *task, const scan *s, const direction *d)
{
    const lw_reduce_args part = {.in = d->part,
                                 .out = d->follows ? d->part : NULL,
                                 .bytes = lw_part_of(&s->lanes, s->on.own.local).bytes,
                                 .fold = d->vector->fold,
                                 .from = d->vector->from};
    return lw_reduce_with(task, lw_scan_flat, &part);
}

static lw_phase *gather_prefix(lw_task *task, const scan *s, const direction *d)
{
    const lw_parts on_starter = lw_all_on(d->starter, d->vector->bytes);
    return d->follows ? lw_redistribute(task, &s->lanes, d->part, &on_starter, d->prefix) : NULL;
}

static lw_phase *scan_on_node(lw_task *task, const scan *s, const direction *d)
{
    lw_reduce_args own = *d->vector;
    if (d->prefix) {
        char *folded = own.inclusive ? d->prefix : lw_alloc(task, own.bytes);
        if (!folded)
            return NULL;
        lw_combine(task, own.fold, folded, d->prefix, own.in, own.bytes);
        own.in = folded;
        if (!own.inclusive) {
            lw_copy_bytes(own.out, d->prefix, own.bytes);
            own.out = NULL;
        }
    }
    if (s->count == 1 && lw_stage_has_levels(task, own.bytes))
        return lw_reduce_with(task, lw_scan_by_levels, &own);
    /* On a node a round costs little more than its messages, and gathering sends more of those. */
    const lw_algorithm best = lw_choose_scan(&s->on.node, own.fold, own.bytes);
    return lw_reduce_with(task, best == LW_LINEAR ? lw_scan_linear : lw_scan_recursive, &own);
}

typedef lw_phase *pairing(lw_task *task, lw_phase *first, lw_phase *second);

static lw_phase *for_each_direction(lw_task *task, const scan *s, stage_of *stage, pairing *pair)
{
    lw_phase *first = lw_failed(task) ? NULL : stage(task, s, &s->directions[0]);
    if (s->count == 1 || lw_failed(task))
        return first;
    return pair(task, first, stage(task, s, &s->directions[1]));
}

enum { REDUCE_ON_NODE, EXSCAN_IN_LANES, GATHER_PREFIX_ON_NODE, SCAN_ON_NODE };

static lw_next step(lw_task *task, void *state, int stage)
{
    scan *s = state;
    const lw_subgroups *on = &s->on;
    const lw_reduce_args *first = s->directions[0].vector;
    /* A node's total is folded in rank order, which is the wrong one for a scan from the right. */
    if (!lw_is_consecutive(&on->placement) || (s->count == 2 && !first->fold->commutes))
        return lw_run(s, for_each_direction(task, s, flat, lw_side_by_side), LW_DONE);
    if (stage == REDUCE_ON_NODE)
        prepare(task, s);
    lw_free_earlier_stages(task, on, first->bytes);
    switch (stage) {
    case REDUCE_ON_NODE:
        lw_on_node(task, on);
        return lw_run(s, for_each_direction(task, s, reduce_on_node, lw_sequence), LW_MORE);
    case EXSCAN_IN_LANES:
        lw_in_lane(task, &s->on, s->lanes.blocks.count);
        return lw_run(s, for_each_direction(task, s, exscan_in_lane, lw_side_by_side), LW_MORE);
    case GATHER_PREFIX_ON_NODE:
        lw_on_node(task, on);
        return lw_run(s, for_each_direction(task, s, gather_prefix, lw_sequence), LW_MORE);
    case SCAN_ON_NODE:
    default:
        lw_on_node(task, on);
        return lw_run(s, for_each_direction(task, s, scan_on_node, lw_side_by_side), LW_DONE);
    }
}

static lw_phase *start(lw_task *task, const lw_reduce_args *first, const lw_reduce_args *second)
{
    scan *s = LW_PHASE(task, scan, step, .count = second ? 2 : 1,
                       .directions = {{.vector = first}, {.vector = second}});
    return s ? lw_with_subgroups(task, &s->on, first->bytes, &s->phase) : NULL;
}

lw_phase *lw_scan_by_levels(lw_task *task, const lw_reduce_args *vector)
{
    return start(task, vector, NULL);
}

lw_phase *lw_double_exscan_by_levels(lw_task *task, const lw_reduce_args *vectors)
{
    return start(task, &vectors[0], &vectors[1]);
}
