/* Giving a new group its context.
 *
 * Members usually work a context out from the parent's, and from how many children that has had. A
 * root has no parent, and a range or list keeps no such count. In those two cases rank 0 makes a
 * context and spreads it.
 */
#ifndef LW_COMM_NAMING_H
#define LW_COMM_NAMING_H

#include "call/call.h"

/* Collective over the call's view, as a task of its own. */
bool lw_agree_on_context(lw_call *call, lw_context *context);

/* Run a constructor's phase. If the task's group is a range or list, agree on a context meanwhile.
 */
lw_phase *lw_with_context(lw_task *task, lw_phase *phase, lw_context *context);

/* For a constructor whose messages have all succeeded: count it, and give its groups' context. In a
 * range or list, `context` has that already. */
void lw_settle_context(lw_group *parent, lw_context *context);

/* The context that lw_settle_context() will give next, if the group is no range or list. */
static inline lw_context lw_next_context(const lw_group *parent)
{
    return lw_child_context(parent->context, parent->children + 1);
}

#endif
