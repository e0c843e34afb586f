#include "levels/subgroups.h"

#include "coll/bcast/bcast.h"
#include "levels/views.h"

typedef struct {
    lw_phase phase;
    lw_subgroups *subgroups;
    lw_tier deepest;
    size_t bytes;
    lw_phase *then;
} opening;

static void make_views(const lw_view *whole, lw_tier tier, lw_hierarchy *hierarchy,
                       lw_subgroups *on)
{
    on->own = hierarchy->own;
    on->node = lw_view_of_subgroup(whole, hierarchy, LW_ON_NODE, &on->indexes[LW_ON_NODE]);
    on->lane = lw_view_of_subgroup(whole, hierarchy, LW_IN_LANE, &on->indexes[LW_IN_LANE]);
    on->node.subgroup = tier == LW_NODES ? LW_NODE : LW_DOMAIN;
    on->lane.subgroup = tier == LW_NODES ? LW_LANE : LW_LANE_OF_DOMAINS;
}

/* A stage on the node has only the domains left. So has a group that is all on one node. */
static lw_tier choose_tier(lw_task *task, const opening *s)
{
    if (task->view != &task->whole)
        return LW_DOMAINS;
    if (task->tiers->of[LW_NODES].placement.nodes > 1)
        return LW_NODES;
    task->whole.shares_memory = task->whole.endpoint->node;
    return lw_domains_pay(task->view, s->bytes) ? s->deepest : LW_NODES;
}

static lw_next step(lw_task *task, void *state, int turn)
{
    opening *s = state;
    if (turn == 0 && task->view == &task->whole) {
        task->tiers = lw_alloc(task, sizeof *task->tiers);
        return lw_run(s, task->tiers ? lw_find_tiers(task, task->tiers) : NULL, LW_MORE);
    }
    const lw_tier tier = choose_tier(task, s);
    lw_hierarchy *hierarchy = &task->tiers->of[tier];
    s->subgroups->placement = hierarchy->placement;
    if (lw_divides(hierarchy))
        make_views(task->view, tier, hierarchy, s->subgroups);
    return lw_run(s, s->then, LW_DONE);
}

lw_phase *lw_with_subgroups(lw_task *task, lw_subgroups *subgroups, size_t bytes, lw_phase *then)
{
    return LW_PHASE(task, opening, step, .subgroups = subgroups, .deepest = LW_DOMAINS,
                    .bytes = bytes, .then = then);
}

lw_phase *lw_with_nodes(lw_task *task, lw_subgroups *subgroups, lw_phase *then)
{
    return LW_PHASE(task, opening, step, .subgroups = subgroups, .deepest = LW_NODES, .then = then);
}

lw_phase *lw_find_position(lw_task *task, const lw_subgroups *subgroups, int rank,
                           lw_position *position)
{
    if (lw_is_regular(&subgroups->placement)) {
        *position = lw_position_of(&subgroups->placement, rank);
        return NULL;
    }
    *position = rank == 0 ? (lw_position){0, 0} : subgroups->own;
    return rank == 0 ? NULL : lw_bcast_tree(task, position, sizeof *position, rank, LW_WIDE_TREE);
}
