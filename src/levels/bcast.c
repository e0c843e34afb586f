/* Broadcast in two levels: the root hands the vector to the lanes on its node, each lane broadcasts
 * its part, and each node puts the parts together.
 *
 * Cost: a bcast among N nodes, in which each node receives the vector once, and one on each node.
 */
#include "coll/bcast/bcast.h"
#include "coll/allgather/allgather.h"
#include "levels/collectives.h"
#include "levels/lanes.h"

typedef struct {
    lw_phase phase;
    char *packed;
    size_t bytes;
    int root_rank;
    lw_position root;
    lw_parts lanes;
    lw_subgroups on;
} bcast;

static lw_phase *flat(lw_task *task, const bcast *s, int root)
{
    return lw_bcast_flat(task, s->packed, s->bytes, root,
                         lw_choose_bcast(task->view->size, s->bytes));
}

/* The root's buffer must not be written, so here the root takes part as one that has all parts. */
static lw_phase *share_on_roots_node(lw_task *task, const bcast *s)
{
    const lw_view *node = task->view;
    if (s->lanes.blocks.count == 1 || s->lanes.blocks.count < node->size)
        return flat(task, s, s->root.local);
    const lw_block_buffer whole = lw_whole_buffer(&s->lanes.blocks, s->packed);
    return lw_allgather_along(task, &whole, (lw_line){node->rank, 0, LW_RADIX_4},
                              lw_block_at(&whole, node->rank), s->root.local);
}

enum { FIND_ROOT, SCATTER_ON_ROOTS_NODE, BCAST_IN_LANES, SHARE_ON_NODE };

static lw_next step(lw_task *task, void *state, int stage)
{
    bcast *s = state;
    const lw_subgroups *on = &s->on;
    if (stage == FIND_ROOT) {
        if (!lw_has_two_levels(on) || !lw_can_afford_position(on, s->root_rank, s->bytes))
            return lw_run(s, flat(task, s, s->root_rank), LW_DONE);
        return lw_run(s, lw_find_position(task, on, s->root_rank, &s->root), LW_MORE);
    }
    s->lanes = lw_parts_of_lanes(on, s->bytes, 1, lw_lane_for(on, s->root));
    const lw_byte_range part = lw_part_of(&s->lanes, on->own.local);
    const lw_parts on_root = lw_all_on(s->root.local, s->bytes);
    const bool on_roots_node = on->own.node == s->root.node;
    switch (stage) {
    case SCATTER_ON_ROOTS_NODE:
        if (!on_roots_node)
            return LW_MORE;
        return lw_run(s,
                      lw_redistribute(lw_on_node(task, on), &on_root, s->packed, &s->lanes,
                                      s->packed + part.start),
                      LW_MORE);
    case BCAST_IN_LANES:
        if (part.bytes == 0)
            return LW_MORE;
        /* The lanes share their node's link, so the whole vector's size picks the algorithm. */
        return lw_run(s,
                      lw_bcast_flat(lw_in_lane(task, on), s->packed + part.start, part.bytes,
                                    s->root.node, lw_choose_bcast(on->lane.size, s->bytes)),
                      LW_MORE);
    case SHARE_ON_NODE:
    default:
        lw_on_node(task, on);
        return lw_run(s,
                      on_roots_node ? share_on_roots_node(task, s)
                                    : lw_share_from_lanes(task, &s->lanes, s->packed),
                      LW_DONE);
    }
}

lw_phase *lw_bcast_by_levels(lw_task *task, void *packed, size_t bytes, int root)
{
    bcast *s = LW_PHASE(task, bcast, step, .packed = packed, .bytes = bytes, .root_rank = root);
    return s ? lw_with_subgroups(task, &s->on, &s->phase) : NULL;
}
