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
    return view->size > 2 && bytes <= lw_limit(LW_GATHERED_MOST) / (size_t)view->size &&
           (fold->kernel || view->size <= MOST_SLOW_FOLDS);
}

/* Gather all members' vectors, and fold those of `count` members from the `from` end. */
lw_phase *lw_gathered(lw_task *task, const lw_reduce_args *vector, int count);

#endif
