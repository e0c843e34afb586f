/* Reaching any member, for the algorithms that talk to more than their neighbours. */
#ifndef LW_COLL_ALLGATHER_DIRECTORY_H
#define LW_COLL_ALLGATHER_DIRECTORY_H

#include "base/settings.h"
#include "coll/pattern/blocks.h"
#include "group/peers.h"

/* Let the task's current view use a list of its members, which must stay in place. */
void lw_use_directory(lw_task *task, const lw_peer members[]);

lw_phase *lw_gather_directory(lw_task *task, bool keeps, lw_phase *then);

/* Run a phase that calls lw_member(). First the members' addresses and channels are gathered,
 * unless the view has them or an earlier phase did that. */
static inline lw_phase *lw_with_directory(lw_task *task, lw_phase *phase)
{
    return lw_knows_all(task->view) ? phase : lw_gather_directory(task, false, phase);
}

/* The same in a call that is long enough to allocate, so that the group may keep the directory. */
static inline lw_phase *lw_with_kept_directory(lw_task *task, lw_phase *phase)
{
    return lw_knows_all(task->view) ? phase : lw_gather_directory(task, true, phase);
}

static inline lw_peer lw_member(const lw_task *task, int rank)
{
    return lw_peer_of(task->view, task->scratch.directories, rank);
}

/* The rank `offset` places away, for an offset in (-P, P). */
static inline int lw_rank_by(const lw_view *view, int offset)
{
    return lw_wrap((int64_t)view->rank + offset, view->size);
}

/* Whether data of this size for all members should be written once. */
static inline bool lw_prefers_multicast(const lw_view *view, size_t bytes)
{
    return view->shares_memory && view->size > 2 && bytes >= lw_limit(LW_MULTICAST_LEAST);
}

/* Whether blocks should go straight to their members where they could be relayed. Up to four
 * members, radix 4 would send the same messages. In a larger group it pays for long blocks, since
 * relayed runs that wrap load the links unevenly. */
static inline bool lw_prefers_direct(const lw_view *view, const lw_blocks *blocks)
{
    const size_t count = (size_t)blocks->count;
    return count <= 4 || (count <= lw_limit(LW_DIRECT_MEMBERS) &&
                          lw_load(view, blocks->total) >= count * lw_limit(LW_DIRECT_LONG));
}

#endif
