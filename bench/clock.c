#include "clock.h"

#include "support.h"

#if SIMULATED

#include <time.h>

/* A barrier lets its members go at different times, and costs as much to simulate as the call under
 * test. All share one simulated clock, so each sleeps to the next whole second instead. That holds
 * them together as long as nothing in between takes half a second.
 */
double start_together(void)
{
    const double now = MPI_Wtime();
    const long long next_second = (long long)(now + 1.5), giga = 1000000000;
    const long long nanoseconds = (long long)(((double)next_second - now) * (double)giga + 0.5);
    const struct timespec pause = {nanoseconds / giga, nanoseconds % giga};
    nanosleep(&pause, NULL);
    return MPI_Wtime();
}

#else

/* Members reach the first barrier at times that depend on the call before, and that skews their
 * leaving it. They reach the second together.
 */
double start_together(void)
{
    MPI_Barrier(job);
    MPI_Barrier(job);
    return MPI_Wtime();
}

#endif
