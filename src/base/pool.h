/* Heap blocks that are kept for the next call, so that a steady loop allocates nothing. */
#ifndef LW_BASE_POOL_H
#define LW_BASE_POOL_H

#include "base/error.h"
#include "base/lock.h"

enum { LW_POOL_STEP = 256, LW_POOL_LARGEST = 32 << 10, LW_POOL_MOST_KEPT = 4 << 20 };

typedef struct lw_free_block {
    struct lw_free_block *next;
} lw_free_block;

extern struct lw_pool {
    size_t room; /* how many more bytes it may keep; 0 while it has no holder */
    lw_free_block *lists[LW_POOL_LARGEST / LW_POOL_STEP + 1]; /* by size, in steps */
} lw_pool;

static inline size_t lw_pool_steps(size_t bytes)
{
    return (bytes + LW_POOL_STEP - 1) / LW_POOL_STEP;
}

static inline void *lw_pool_pop(size_t steps)
{
    lw_free_block *block = lw_pool.lists[steps];
    if (block) {
        lw_pool.lists[steps] = block->next;
        lw_pool.room += steps * LW_POOL_STEP;
    }
    return block;
}

static inline bool lw_pool_push(lw_free_block *block, size_t steps)
{
    if (lw_pool.room < steps * LW_POOL_STEP)
        return false;
    block->next = lw_pool.lists[steps];
    lw_pool.lists[steps] = block;
    lw_pool.room -= steps * LW_POOL_STEP;
    return true;
}

void *lw_pool_take_or_allocate(lw_error *error, size_t bytes);
void lw_pool_keep_or_free(void *block, size_t bytes);

/* As lw_malloc(), for any size but 0. */
static inline void *lw_pool_take(lw_error *error, size_t bytes)
{
    void *block =
        !lw_threaded && bytes <= LW_POOL_LARGEST ? lw_pool_pop(lw_pool_steps(bytes)) : NULL;
    return block ? block : lw_pool_take_or_allocate(error, bytes);
}

/* Give a block back, with the size that it was taken for. */
static inline void lw_pool_give(void *block, size_t bytes)
{
    if (lw_threaded || bytes > LW_POOL_LARGEST || !lw_pool_push(block, lw_pool_steps(bytes)))
        lw_pool_keep_or_free(block, bytes);
}

/* The pool keeps blocks only while it has a holder, so nothing is left after the last family. */
void lw_pool_hold(void);
void lw_pool_release(void);

#endif
