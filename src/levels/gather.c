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

static lw_phase *prepare(lw_task *task, gather *s)
{
    const lw_subgroups *on = &s->on;
    const lw_gather_args *a = s->a;
    const bool is_root = task->view->rank == a->root;
    s->root = lw_position_of(&on->placement, a->root);
    s->lane = lw_lane_for(on, s->root);
    const bool collects = on->own.local == s->lane;
    if (collects)
        s->node_blocks = lw_alloc(task, (size_t)on->node.size * s->block);
    if (is_root && a->all.type.dense && on->placement.order == LW_BLOCKED && !a->in_place)
        s->arranged = a->all.buf;
    else if (is_root || (collects && on->own.node == s->root.node))
        s->arranged = lw_alloc(task, (size_t)task->view->size * s->block);
    return is_root && s->arranged != a->all.buf ? lw_arrange(task, on, false, &s->order) : NULL;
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
    return lw_gather_or_scatter_flat(task, &s->stage, LW_AUTO);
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
    return lw_redistribute(task, s->a->gathers ? &lane : &root, s->arranged,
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

/* In the order of a gather. */
enum { PREPARE, ON_EACH_NODE, IN_ONE_LANE, BETWEEN_LANE_AND_ROOT, COPY_ON_ROOT, STAGES };

static lw_next step(lw_task *task, void *state, int turn)
{
    gather *s = state;
    const lw_subgroups *on = &s->on;
    const lw_next then = turn + 1 < STAGES ? LW_MORE : LW_DONE;
    switch (s->a->gathers || turn == PREPARE ? turn : STAGES - turn) {
    case PREPARE:
        if (!lw_is_regular(&on->placement))
            return lw_run(s, lw_gather_or_scatter_flat(task, s->a, LW_AUTO), LW_DONE);
        return lw_run(s, prepare(task, s), then);
    case ON_EACH_NODE:
        return lw_run(s, on_node(lw_on_node(task, on), s), then);
    case IN_ONE_LANE:
        return on->own.local == s->lane ? lw_run(s, in_lane(lw_in_lane(task, &s->on, 1), s), then)
                                        : then;
    case BETWEEN_LANE_AND_ROOT:
        return on->own.node == s->root.node
                   ? lw_run(s, between_lane_and_root(lw_on_node(task, on), s), then)
                   : then;
    case COPY_ON_ROOT:
    default:
        copy_on_root(task, s);
        return then;
    }
}

lw_phase *lw_gather_or_scatter_by_levels(lw_task *task, const lw_gather_args *a)
{
    gather *s = LW_PHASE(task, gather, step, .a = a, .block = lw_bytes(&a->own));
    return s ? lw_with_nodes(task, &s->on, &s->phase) : NULL;
}
