#include "levels/subgroups.h"

#include "coll/allgather/directory.h"
#include "coll/bcast/bcast.h"

typedef struct {
    lw_phase phase;
    lw_subgroups *subgroups;
    lw_hierarchy *hierarchy;
    size_t bytes;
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

/* Long calls send straight to many members of a subgroup. So the first of them gathers a list of
 * those, and the group keeps it. The bound keeps its memory in O(log P). */
enum { MOST_KEPT_MEMBERS = 64 };

static lw_peer **kept_members(const lw_task *task, lw_subgroup which)
{
    const lw_group *group = task->group;
    const bool keeps = !lw_is_made_locally(group) && !lw_knows_all(task->view) &&
                       task->view->size <= MOST_KEPT_MEMBERS;
    return keeps ? lw_kept_members(group->hierarchy, which) : NULL;
}

typedef struct {
    lw_phase phase;
    lw_peer **kept;
} keeping;

static lw_next keeping_step(lw_task *task, void *state, int turn)
{
    lw_peer **kept = ((keeping *)state)->kept;
    const size_t bytes = (size_t)task->view->size * sizeof **kept;
    (void)turn;
    *kept = lw_malloc(&task->error, bytes);
    if (*kept)
        memcpy(*kept, lw_directory_of(task->view, task->scratch.directories)->members, bytes);
    return LW_DONE;
}

static lw_phase *list_members(lw_task *task, lw_subgroup which, size_t bytes)
{
    lw_peer **kept = kept_members(task, which);
    if (kept && *kept)
        lw_use_directory(task, *kept);
    else if (kept && bytes >= lw_limit(LW_LEVELS_LONG))
        return lw_gather_directory(task, LW_PHASE(task, keeping, keeping_step, .kept = kept));
    return NULL;
}

enum { FIND_HIERARCHY, LIST_SUBGROUPS, RUN_COLLECTIVE };

static lw_next step(lw_task *task, void *state, int stage)
{
    opening *s = state;
    lw_subgroups *on = s->subgroups;
    if (stage == FIND_HIERARCHY)
        return lw_run(s, lw_find_hierarchy(task, s->hierarchy), LW_MORE);
    on->placement = s->hierarchy->placement;
    if (stage == RUN_COLLECTIVE || !lw_has_two_levels(on))
        return lw_run(s, s->then, LW_DONE);
    make_views(task->view, s->hierarchy, on);
    lw_phase *on_node = list_members(lw_on_node(task, on), LW_ON_NODE, s->bytes);
    lw_phase *in_lane = list_members(lw_in_lane(task, on, 1), LW_IN_LANE, s->bytes);
    return lw_run(s, lw_sequence(task, on_node, in_lane), LW_MORE);
}

lw_phase *lw_with_subgroups(lw_task *task, lw_subgroups *subgroups, size_t bytes, lw_phase *then)
{
    return LW_PHASE(task, opening, step, .subgroups = subgroups,
                    .hierarchy = lw_alloc(task, sizeof(lw_hierarchy)), .bytes = bytes,
                    .then = then);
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
