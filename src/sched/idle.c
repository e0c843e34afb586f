/* With a core of its own, a process should spin. Where processes share cores, the one that it waits
 * for may need its core. The time that a yield takes tells the two apart, whatever the cause of the
 * crowding, so each yield sets how long the next wait spins.
 */
#define _POSIX_C_SOURCE 200809L
#include "sched/idle.h"

#include "base/lock.h"

#include <sched.h>
#include <stdint.h>
#include <time.h>

enum {
    FEWEST_POLLS = 1,
    MOST_POLLS = 2048,
    MOST_POLLS_WITH_THREADS = 32, /* a thread that spins keeps the locks from the others */
    SWITCH_NANOSECONDS = 2000     /* a longer yield has let something else run */
};

atomic_uint lw_polls_before_yield = MOST_POLLS_WITH_THREADS;

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void lw_yield(void)
{
    const int64_t start = nanoseconds();
    sched_yield();
    const bool crowded = nanoseconds() - start > SWITCH_NANOSECONDS;

    const unsigned most = lw_threaded ? MOST_POLLS_WITH_THREADS : MOST_POLLS;
    unsigned polls = atomic_load_explicit(&lw_polls_before_yield, memory_order_relaxed);
    polls = crowded ? polls / 4 + FEWEST_POLLS : 2 * polls;
    atomic_store_explicit(&lw_polls_before_yield, polls < most ? polls : most,
                          memory_order_relaxed);
}
