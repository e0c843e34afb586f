/* The reduce-scatter's algorithms, which long reductions and the split run as a phase. */
#ifndef LW_COLL_REDUCE_SCATTER_REDUCE_SCATTER_H
#define LW_COLL_REDUCE_SCATTER_REDUCE_SCATTER_H

#include "coll/pattern/layout.h"
#include "coll/pattern/window.h"
#include "sched/fold.h"

/* Block r of all members' `in`, folded, goes to rank r's `result`. */
typedef struct {
    lw_blocks blocks;
    const char *in;
    char *result; /* apart from `in`, or equal to it, or its block of `whole` */
    char *whole;  /* NULL, or a vector like `in`, perhaps `in` itself, that may be overwritten */
    const lw_fold *fold;
} lw_reduce_scatter_args;

/* The group has at least two members. */
typedef lw_phase *lw_reduce_scatter_algorithm(lw_task *task, const lw_reduce_scatter_args *args);

/* For commutative operations. */
lw_phase *lw_reduce_scatter_halving(lw_task *task, const lw_reduce_scatter_args *args,
                                    lw_radix radix);
lw_phase *lw_reduce_scatter_direct(lw_task *task, const lw_reduce_scatter_args *args);
lw_phase *lw_reduce_scatter_ring(lw_task *task, const lw_reduce_scatter_args *args);

/* For any operation. */
lw_phase *lw_reduce_scatter_butterfly(lw_task *task, const lw_reduce_scatter_args *args);
lw_phase *lw_reduce_scatter_best(lw_task *task, const lw_reduce_scatter_args *args);

/* A reduce-scatter between a caller's buffers. */
typedef struct {
    lw_layout send;
    lw_data recv;
    lw_fold fold;
    lw_algorithm algorithm;
    lw_reduce_scatter_algorithm *automatic; /* what LW_AUTO stands for */
} lw_reduce_scatter_call;

lw_phase *lw_reduce_scatter_buffers(lw_task *task, lw_reduce_scatter_call *call);

/* Halving along any line of members, within a block buffer: the reverse of lw_allgather_along(). */
lw_phase *lw_reduce_scatter_along(lw_task *task, const lw_block_buffer *buffer, lw_line line,
                                  const lw_fold *fold);

#endif
