/* Gather or scatter of short blocks in two levels, where the placement is regular.
 *
 * In a gather, one member of each node collects its node's blocks. Those members are all in the
 * root's lane, if it has one, and gather along it. A scatter runs the same stages backwards.
 *
 * Cost: a gather on each node, and one among N nodes.
 */
#include "levels/arrangement.h"
#include "levels/collectives.h"
#include "levels/lanes.h"

typedef struct {
    lw_phase phase;
    const lw_gather_args *a;
    size_t block;
    lw_position root;
    int lane;
    char *node_blocks; /* on the members of that lane */
    char *arranged;    /* all blocks by node: on the root, and on its node's member of the lane */
    lw_arrangement order;
    lw_gather_args stage;
    lw_subgroups on;
} gather;

static lw_next prepare(lw_task *task, gather *s)
{
    const lw_subgroups *on = &s->on;
    const lw_gather_args *a = s->a;
    const bool is_root = task->view->rank == a->root;
    if (!lw_is_regular(&on->placement))
        return lw_run(s, lw_gather_or_scatter_flat(task, a, LW_AUTO), LW_DONE);
    s->root = lw_position_of(&on->placement, a->root);
    s->lane = lw_lane_for(on, s->root);
    const bool collects = on->own.local == s->lane;
    if (collects)
        s->node_blocks = lw_alloc(task, (size_t)on->node.size * s->block);
    if (is_root && a->all.type.dense && on->placement.order == LW_BLOCKED && !a->in_place)
        s->arranged = a->all.buf;
    else if (is_root || (collects && on->own.node == s->root.node))
        s->arranged = lw_alloc(task, (size_t)task->view->size * s->block);
    const bool needs_order = is_root && s->arranged != a->all.buf;
    return lw_run(s, needs_order ? lw_arrange(task, on, false, &s->order) : NULL, LW_MORE);
}

static lw_phase *on_node(lw_task *task, gather *s)
{
    const lw_gather_args *a = s->a;
    s->stage = (lw_gather_args){.gathers = a->gathers,
                                .root = s->lane,
                                .all = lw_packed_layout(s->node_blocks, s->block),
                                .own = a->own};
    /* In place, the root of a scatter must not write its block. */
    if (a->in_place && !a->gathers)
        s->stage.own = lw_packed(lw_alloc(task, s->block), s->block);
    return lw_gather_or_scatter_flat(lw_on_node(task, &s->on), &s->stage, LW_AUTO);
}

/* The arranged blocks, with one block for each node. */
static lw_layout by_node(lw_task *task, const gather *s)
{
    const lw_placement *placement = &s->on.placement;
    MPI_Count *counts = lw_alloc(task, (size_t)placement->nodes * sizeof *counts);
    MPI_Aint *displs = lw_alloc(task, (size_t)placement->nodes * sizeof *displs);
    for (int node = 0; displs && node < placement->nodes; node++) {
        counts[node] = lw_members_on(placement, task->whole.size, node) * (MPI_Count)s->block;
        displs[node] = node > 0 ? displs[node - 1] + (MPI_Aint)counts[node - 1] : 0;
    }
    lw_layout layout = lw_packed_layout(s->arranged, 0);
    layout.varied = true;
    layout.arrays = lw_wide(counts, displs);
    return layout;
}

/* Only on even nodes does every member know the sizes, which a tree needs. */
static lw_phase *in_lane(lw_task *task, gather *s)
{
    const lw_placement *placement = &s->on.placement;
    const size_t bytes = (size_t)s->on.node.size * s->block;
    if (s->on.own.local != s->lane)
        return NULL;
    lw_in_lane(task, &s->on, 1);
    s->stage = (lw_gather_args){.gathers = s->a->gathers,
                                .root = s->root.node,
                                .all = lw_packed_layout(s->arranged, bytes),
                                .own = lw_packed(s->node_blocks, bytes)};
    if (lw_is_even(placement))
        return lw_gather_or_scatter_flat(task, &s->stage, LW_AUTO);
    if (s->arranged)
        s->stage.all = by_node(task, s);
    return lw_gather_or_scatter_direct(task, &s->stage);
}

static lw_phase *between_lane_and_root(lw_task *task, const gather *s)
{
    const size_t bytes = (size_t)task->whole.size * s->block;
    const lw_parts lane = lw_all_on(s->lane, bytes);
    const lw_parts root = lw_all_on(s->root.local, bytes);
    if (s->on.own.node != s->root.node)
        return NULL;
    return lw_redistribute(lw_on_node(task, &s->on), s->a->gathers ? &lane : &root, s->arranged,
                           s->a->gathers ? &root : &lane, s->arranged);
}

static void copy_on_root(lw_task *task, const gather *s)
{
    const lw_gather_args *a = s->a;
    for (int place = 0; s->order.ranks && place < task->view->size; place++) {
        const lw_data block = lw_block_of(&task->error, &a->all, s->order.ranks[place]);
        char *packed = s->arranged + (size_t)place * s->block;
        if (a->gathers)
            lw_unpack(task, &block, packed);
        else
            lw_pack(task, packed, &block);
    }
}

static lw_next gather_step(lw_task *task, void *state, int stage)
{
    enum { PREPARE, ON_EACH_NODE, IN_ONE_LANE, TO_THE_ROOT };
    gather *s = state;
    switch (stage) {
    case PREPARE:
        return prepare(task, s);
    case ON_EACH_NODE:
        return lw_run(s, on_node(task, s), LW_MORE);
    case IN_ONE_LANE:
        return lw_run(s, in_lane(task, s), LW_MORE);
    case TO_THE_ROOT:
        return lw_run(s, between_lane_and_root(task, s), LW_MORE);
    default:
        copy_on_root(task, s);
        return LW_DONE;
    }
}

static lw_next scatter_step(lw_task *task, void *state, int stage)
{
    enum { PREPARE, FROM_THE_ROOT, IN_ONE_LANE };
    gather *s = state;
    switch (stage) {
    case PREPARE:
        return prepare(task, s);
    case FROM_THE_ROOT:
        copy_on_root(task, s);
        return lw_run(s, between_lane_and_root(task, s), LW_MORE);
    case IN_ONE_LANE:
        return lw_run(s, in_lane(task, s), LW_MORE);
    default:
        return lw_run(s, on_node(task, s), LW_DONE);
    }
}

lw_phase *lw_gather_or_scatter_by_levels(lw_task *task, const lw_gather_args *a)
{
    gather *s = LW_PHASE(task, gather, a->gathers ? gather_step : scatter_step, .a = a,
                         .block = lw_bytes(&a->own));
    return s ? lw_with_nodes(task, &s->on, &s->phase) : NULL;
}
