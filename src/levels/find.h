/* When a call uses a group's levels, and how it gets them.
 *
 * Some groups have their levels from the start: a root, a small split, a range whose placement
 * follows from arithmetic, and a dup of any of these. Any other group finds them in its first long
 * call.
 */
#ifndef LW_LEVELS_FIND_H
#define LW_LEVELS_FIND_H

#include "base/settings.h"
#include "sched/task.h"

/* Whether a call is long enough to pay for a few short rounds that find something out. */
static inline bool lw_pays_to_search(size_t bytes)
{
    return bytes >= lw_limit(LW_LEVELS_LONG) || lw_limit(LW_LEVELS) == LW_ALWAYS_TWO_LEVELS;
}

/* Whether a call's group can have two levels at all. A forced algorithm runs flat. */
static inline bool lw_may_use_levels(const lw_task *task, lw_algorithm algorithm)
{
    return task->group && task->group->may_have_levels && algorithm == LW_AUTO &&
           lw_limit(LW_LEVELS) != LW_ALWAYS_FLAT;
}

/* Whether the call's group has its levels at hand, so that even a short call can use them. The
 * route of a reduction decides its bits, so that must not depend on the calls that came before. */
bool lw_has_levels(const lw_task *task, bool reduces);

/* Whether a call of this size should try its two-level form. Unless it reduces, it must ask only
 * when its task has begun, because an earlier task may be about to find the levels. */
static inline bool lw_tries_levels(const lw_task *task, lw_algorithm algorithm, size_t bytes,
                                   bool reduces)
{
    return lw_may_use_levels(task, algorithm) &&
           (lw_pays_to_search(bytes) || lw_has_levels(task, reduces));
}

/* Fill in the hierarchy of the call's group, with messages if it must. */
lw_phase *lw_find_hierarchy(lw_task *task, lw_hierarchy *hierarchy);

/* Find it by messages, from the caller's node. Up to `small` members, that is one allgather. */
lw_phase *lw_search_for_hierarchy(lw_task *task, int node_id, size_t small,
                                  lw_hierarchy *hierarchy);

#endif
