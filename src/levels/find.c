/* The members of a range or list make and free their handles independently, so they cannot know
 * what the others have kept. Such a group keeps only what it has found without a message.
 */
#include "levels/find.h"

#include "coll/allgather/directory.h"
#include "levels/search.h"

typedef struct {
    lw_phase phase;
    const lw_tiers *tiers;
} storing;

bool lw_has_levels_at_hand(const lw_task *task, lw_placement *placement)
{
    lw_group *group = task->group;
    if (group->born_with_levels)
        *placement = *lw_stored_placement(group->tiers);
    return group->born_with_levels || (lw_is_made_locally(group) &&
                                       lw_placement_of_subset(group, task->whole.size, placement));
}

/* A smaller group would not soon earn back the search. */
bool lw_always_uses_levels(const lw_task *task)
{
    enum { FEWEST_MEMBERS = 16 };
    const lw_group *group = task->group;
    lw_placement placement;
    const bool can_keep =
        !lw_is_made_locally(group) || lw_ranks_tell_nodes(&group->family->placement);
    return (can_keep && task->whole.size >= FEWEST_MEMBERS) ||
           lw_has_levels_at_hand(task, &placement);
}

static lw_next store_step(lw_task *task, void *state, int turn)
{
    (void)turn;
    task->group->tiers = lw_store_tiers(&task->error, ((storing *)state)->tiers);
    return LW_DONE;
}

static lw_phase *then_store(lw_task *task, lw_phase *finding, const lw_tiers *tiers)
{
    return lw_sequence(task, finding, LW_PHASE(task, storing, store_step, .tiers = tiers));
}

void lw_list_tiers(lw_task *task, lw_tiers *tiers)
{
    const lw_view *view = task->view;
    const lw_scratch mark = task->scratch;
    lw_resident *members = lw_alloc(task, (size_t)view->size * sizeof *members);
    void *scratch = lw_alloc(task, lw_bytes_to_list_hierarchy(view->size));
    if (!scratch)
        return;
    for (int rank = 0; rank < view->size; rank++)
        members[rank] = lw_resident_in(task->group->family, lw_member(task, rank));
    lw_tiers_by_list(view->endpoint->node, members, view->size, view->rank, scratch, tiers);
    lw_rewind(task, mark);
}

lw_phase *lw_find_tiers(lw_task *task, lw_tiers *tiers)
{
    lw_group *group = task->group;
    const lw_view *view = task->view;
    const lw_family *family = group->family;
    lw_hierarchy *nodes = &tiers->of[LW_NODES];
    if (group->tiers) {
        lw_load_tiers(group->tiers, tiers);
        return NULL;
    }
    if (lw_is_made_locally(group) && lw_placement_of_subset(group, view->size, &nodes->placement)) {
        lw_hierarchy_by_arithmetic(view, nodes);
        lw_phase *domains = lw_search_for_domains(task, tiers);
        return domains ? then_store(task, domains, tiers) : NULL;
    }
    if (lw_ranks_tell_nodes(&family->placement) && lw_index_is_full(view)) {
        lw_list_tiers(task, tiers);
        return then_store(task, NULL, tiers);
    }
    lw_phase *search = lw_search_for_tiers(task, family->node_id, lw_limit(LW_SPLIT_SMALL), tiers);
    return lw_is_made_locally(group) ? search : then_store(task, search, tiers);
}
