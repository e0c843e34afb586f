/* With a core of its own, a process should spin, since even an idle yield can take as long as ten
 * messages. Where processes share cores, the one that it waits for may need its core. The kernel's
 * count of context switches tells the two apart, whatever the cause of the crowding.
 */
#define _POSIX_C_SOURCE 200809L
#include "base/idle.h"

#include "base/lock.h"

#include <sched.h>
#include <sys/resource.h>

enum {
    POLLS_WHEN_CROWDED = 2,
    POLLS_WITH_THREADS = 64, /* a thread that spins keeps the locks from the others */
    POLLS_ALONE = 1024,
    YIELDS_IN_A_SAMPLE = 8
};

atomic_uint lw_polls_before_yield = POLLS_WHEN_CROWDED;

void lw_yield(void)
{
    static atomic_uint yields;
    static atomic_long switches;
    sched_yield();
    struct rusage usage;
    if (++yields % YIELDS_IN_A_SAMPLE != 0 || getrusage(RUSAGE_SELF, &usage) != 0)
        return;
    const long recent = usage.ru_nivcsw - atomic_exchange(&switches, usage.ru_nivcsw);
    const unsigned polls = lw_threaded ? POLLS_WITH_THREADS : POLLS_ALONE;
    lw_polls_before_yield = recent >= YIELDS_IN_A_SAMPLE / 2 ? POLLS_WHEN_CROWDED : polls;
}
