/* Broadcast in two levels: the root hands the vector to the lanes on its node, each lane broadcasts
 * its part, and each node puts the parts together. Between domains, a long vector is left to the
 * multicast, which writes it half as often.
 *
 * Cost: a bcast among N nodes, in which each node receives the vector once, and one on each node.
 */
#include "coll/bcast/bcast.h"
#include "coll/allgather/allgather.h"
#include "coll/allgather/directory.h"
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

/* Complete a vector whose blocks the members have, without writing to the root's. */
static lw_phase *allgather_around_root(lw_task *task, const lw_blocks *blocks, char *packed,
                                       int root)
{
    const lw_block_buffer whole = lw_whole_buffer(blocks, packed);
    const int rank = task->view->rank;
    if (lw_prefers_direct(task->view, blocks))
        return lw_allgather_direct(task, blocks, lw_block_at(&whole, rank), packed, root);
    return lw_allgather_along(task, &whole, (lw_line){rank, 0, LW_RADIX_4},
                              lw_block_at(&whole, rank), root);
}

/* The lanes load a link evenly only if their blocks go straight, and are not relayed. */
static lw_phase *bcast_in_lane(lw_task *task, char *part, size_t bytes, int root)
{
    const lw_view *lane = task->view;
    const lw_parts nodes = {lw_even_blocks(lane->size, bytes, 1), 0};
    if (lane->other_lanes == 0 || lane->size == 2 || !lw_prefers_direct(lane, &nodes.blocks))
        return lw_bcast_flat(task, part, bytes, root, LW_AUTO);
    const lw_parts on_root = lw_all_on(root, bytes);
    lw_phase *scatter =
        lw_redistribute(task, &on_root, part, &nodes, part + lw_part_of(&nodes, lane->rank).start);
    return lw_sequence(task, scatter, allgather_around_root(task, &nodes.blocks, part, root));
}

static lw_phase *share_on_roots_node(lw_task *task, const bcast *s)
{
    if (s->lanes.blocks.count == 1 || s->lanes.blocks.count < task->view->size ||
        task->view->shares_memory)
        return lw_bcast_on_node(task, s->packed, s->bytes, s->root.local);
    return allgather_around_root(task, &s->lanes.blocks, s->packed, s->root.local);
}

enum { FIND_ROOT, SCATTER_ON_ROOTS_NODE, BCAST_IN_LANES, SHARE_ON_NODE };

static lw_next step(lw_task *task, void *state, int stage)
{
    bcast *s = state;
    const lw_subgroups *on = &s->on;
    if (stage == FIND_ROOT) {
        if (!lw_has_two_levels(on) || !lw_can_afford_position(on, s->root_rank, s->bytes) ||
            lw_choose_bcast(task->view, s->bytes) == LW_MULTICAST)
            return lw_run(s, lw_bcast_flat(task, s->packed, s->bytes, s->root_rank, LW_AUTO),
                          LW_DONE);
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
        lw_in_lane(task, &s->on, s->lanes.blocks.count);
        return lw_run(s, bcast_in_lane(task, s->packed + part.start, part.bytes, s->root.node),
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
    return s ? lw_with_subgroups(task, &s->on, bytes, &s->phase) : NULL;
}
