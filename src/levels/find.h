/* When a call uses a group's levels, and how it gets them.
 *
 * | Group                                                     | Gets its levels             |
 * |-----------------------------------------------------------|-----------------------------|
 * | a root; a split that saw all records; a dup of these      | as it is made               |
 * | a range whose placement follows from arithmetic           | in each call, for nothing   |
 * | any other, unless it is small                             | in its first call           |
 * | a small one                                               | in its first long call      |
 * | a range or list in a family with an irregular placement   | in each long call           |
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

/* Among few members, a short call would add more rounds than it saves between domains. */
static inline bool lw_domains_pay(const lw_view *on_node, size_t bytes)
{
    enum { FEW_MEMBERS = 8 };
    return on_node->size > FEW_MEMBERS || lw_pays_to_search(bytes);
}

/* Whether a call's group can have two levels at all. A forced algorithm runs flat. */
static inline bool lw_may_use_levels(const lw_task *task, lw_algorithm algorithm)
{
    return task->group && task->group->may_have_levels && algorithm == LW_AUTO &&
           lw_limit(LW_LEVELS) != LW_ALWAYS_FLAT;
}

/* These ask about the call's group, which may have levels, and do not depend on earlier calls. The
 * first says whether it has them with no search, and then gives its placement on the nodes. The
 * second says whether every call uses them. */
bool lw_has_levels_at_hand(const lw_task *task, lw_placement *placement);
bool lw_always_uses_levels(const lw_task *task);

/* Whether a call of this size should try its two-level form. The route of a reduction decides its
 * bits, so that must not depend on the calls that came before. Any other call must ask only when
 * its task has begun, because an earlier task may be about to find the levels. */
static inline bool lw_tries_levels(const lw_task *task, lw_algorithm algorithm, size_t bytes,
                                   bool reduces)
{
    if (!lw_may_use_levels(task, algorithm) || (reduces && lw_limit(LW_REPRODUCIBLE)))
        return false;
    if (task->group->shares_memory)
        return lw_domains_pay(&task->whole, bytes);
    return lw_pays_to_search(bytes) || lw_always_uses_levels(task) ||
           (!reduces && task->group->tiers && !lw_is_made_locally(task->group));
}

/* The same for a call that does not reduce, and gains nothing from domains. */
static inline bool lw_tries_nodes(const lw_task *task, lw_algorithm algorithm, size_t bytes)
{
    return lw_tries_levels(task, algorithm, bytes, false) && !task->group->shares_memory;
}

/* Fill in the tiers of the call's group, with messages if it must. */
lw_phase *lw_find_tiers(lw_task *task, lw_tiers *tiers);

/* Work them out for a view that has a full index or a directory, in a family whose addresses tell
 * their nodes. */
void lw_list_tiers(lw_task *task, lw_tiers *tiers);

#endif
