/* The allreduce's algorithms. The scans use lw_gathered() too. */
#ifndef LW_COLL_ALLREDUCE_ALLREDUCE_H
#define LW_COLL_ALLREDUCE_ALLREDUCE_H

#include "coll/pattern/reduction.h"

lw_reduce_algorithm lw_allreduce_recursive, lw_allreduce_scatter_allgather;

/* Whether lw_gathered() is the quickest way to an allreduce or scan of this many bytes. */
static inline bool lw_prefers_gathered(const lw_view *view, const lw_fold *fold, size_t bytes)
{
    /* Beyond this, a call to MPI_Reduce_local for each member costs more than the rounds saved. */
    enum { MOST_SLOW_FOLDS = 64 };
    const bool has_cheap_rounds = view->shares_memory && !lw_limit(LW_REPRODUCIBLE);
    const size_t most = lw_limit(LW_GATHERED_MOST) / (has_cheap_rounds ? 8 : 1);
    return view->size > 2 && lw_load(view, bytes) <= most / (size_t)view->size &&
           (fold->kernel || view->size <= MOST_SLOW_FOLDS);
}

/* Gather all members' vectors, and fold those of `count` members from the `from` end. */
lw_phase *lw_gathered(lw_task *task, const lw_reduce_args *vector, int count);

static inline lw_algorithm lw_choose_allreduce(const lw_view *view, const lw_fold *fold,
                                               size_t bytes)
{
    if (lw_prefers_gathered(view, fold, bytes))
        return LW_GATHERED;
    /* Two members send the same bytes either way, and save only half of the fold. */
    if (view->size <= 2)
        return fold->commutes && bytes / 16 >= lw_limit(LW_ALLREDUCE_LONG) ? LW_SCATTER_ALLGATHER
                                                                           : LW_RECURSIVE;
    return lw_load(view, bytes) < lw_limit(LW_ALLREDUCE_LONG) ? LW_RECURSIVE : LW_SCATTER_ALLGATHER;
}

static inline lw_phase *lw_allreduce_gathered(lw_task *task, const lw_reduce_args *vector)
{
    return lw_gathered(task, vector, task->view->size);
}

static inline lw_reduce_algorithm *lw_allreduce_algorithm_of(lw_algorithm algorithm)
{
    if (algorithm == LW_GATHERED)
        return lw_allreduce_gathered;
    return algorithm == LW_SCATTER_ALLGATHER ? lw_allreduce_scatter_allgather
                                             : lw_allreduce_recursive;
}

/* The best of them for the task's view. */
static inline lw_phase *lw_allreduce_flat(lw_task *task, const lw_reduce_args *vector)
{
    return lw_allreduce_algorithm_of(lw_choose_allreduce(task->view, vector->fold, vector->bytes))(
        task, vector);
}

#endif
