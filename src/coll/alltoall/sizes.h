/* LWGRP_CHECK for the calls in which each pair of members has a size of its own. */
#ifndef LW_COLL_ALLTOALL_SIZES_H
#define LW_COLL_ALLTOALL_SIZES_H

#include "coll/pattern/layout.h"

/* What a member sends or receives: a layout, or else just `bytes` with the member `only`. */
typedef struct {
    const lw_layout *layout;
    int only;
    size_t bytes;
} lw_block_sizes;

/* Fail on every member unless each is sent just what it expects. */
lw_phase *lw_compare_sizes(lw_task *task, lw_block_sizes sends, lw_block_sizes expects);

#endif
