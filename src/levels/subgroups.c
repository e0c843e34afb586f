#include "levels/subgroups.h"

#include "coll/allgather/directory.h"
#include "coll/bcast/bcast.h"

typedef struct {
    lw_phase phase;
    lw_subgroups *subgroups;
    lw_hierarchy *hierarchy;
    lw_phase *then;
} opening;

/* In a regular placement, a node's ranks are equally far apart, and so are most lanes'. Such a
 * subgroup is a range of the group, and needs no directory. */
static void index_subgroup(const lw_view *whole, lw_subgroups *subgroups, lw_view *view,
                           lw_index *index, lw_position first, lw_position second)
{
    const int rank = lw_rank_of(&subgroups->placement, first);
    const int stride = view->size > 1 ? lw_rank_of(&subgroups->placement, second) - rank : 1;
    *index = (lw_index){.table = whole->index->table,
                        .first = whole->index->first + rank * whole->index->stride,
                        .stride = stride * whole->index->stride};
    view->index = index;
}

static void make_views(const lw_view *whole, lw_hierarchy *hierarchy, lw_subgroups *subgroups)
{
    const lw_placement *placement = &hierarchy->placement;
    const lw_position own = subgroups->own = hierarchy->own;
    subgroups->node = lw_view_of(&hierarchy->places[LW_ON_NODE], whole, whole->self);
    subgroups->lane = lw_view_of(&hierarchy->places[LW_IN_LANE], whole, whole->self);
    if (!lw_is_regular(placement) || !lw_index_is_full(whole) || whole->channels[LW_LEFT])
        return;
    index_subgroup(whole, subgroups, &subgroups->node, &subgroups->indexes[LW_ON_NODE],
                   (lw_position){own.node, 0}, (lw_position){own.node, 1});
    if (subgroups->lane.size > 0 && placement->missing == 0)
        index_subgroup(whole, subgroups, &subgroups->lane, &subgroups->indexes[LW_IN_LANE],
                       (lw_position){0, own.local}, (lw_position){1, own.local});
}

static lw_next step(lw_task *task, void *state, int turn)
{
    opening *s = state;
    lw_phase *search = turn == 0 ? lw_find_hierarchy(task, s->hierarchy) : NULL;
    if (search || lw_failed(task))
        return lw_run(s, search, LW_MORE);
    s->subgroups->placement = s->hierarchy->placement;
    if (lw_has_two_levels(s->subgroups))
        make_views(task->view, s->hierarchy, s->subgroups);
    return lw_run(s, s->then, LW_DONE);
}

lw_phase *lw_with_subgroups(lw_task *task, lw_subgroups *subgroups, lw_phase *then)
{
    return LW_PHASE(task, opening, step, .subgroups = subgroups,
                    .hierarchy = lw_alloc(task, sizeof(lw_hierarchy)), .then = then);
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
