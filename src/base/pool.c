#include "base/pool.h"

#include "base/lock.h"

#include <stdlib.h>

enum { STEP = 256, LARGEST = 32 << 10, MOST_KEPT = 4 << 20 };

typedef struct free_block {
    struct free_block *next;
} free_block;

static free_block *lists[LARGEST / STEP + 1]; /* by size, in steps */
static size_t kept_bytes;
static size_t holders;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static size_t steps_in(size_t bytes)
{
    return (bytes + STEP - 1) / STEP;
}

static void empty(void)
{
    for (size_t steps = 0; kept_bytes > 0; steps++) {
        while (lists[steps]) {
            free_block *block = lists[steps];
            lists[steps] = block->next;
            kept_bytes -= steps * STEP;
            free(block);
        }
    }
}

void *lw_pool_take(lw_error *error, size_t bytes)
{
    if (bytes > LARGEST)
        return lw_malloc(error, bytes);
    const size_t steps = steps_in(bytes);
    lw_lock(&mutex);
    free_block *block = lists[steps];
    if (block) {
        lists[steps] = block->next;
        kept_bytes -= steps * STEP;
    }
    lw_unlock(&mutex);
    return block ? block : lw_malloc(error, steps * STEP);
}

void lw_pool_give(void *block, size_t bytes)
{
    if (bytes > LARGEST) {
        free(block);
        return;
    }
    const size_t steps = steps_in(bytes);
    lw_lock(&mutex);
    ((free_block *)block)->next = lists[steps];
    lists[steps] = block;
    kept_bytes += steps * STEP;
    /* Starting again also drops the sizes that the program has stopped using. */
    if (holders == 0 || kept_bytes > MOST_KEPT)
        empty();
    lw_unlock(&mutex);
}

void lw_pool_hold(void)
{
    lw_lock(&mutex);
    holders++;
    lw_unlock(&mutex);
}

void lw_pool_release(void)
{
    lw_lock(&mutex);
    if (--holders == 0)
        empty();
    lw_unlock(&mutex);
}
