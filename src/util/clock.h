/* Time, for waits that give up. */
#ifndef LW_UTIL_CLOCK_H
#define LW_UTIL_CLOCK_H

#include <stdbool.h>

/* A clock that never goes back, and a sleep of less than a second. */
double lw_seconds(void);
void lw_pause(double seconds);

/* Whether `limit` seconds have passed since the first such question. *since is 0 before that. */
bool lw_has_lasted(double *since, double limit);

#endif
