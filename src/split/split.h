/* The splits of a group that has its far neighbours. */
#ifndef LW_SPLIT_SPLIT_H
#define LW_SPLIT_SPLIT_H

#include "call/call.h"
#include "split/survey.h"

/* Whether a survey of this group should cover it whole. */
bool lw_small_split(const lw_view *view);

/* Find the caller's place, with all levels, in the group of its colour or string; size 0 if it
 * has none. Both structs stay in place until the phase ends. */
lw_phase *lw_split(lw_op *op, const lw_split_input *input, lw_place *place);

/* Number the distinct strings in order. A member without one is not counted, and gets no id. */
lw_phase *lw_rank_strings(lw_op *op, const char *string, int *groups, int *id);

/* The arguments and results of a two-level split. The operation runs on level 1. */
typedef struct {
    int bins;
    int bin;         /* negative to opt out */
    lw_view leaders; /* of size 0 where there is no level 2 */
    lw_peer self[2]; /* in the new levels */
    lw_place place[2];
} lw_two_levels;

/* Fill in the places of `levels`, which has its `self`. leaders is NULL except on rank 0. Returns
 * whether the operation succeeded, though a bad bin is an error all the same. */
bool lw_run_2level(lw_call *local, const lw_call *leaders, int bins, int bin,
                   lw_two_levels *levels);

#endif
