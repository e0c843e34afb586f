/* Between a caller's buffers and the allgather's algorithms, which fill one packed vector. */
#ifndef LW_COLL_ALLGATHER_BUFFERS_H
#define LW_COLL_ALLGATHER_BUFFERS_H

#include "coll/allgather/allgather.h"

/* Where the blocks begin if they lie packed, in rank order, in the caller's buffer; or NULL. */
char *lw_packed_in_place(lw_task *task, const lw_layout *layout, const lw_blocks *blocks);

/* Unpack all blocks into the caller's buffer. `ranks` gives their order, or is NULL for rank order.
 */
void lw_place_blocks(lw_task *task, const lw_allgather_args *a, const char *packed,
                     const int ranks[]);

/* `blocks` are those of a->recv, and are not all empty. */
lw_phase *lw_allgather_flat(lw_task *task, const lw_allgather_args *a, const lw_blocks *blocks);

#endif
