/* The members' blocks in the order in which a two-level collective moves them.
 *
 *     nodes {0, 2, 4} and {1, 3, 5}:   by node  | 0 2 4 | 1 3 5 |     by lane  | 0 1 | 2 3 | 4 5 |
 *
 * Either way the blocks fall into *runs*. Only even nodes can be arranged by lane.
 */
#ifndef LW_LEVELS_ARRANGEMENT_H
#define LW_LEVELS_ARRANGEMENT_H

#include "coll/pattern/blocks.h"
#include "levels/subgroups.h"

typedef struct {
    bool by_lane;
    bool in_rank_order;
    int runs;
    int *first_of_run; /* `runs` + 1 places in `ranks` */
    int *ranks;        /* of the blocks, in order */
} lw_arrangement;

/* Whether lw_arrange() is free, or else worth its messages in a call of this size. */
static inline bool lw_can_afford_arrangement(const lw_subgroups *subgroups, size_t bytes)
{
    return lw_is_regular(&subgroups->placement) || lw_pays_to_search(bytes);
}

/* Whether a vector of blocks should use all lanes. */
static inline bool lw_prefers_all_lanes(const lw_subgroups *subgroups, size_t bytes)
{
    return lw_is_even(&subgroups->placement) && bytes >= lw_limit(LW_LANES_LONG);
}

/* Fill in an arrangement. Unless the placement is regular, that takes a short allgather. */
lw_phase *lw_arrange(lw_task *task, const lw_subgroups *subgroups, bool by_lane,
                     lw_arrangement *arrangement);

/* A vector of `blocks` as one member sees it when it is arranged. */
typedef struct {
    lw_blocks runs;    /* a block for each run */
    lw_blocks own_run; /* the blocks of the caller's run */
    size_t own_run_start;
} lw_runs;

lw_runs lw_runs_of(lw_task *task, const lw_subgroups *subgroups, const lw_arrangement *arrangement,
                   const lw_blocks *blocks);

/* Copy a vector of `blocks` from rank order into the arranged order, or back. */
void lw_copy_to_arranged(const lw_arrangement *arrangement, const lw_blocks *blocks, char *arranged,
                         const char *ranked);
void lw_copy_from_arranged(const lw_arrangement *arrangement, const lw_blocks *blocks, char *ranked,
                           const char *arranged);

#endif
