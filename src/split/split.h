/* The splits of a group that has its far neighbours. */
#ifndef LW_SPLIT_SPLIT_H
#define LW_SPLIT_SPLIT_H

#include "call/call.h"
#include "split/survey.h"

/* The algorithm for a group, if those of up to `small` members gather all records. */
static inline lw_algorithm lw_choose_split(const lw_view *view, size_t small)
{
    return (size_t)view->size <= small ? LW_ONE_ALLGATHER : LW_MAILBOX;
}

/* The same, unless an algorithm is forced. */
static inline lw_algorithm lw_tuned_split(const lw_view *view, size_t small)
{
    const lw_algorithm forced = lw_wanted(LW_SPLIT, LW_AUTO);
    return forced != LW_AUTO ? forced : lw_choose_split(view, small);
}

/* Find the caller's place, with all scales, in the group of its colour or string; size 0 if it
 * has none. Both structs stay in place until the phase ends. */
lw_phase *lw_split(lw_task *task, const lw_split_input *input, lw_place *place);

/* Number the distinct strings in order. A member without one is not counted, and gets no id. */
lw_phase *lw_rank_strings(lw_task *task, const char *string, int *groups, int *id);

/* The arguments and results of a two-level split. The operation runs on level 1. */
typedef struct {
    int bins;
    int bin;         /* negative to opt out */
    lw_view leaders; /* of size 0 where there is no level 2 */
    lw_peer self[2]; /* in the new levels */
    lw_place place[2];
    lw_context *context; /* unless NULL, each local group gets its leader's */
} lw_two_levels;

/* Fill in the places of `levels`, which has its `self`. leaders is NULL except on rank 0. Returns
 * whether the operation succeeded, though a bad bin is an error all the same. */
bool lw_run_2level(lw_call *local, const lw_call *leaders, int bins, int bin,
                   lw_two_levels *levels);

#endif
