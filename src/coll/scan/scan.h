/* The algorithms of scan, exscan and double exscan, besides lw_gathered(). */
#ifndef LW_COLL_SCAN_SCAN_H
#define LW_COLL_SCAN_SCAN_H

#include "coll/allreduce/allreduce.h"

lw_reduce_algorithm lw_scan_recursive, lw_scan_linear;

/* For inclusive scans from the left only. */
lw_reduce_algorithm lw_scan_tree;

/* The bytes of a segment in the quickest pipeline. */
size_t lw_scan_segment(int size, size_t bytes);

static inline lw_algorithm lw_choose_scan(const lw_view *view, const lw_fold *fold, size_t bytes)
{
    if (lw_prefers_gathered(view, fold, bytes))
        return LW_GATHERED;
    if (view->size <= 2 || bytes == 0)
        return LW_RECURSIVE;
    const double latency = (double)lw_limit(LW_LATENCY);
    const size_t load = lw_load(view, bytes);
    const double segment = (double)lw_scan_segment(view->size, load);
    const double pipeline = (view->size - 2 + (double)load / segment) * (latency + segment);
    return pipeline < lw_scales(view->size) * (latency + (double)load) ? LW_LINEAR : LW_RECURSIVE;
}

static inline lw_phase *lw_scan_gathered(lw_task *task, const lw_reduce_args *vector)
{
    return lw_gathered(task, vector, lw_beyond(task->view, vector->from) + vector->inclusive);
}

static inline lw_reduce_algorithm *lw_scan_algorithm_of(lw_algorithm algorithm)
{
    switch (algorithm) {
    case LW_GATHERED:
        return lw_scan_gathered;
    case LW_LINEAR:
        return lw_scan_linear;
    case LW_TREE:
        return lw_scan_tree;
    default:
        return lw_scan_recursive;
    }
}

/* The best of them for the task's view. */
static inline lw_phase *lw_scan_flat(lw_task *task, const lw_reduce_args *vector)
{
    return lw_scan_algorithm_of(lw_choose_scan(task->view, vector->fold, vector->bytes))(task,
                                                                                         vector);
}

#endif
