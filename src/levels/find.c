/* The members of a range or list make and free their handles independently, so they cannot know
 * what the others have kept. Such a group keeps only what it has found without a message.
 */
#include "levels/find.h"

#include "coll/allgather/directory.h"

typedef struct {
    lw_phase phase;
    lw_hierarchy *hierarchy;
} storing;

bool lw_has_levels(const lw_task *task, bool reduces)
{
    lw_group *group = task->group;
    lw_placement placement;
    if (lw_is_made_locally(group))
        return lw_placement_of_subset(group, task->whole.size, &placement);
    return reduces ? group->born_with_levels : group->hierarchy != NULL;
}

static lw_next store_step(lw_task *task, void *state, int turn)
{
    (void)turn;
    task->group->hierarchy = lw_store_hierarchy(&task->error, ((storing *)state)->hierarchy);
    return LW_DONE;
}

/* For a group with a full index, in a family whose addresses tell their nodes. */
static void list_members(lw_task *task, lw_hierarchy *hierarchy)
{
    const lw_view *view = task->view;
    const lw_scratch mark = task->scratch;
    lw_resident *members = lw_alloc(task, (size_t)view->size * sizeof *members);
    void *scratch = lw_alloc(task, lw_bytes_to_list_hierarchy(view->size));
    if (!scratch)
        return;
    for (int rank = 0; rank < view->size; rank++)
        members[rank] = lw_resident_in(task->group->family, lw_member(task, rank));
    lw_hierarchy_by_list(members, view->size, view->rank, scratch, hierarchy);
    lw_rewind(task, mark);
}

lw_phase *lw_find_hierarchy(lw_task *task, lw_hierarchy *hierarchy)
{
    lw_group *group = task->group;
    const lw_family *family = group->family;
    if (group->hierarchy) {
        lw_load_hierarchy(group->hierarchy, hierarchy);
        return NULL;
    }
    if (lw_hierarchy_from_birth(group, task->view, hierarchy))
        return NULL;
    lw_phase *store = LW_PHASE(task, storing, store_step, .hierarchy = hierarchy);
    if (lw_is_regular(&family->placement) && lw_index_is_full(task->view)) {
        list_members(task, hierarchy);
        return store;
    }
    lw_phase *search =
        lw_search_for_hierarchy(task, family->node_id, lw_limit(LW_SPLIT_SMALL), hierarchy);
    return lw_is_made_locally(group) ? search : lw_sequence(task, search, store);
}
