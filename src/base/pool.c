#include "base/pool.h"

#include "base/settings.h"

#include <stdlib.h>
#include <string.h>

struct lw_pool lw_pool;

static size_t holders;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void empty(void)
{
    for (size_t steps = 0; steps <= LW_POOL_LARGEST / LW_POOL_STEP; steps++)
        while (lw_pool.lists[steps])
            free(lw_pool_pop(steps));
}

/* The system takes the pages of a large block back, and a new one then costs a fault for each. So
 * the latest are kept too, the oldest first. Each serves only its own size, which calls repeat. */
enum { MOST_LARGE_BLOCKS = 64 };

static struct {
    void *block;
    size_t bytes;
} large[MOST_LARGE_BLOCKS];
static size_t large_count, large_bytes;

static void *remove_large(size_t i)
{
    void *block = large[i].block;
    large_bytes -= large[i].bytes;
    memmove(&large[i], &large[i + 1], (--large_count - i) * sizeof *large);
    return block;
}

static void *pop_large(size_t bytes)
{
    for (size_t i = large_count; i > 0; i--)
        if (large[i - 1].bytes == bytes)
            return remove_large(i - 1);
    return NULL;
}

static bool push_large(void *block, size_t bytes)
{
    if (holders == 0 || bytes > lw_limit(LW_SCRATCH))
        return false;
    while (large_count == MOST_LARGE_BLOCKS || large_bytes + bytes > lw_limit(LW_SCRATCH))
        free(remove_large(0));
    large[large_count].block = block;
    large[large_count++].bytes = bytes;
    large_bytes += bytes;
    return true;
}

void *lw_pool_take_or_allocate(lw_error *error, size_t bytes)
{
    const bool is_large = bytes > LW_POOL_LARGEST;
    lw_lock(&mutex);
    void *block = is_large ? pop_large(bytes) : lw_pool_pop(lw_pool_steps(bytes));
    lw_unlock(&mutex);
    return block ? block : lw_malloc(error, is_large ? bytes : lw_pool_steps(bytes) * LW_POOL_STEP);
}

void lw_pool_keep_or_free(void *block, size_t bytes)
{
    const bool is_large = bytes > LW_POOL_LARGEST;
    lw_lock(&mutex);
    const bool kept =
        is_large ? push_large(block, bytes) : lw_pool_push(block, lw_pool_steps(bytes));
    /* A full pool starts again, which drops the sizes that the program has stopped using. */
    if (!kept && !is_large && holders > 0)
        empty();
    lw_unlock(&mutex);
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
        while (large_count > 0)
            free(remove_large(0));
        lw_pool.room = 0;
    }
    lw_unlock(&mutex);
}
