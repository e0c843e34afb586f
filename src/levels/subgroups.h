/* The subgroups on which the stages of a two-level collective run.
 *
 * Such a collective is a phase whose state has an lw_subgroups. It begins with lw_with_subgroups().
 * Its first stage asks lw_has_two_levels(), and runs the flat algorithm if the answer is no.
 *
 * The same collective serves both tiers. Where it runs on the members of one node, read "domain"
 * for "node". A stage on a node runs it again in that way if lw_stage_has_levels() says so.
 */
#ifndef LW_LEVELS_SUBGROUPS_H
#define LW_LEVELS_SUBGROUPS_H

#include "levels/find.h"

typedef struct {
    lw_placement placement;
    lw_position own;
    lw_view node;
    lw_view lane; /* of size 0 on a member that is in none */
    lw_index indexes[2];
    lw_scratch mark; /* where the scratch memory of the stages begins */
} lw_subgroups;

/* Fill in `subgroups` for the task's view, and then run a collective of that many bytes. */
lw_phase *lw_with_subgroups(lw_task *task, lw_subgroups *subgroups, size_t bytes, lw_phase *then);

/* The same for a collective on the call's group that gains nothing from domains. */
lw_phase *lw_with_nodes(lw_task *task, lw_subgroups *subgroups, lw_phase *then);

/* Whether a stage of this size on the task's view should itself run in two levels. */
static inline bool lw_stage_has_levels(const lw_task *task, size_t bytes)
{
    return task->view->subgroup == LW_NODE && lw_divides(&task->tiers->of[LW_DOMAINS]) &&
           lw_domains_pay(task->view, bytes);
}

/* Make the rest of this step's phases run on the caller's node, or in its lane. */
static inline lw_task *lw_on_node(lw_task *task, const lw_subgroups *subgroups)
{
    return lw_on_view(task, &subgroups->node);
}

/* `lanes` is how many of them work at once. */
static inline lw_task *lw_in_lane(lw_task *task, lw_subgroups *subgroups, int lanes)
{
    subgroups->lane.other_lanes = lanes - 1;
    return lw_on_view(task, &subgroups->lane);
}

static inline bool lw_has_two_levels(const lw_subgroups *subgroups)
{
    return subgroups->placement.order != LW_ONE_LEVEL;
}

/* The same for a fold. Only consecutive members can fold early if the order matters. */
static inline bool lw_folds_in_two_levels(const lw_subgroups *subgroups, bool commutes)
{
    return commutes ? lw_has_two_levels(subgroups) : lw_is_consecutive(&subgroups->placement);
}

/* Whether lw_find_position() is free, or else worth its messages in a call of this size. */
static inline bool lw_can_afford_position(const lw_subgroups *subgroups, int rank, size_t bytes)
{
    return rank == 0 || lw_is_regular(&subgroups->placement) || lw_pays_to_search(bytes);
}

/* Tell all members the position of one. Unless arithmetic gives it, that is a short bcast. */
lw_phase *lw_find_position(lw_task *task, const lw_subgroups *subgroups, int rank,
                           lw_position *position);

/* Call this when the buffers that pass from stage to stage have been allocated. */
static inline void lw_mark_scratch(const lw_task *task, lw_subgroups *subgroups)
{
    subgroups->mark = task->scratch;
}

/* Free the scratch memory of earlier stages, if a vector of this size makes that matter. A short
 * call keeps it, and with it the directories. */
static inline void lw_free_earlier_stages(lw_task *task, const lw_subgroups *subgroups,
                                          size_t bytes)
{
    if (bytes > lw_limit(LW_SLAB) / 8)
        lw_rewind(task, subgroups->mark);
}

#endif
