/* The collectives in two levels. Each runs on the call's whole group or on its node, and takes the
 * flat algorithm if the group's placement turns out not to suit it. */
#ifndef LW_LEVELS_COLLECTIVES_H
#define LW_LEVELS_COLLECTIVES_H

#include "coll/allgather/allgather.h"
#include "coll/allgather/buffers.h"
#include "coll/gather/gather.h"
#include "coll/pattern/reduction.h"
#include "coll/reduce_scatter/reduce_scatter.h"
#include "levels/find.h"

lw_phase *lw_barrier_by_levels(lw_task *task);
lw_phase *lw_bcast_by_levels(lw_task *task, void *packed, size_t bytes, int root);
lw_reduce_algorithm lw_reduce_by_levels, lw_allreduce_by_levels, lw_scan_by_levels;
lw_reduce_algorithm lw_double_exscan_by_levels; /* takes an array of both vectors */
lw_reduce_scatter_algorithm lw_reduce_scatter_by_levels;
lw_allgather_algorithm lw_allgather_by_levels;
lw_phase *lw_allgather_buffers_by_levels(lw_task *task, const lw_allgather_args *a,
                                         const lw_blocks *blocks);

/* The rest run on the whole group only. These two are for blocks of one size, which is not 0. */
lw_phase *lw_gather_or_scatter_by_levels(lw_task *task, const lw_gather_args *a);
lw_phase *lw_alltoall_by_levels(lw_task *task, const lw_layout *send, const lw_layout *recv);

/* For gatherv and scatterv. */
lw_phase *lw_gather_or_scatter_through_leaders(lw_task *task, const lw_gather_args *a);

#endif
