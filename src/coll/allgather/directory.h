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

/* All members of a view, by rank. A task has at most three: its group's, its node's and its lane's.
 */
typedef struct lw_directory {
    const struct lw_directory *next;
    const lw_view *view;
    const lw_peer *members;
} lw_directory;

/* That of the task's current view, or NULL. */
static inline const lw_directory *lw_directory_of(const lw_task *task)
{
    const lw_directory *directory = task->scratch.directories;
    while (directory && directory->view != task->view)
        directory = directory->next;
    return directory;
}

/* Let the task's current view use a list of its members, which must stay in place. */
void lw_use_directory(lw_task *task, const lw_peer members[]);

lw_phase *lw_gather_directory(lw_task *task, lw_phase *then);

/* Run a phase that calls lw_member(). First the members' addresses and channels are gathered,
 * unless the view has them or an earlier phase did that. */
static inline lw_phase *lw_with_directory(lw_task *task, lw_phase *phase)
{
    return lw_knows_all(task->view) ? phase : lw_gather_directory(task, phase);
}

static inline lw_peer lw_member(const lw_task *task, int rank)
{
    const lw_view *view = task->view;
    if (lw_index_is_full(view)) {
        const int *channels = view->index->channels;
        return (lw_peer){lw_index_address(view->index, rank),
                         channels ? channels[rank] : view->self.channel};
    }
    if (!lw_knows_all(view))
        return lw_directory_of(task)->members[rank];
    const int ahead = lw_wrap((int64_t)rank - view->rank, view->size);
    if (ahead == 0)
        return view->self;
    return ahead <= 2 ? lw_neighbour(view, LW_RIGHT, ahead - 1)
                      : lw_neighbour(view, LW_LEFT, view->size - ahead - 1);
}

/* The rank `offset` places away, for an offset in (-P, P). */
static inline int lw_rank_by(const lw_view *view, int offset)
{
    return lw_wrap((int64_t)view->rank + offset, view->size);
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
