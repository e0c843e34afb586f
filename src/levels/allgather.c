/* Allgather in two levels.
 *
 * Long, on even nodes: each lane gathers its own members' blocks, and each node exchanges what its
 * lanes have. Otherwise: each leader gathers its node's blocks, the leaders exchange them, and each
 * broadcasts all on its node. Either way each block enters a node once.
 *
 * Cost: an allgather among N nodes, and one on each node or a gather and a bcast. The vector is
 * copied once, unless it travels in rank order.
 */
#include "coll/allgather/allgather.h"
#include "levels/arrangement.h"
#include "levels/collectives.h"
#include "levels/lanes.h"

typedef struct {
    lw_phase phase;
    lw_blocks blocks;
    const void *mine;
    char *all; /* NULL if the blocks do not lie packed, in rank order, in the end */
    const lw_allgather_args *a; /* which then says where they go */
    char *arranged;
    lw_arrangement order;
    lw_runs runs;
    lw_subgroups on;
} allgather;

static lw_phase *gather_own_run(lw_task *task, allgather *s)
{
    const lw_subgroups *on = &s->on;
    s->runs = lw_runs_of(task, on, &s->order, &s->blocks);
    s->arranged = s->all && s->order.in_rank_order ? s->all : lw_alloc(task, s->blocks.total);
    if (lw_failed(task))
        return NULL;
    const lw_blocks *blocks = &s->runs.own_run;
    char *run = s->arranged + s->runs.own_run_start;
    char *own = run + lw_block_start(blocks, s->order.by_lane ? on->own.node : on->own.local);
    if (!s->all)
        lw_pack(task, own, &s->a->mine);
    else
        lw_copy_bytes(own, s->mine, lw_one_block(&s->blocks, task->view->rank).bytes);
    if (s->order.by_lane)
        return lw_allgather_best(lw_in_lane(task, &s->on, s->order.runs), blocks, own, run);

    const lw_block_buffer buffer = lw_whole_buffer(blocks, run);
    lw_on_node(task, on);
    return lw_tree_gather(task, lw_plan_tree(task, 0, LW_WIDE_TREE, false), &buffer);
}

static lw_phase *flat(lw_task *task, const allgather *s)
{
    return s->all ? lw_allgather_best(task, &s->blocks, s->mine, s->all)
                  : lw_allgather_flat(task, s->a, &s->blocks);
}

enum { ARRANGE, GATHER_IN_LANE_OR_ON_NODE, EXCHANGE_AMONG_LEADERS, SHARE_ON_NODE, RESTORE_ORDER };

static lw_next step(lw_task *task, void *state, int stage)
{
    allgather *s = state;
    const lw_subgroups *on = &s->on;
    const size_t bytes = s->blocks.total;
    const lw_parts lanes = s->order.by_lane ? (lw_parts){s->runs.runs, 0} : lw_all_on(0, bytes);
    switch (stage) {
    case ARRANGE:
        if (!lw_has_two_levels(on) || !lw_can_afford_arrangement(on, bytes))
            return lw_run(s, flat(task, s), LW_DONE);
        return lw_run(s, lw_arrange(task, on, lw_prefers_all_lanes(on, bytes), &s->order), LW_MORE);
    case GATHER_IN_LANE_OR_ON_NODE:
        return lw_run(s, gather_own_run(task, s), LW_MORE);
    case EXCHANGE_AMONG_LEADERS:
        if (s->order.by_lane || on->own.local > 0)
            return LW_MORE;
        return lw_run(s,
                      lw_allgather_best(lw_in_lane(task, &s->on, 1), &s->runs.runs,
                                        s->arranged + s->runs.own_run_start, s->arranged),
                      LW_MORE);
    case SHARE_ON_NODE:
        return lw_run(s, lw_share_from_lanes(lw_on_node(task, on), &lanes, s->arranged), LW_MORE);
    case RESTORE_ORDER:
    default:
        if (!s->all)
            lw_place_blocks(task, s->a, s->arranged, s->order.ranks);
        else if (!s->order.in_rank_order)
            lw_copy_from_arranged(&s->order, &s->blocks, s->all, s->arranged);
        return LW_DONE;
    }
}

lw_phase *lw_allgather_by_levels(lw_task *task, const lw_blocks *blocks, const void *mine,
                                 void *all)
{
    allgather *s = LW_PHASE(task, allgather, step, .blocks = *blocks, .mine = mine, .all = all);
    return s ? lw_with_subgroups(task, &s->on, blocks->total, &s->phase) : NULL;
}

lw_phase *lw_allgather_buffers_by_levels(lw_task *task, const lw_allgather_args *a,
                                         const lw_blocks *blocks)
{
    char *all = lw_packed_in_place(task, &a->recv, blocks);
    if (all)
        return lw_allgather_by_levels(task, blocks, lw_packed_copy(task, &a->mine), all);
    allgather *s = LW_PHASE(task, allgather, step, .blocks = *blocks, .a = a);
    return s ? lw_with_subgroups(task, &s->on, blocks->total, &s->phase) : NULL;
}
