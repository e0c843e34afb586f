/* The allgather's algorithms, which many other collectives run as a phase. */
#ifndef LW_COLL_ALLGATHER_ALLGATHER_H
#define LW_COLL_ALLGATHER_ALLGATHER_H

#include "coll/pattern/blocks.h"
#include "coll/pattern/layout.h"
#include "coll/pattern/window.h"

enum { LW_NO_HOLDER = -1 };

/* Fill a block buffer with the blocks of a line of members. The caller's own is at `mine`, which
 * may be its place in the block buffer. `holder` is the rank of a member that has all blocks
 * already. */
lw_phase *lw_allgather_along(lw_task *task, const lw_block_buffer *buffer, lw_line line,
                             const void *mine, int holder);

/* Fill `all` with the blocks of all members, in rank order. `mine` may be its place there. */
typedef lw_phase *lw_allgather_algorithm(lw_task *task, const lw_blocks *blocks, const void *mine,
                                         void *all);
lw_phase *lw_allgather_brucks(lw_task *task, const lw_blocks *blocks, const void *mine, void *all,
                              lw_radix radix);
lw_phase *lw_allgather_direct(lw_task *task, const lw_blocks *blocks, const void *mine, void *all,
                              int holder);
lw_allgather_algorithm lw_allgather_multicast, lw_allgather_best;

lw_algorithm lw_choose_allgather(const lw_view *view, const lw_blocks *blocks);
lw_phase *lw_allgather_by(lw_task *task, lw_algorithm algorithm, const lw_blocks *blocks,
                          const void *mine, void *all);

/* A caller's buffers. */
typedef struct {
    lw_data mine;
    lw_layout recv;
    lw_algorithm algorithm;
    bool in_place;
} lw_allgather_args;

/* The direct algorithm, between those buffers themselves. They must stay in place. */
lw_phase *lw_allgather_direct_in_layouts(lw_task *task, const lw_blocks *blocks,
                                         const lw_allgather_args *layouts);

/* An allgather on a chain, which may be bare, with the caller's block of `bytes` in place. */
lw_phase *lw_allgather_chain(lw_task *task, void *all, size_t bytes);

#endif
