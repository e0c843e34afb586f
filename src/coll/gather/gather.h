/* The algorithms of gather and of its mirror image, scatter. */
#ifndef LW_COLL_GATHER_GATHER_H
#define LW_COLL_GATHER_GATHER_H

#include "coll/pattern/layout.h"
#include "coll/pattern/tree.h"

typedef struct {
    bool gathers; /* a gather */
    int root;
    lw_layout all; /* on the root only */
    lw_data own;   /* in place, the root's block of `all` */
    bool in_place;
    lw_algorithm algorithm;
    bool takes_less;     /* a receiver may have room to spare, as in gatherv and scatterv */
    const bool *relayed; /* on the root, NULL or by rank: whether a block has gone another way */
} lw_gather_args;

/* For blocks of one size, which is not 0. */
lw_phase *lw_gather_or_scatter_tree(lw_task *task, const lw_gather_args *a, lw_tree_shape shape);

lw_phase *lw_gather_or_scatter_direct(lw_task *task, const lw_gather_args *a);

static inline lw_algorithm lw_choose_gather(int size, size_t block, bool gathers)
{
    return size <= 5 || block >= lw_limit(gathers ? LW_GATHER_LONG : LW_SCATTER_LONG) ? LW_DIRECT
                                                                                      : LW_RADIX4;
}

/* For blocks of one size, which is not 0. The algorithm may be LW_AUTO. */
static inline lw_phase *lw_gather_or_scatter_flat(lw_task *task, const lw_gather_args *a,
                                                  lw_algorithm algorithm)
{
    if (algorithm == LW_AUTO)
        algorithm = lw_choose_gather(task->view->size, lw_bytes(&a->own), a->gathers);
    return algorithm == LW_DIRECT ? lw_gather_or_scatter_direct(task, a)
                                  : lw_gather_or_scatter_tree(task, a, lw_shape_of(algorithm));
}

#endif
