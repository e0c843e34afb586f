/* The reduce's algorithms. */
#ifndef LW_COLL_REDUCE_REDUCE_H
#define LW_COLL_REDUCE_REDUCE_H

#include "coll/pattern/reduction.h"

lw_reduce_algorithm lw_reduce_binomial, lw_reduce_wide, lw_reduce_scatter_gather;

static inline lw_algorithm lw_choose_reduce(const lw_view *view, size_t bytes)
{
    const size_t load = lw_load(view, bytes);
    if (load <= lw_limit(LW_REDUCE_SHORT))
        return LW_RADIX4;
    return view->size <= 2 || load < lw_limit(LW_REDUCE_LONG) ? LW_BINOMIAL : LW_SCATTER_GATHER;
}

static inline lw_reduce_algorithm *lw_reduce_algorithm_of(lw_algorithm algorithm)
{
    if (algorithm == LW_RADIX4)
        return lw_reduce_wide;
    return algorithm == LW_SCATTER_GATHER ? lw_reduce_scatter_gather : lw_reduce_binomial;
}

/* The best of them for the task's view. */
static inline lw_phase *lw_reduce_flat(lw_task *task, const lw_reduce_args *vector)
{
    return lw_reduce_algorithm_of(lw_choose_reduce(task->view, vector->bytes))(task, vector);
}

#endif
