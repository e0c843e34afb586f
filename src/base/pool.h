/* Small heap blocks that are kept for the next call, so that a steady loop allocates nothing. */
#ifndef LW_BASE_POOL_H
#define LW_BASE_POOL_H

#include "base/error.h"

/* As lw_malloc(), for any size. */
void *lw_pool_take(lw_error *error, size_t bytes);

/* Give a block back, with the size that it was taken for. */
void lw_pool_give(void *block, size_t bytes);

/* The pool keeps blocks only while it has a holder, so nothing is left after the last family. */
void lw_pool_hold(void);
void lw_pool_release(void);

#endif
