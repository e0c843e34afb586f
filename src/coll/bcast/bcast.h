/* The broadcast's algorithms, on packed data. */
#ifndef LW_COLL_BCAST_BCAST_H
#define LW_COLL_BCAST_BCAST_H

#include "coll/allgather/directory.h"
#include "coll/pattern/tree.h"

lw_phase *lw_bcast_tree(lw_task *task, void *packed, size_t bytes, int root, lw_tree_shape shape);
lw_phase *lw_bcast_scatter_allgather(lw_task *task, void *packed, size_t bytes, int root);
lw_phase *lw_bcast_multicast(lw_task *task, void *packed, size_t bytes, int root);

/* A member that has only one message in a tree needs no packed copy of its data, which must stay in
 * place. Any other member gets NULL. */
lw_phase *lw_bcast_at_end_of_tree(lw_task *task, const lw_data *data, int root,
                                  lw_tree_shape shape);

static inline lw_algorithm lw_choose_bcast(const lw_view *view, size_t bytes)
{
    const size_t load = lw_load(view, bytes);
    if (load <= lw_limit(LW_BCAST_SHORT))
        return LW_RADIX4;
    if (lw_prefers_multicast(view, bytes))
        return LW_MULTICAST;
    return view->size <= 4 || load < lw_limit(LW_BCAST_LONG) ? LW_BINOMIAL : LW_SCATTER_ALLGATHER;
}

/* The algorithm may be LW_AUTO. */
static inline lw_phase *lw_bcast_flat(lw_task *task, void *packed, size_t bytes, int root,
                                      lw_algorithm algorithm)
{
    if (algorithm == LW_AUTO)
        algorithm = lw_choose_bcast(task->view, bytes);
    if (algorithm == LW_MULTICAST)
        return lw_bcast_multicast(task, packed, bytes, root);
    return algorithm == LW_SCATTER_ALLGATHER
               ? lw_bcast_scatter_allgather(task, packed, bytes, root)
               : lw_bcast_tree(task, packed, bytes, root, lw_shape_of(algorithm));
}

#endif
