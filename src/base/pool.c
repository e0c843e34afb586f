#include "base/pool.h"

#include <stdlib.h>

struct lw_pool lw_pool;

static size_t holders;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void empty(void)
{
    for (size_t steps = 0; steps <= LW_POOL_LARGEST / LW_POOL_STEP; steps++)
        while (lw_pool.lists[steps])
            free(lw_pool_pop(steps));
}

void *lw_pool_take_or_allocate(lw_error *error, size_t bytes)
{
    if (bytes > LW_POOL_LARGEST)
        return lw_malloc(error, bytes);
    lw_lock(&mutex);
    void *block = lw_pool_pop(lw_pool_steps(bytes));
    lw_unlock(&mutex);
    return block ? block : lw_malloc(error, lw_pool_steps(bytes) * LW_POOL_STEP);
}

void lw_pool_keep_or_free(void *block, size_t bytes)
{
    bool kept = false;
    if (bytes <= LW_POOL_LARGEST) {
        lw_lock(&mutex);
        kept = lw_pool_push(block, lw_pool_steps(bytes));
        /* A full pool starts again, which drops the sizes that the program has stopped using. */
        if (!kept && holders > 0)
            empty();
        lw_unlock(&mutex);
    }
    if (!kept)
        free(block);
}

void lw_pool_hold(void)
{
    lw_lock(&mutex);
    if (holders++ == 0)
        lw_pool.room = LW_POOL_MOST_KEPT;
    lw_unlock(&mutex);
}

void lw_pool_release(void)
{
    lw_lock(&mutex);
    if (--holders == 0) {
        empty();
        lw_pool.room = 0;
    }
    lw_unlock(&mutex);
}
