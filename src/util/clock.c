#define _POSIX_C_SOURCE 200809L
#include "util/clock.h"

#include <time.h>

double lw_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void lw_pause(double seconds)
{
    const struct timespec pause = {.tv_nsec = (long)(1e9 * seconds)};
    nanosleep(&pause, NULL);
}

bool lw_has_lasted(double *since, double limit)
{
    const double now = lw_seconds();
    if (*since == 0)
        *since = now;
    return now - *since > limit;
}
