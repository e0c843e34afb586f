/* The broadcast's algorithms, on packed data. */
#ifndef LW_COLL_BCAST_BCAST_H
#define LW_COLL_BCAST_BCAST_H

#include "coll/pattern/tree.h"

lw_phase *lw_bcast_tree(lw_task *task, void *packed, size_t bytes, int root, lw_tree_shape shape);
lw_phase *lw_bcast_scatter_allgather(lw_task *task, void *packed, size_t bytes, int root);

#endif
