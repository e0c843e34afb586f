/* Rank 0 runs under Callgrind, which counts only inside counted() and starts a new profile after
 * each end_of_count(). Rank 1 runs at full speed and starts first, so rank 0 hardly ever waits. */
#include "counting.h"

#include <stdio.h>
#include <unistd.h>

#include "timing.h"

enum { WARM_UP = 20, CALLS = 200 };

/* The barrier keeps the compiler from turning a call into a jump, and from dropping an empty one.
 */
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")

__attribute__((noinline)) void counted(Side *s, const Work *work)
{
    work->run(s);
    KEEP_FRAME();
}

__attribute__((noinline)) void end_of_count(void)
{
    KEEP_FRAME();
}

void count_case(Side *s, const Work *work, int count)
{
    begin_case(s, work, count);
    for (int call = 0; call < WARM_UP + CALLS; call++) {
        if (s->rank == 0)
            usleep(100);
        if (call < WARM_UP)
            work->run(s);
        else
            counted(s, work);
    }
    end_of_count();
    end_case(s);
    if (s->rank == 0)
        printf("%s,%zu,%d\n", work->name, (size_t)count * sizeof(double), CALLS);
}
