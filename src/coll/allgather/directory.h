/* Reaching any member, for the algorithms that talk to more than their neighbours. */
#ifndef LW_COLL_ALLGATHER_DIRECTORY_H
#define LW_COLL_ALLGATHER_DIRECTORY_H

#include "base/settings.h"
#include "coll/pattern/blocks.h"

/* Whether a view's index has every member's address and channel. */
static inline bool lw_index_is_full(const lw_view *view)
{
    return view->index && view->index->stride != 0 &&
           (!view->channels[LW_LEFT] || view->index->channels);
}

/* Whether a member can reach all others as it is. In a ring of five, all are neighbours. */
static inline bool lw_knows_all(const lw_view *view)
{
    return view->size <= 5 || lw_index_is_full(view);
}

lw_phase *lw_gather_directory(lw_op *op, lw_phase *then);

/* Run a phase that calls lw_member(). First the members' addresses and channels are gathered,
 * unless the view has them or an earlier phase did that. */
static inline lw_phase *lw_with_directory(lw_op *op, lw_phase *phase)
{
    return lw_knows_all(op->view) ? phase : lw_gather_directory(op, phase);
}

lw_peer lw_member(const lw_op *op, int rank);

/* The rank `offset` places away, for an offset in (-P, P). */
static inline int lw_rank_by(const lw_view *view, int offset)
{
    return lw_wrap((int64_t)view->rank + offset, view->size);
}

/* Whether blocks are long enough, and few enough, to go straight to their members where they could
 * be relayed. That spares the links the uneven load of relayed runs that wrap. */
static inline bool lw_prefers_direct(const lw_blocks *blocks)
{
    const size_t count = (size_t)blocks->count;
    return count > 4 && count <= lw_limit(LW_DIRECT_MEMBERS) &&
           blocks->total >= count * lw_limit(LW_DIRECT_LONG);
}

#endif
