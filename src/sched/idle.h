/* When a waiting process gives up its core. */
#ifndef LW_SCHED_IDLE_H
#define LW_SCHED_IDLE_H

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_uint lw_polls_before_yield;

/* Whether a wait should yield after this many polls in a row that found nothing. */
static inline bool lw_should_yield(unsigned idle_polls)
{
    return idle_polls >= atomic_load_explicit(&lw_polls_before_yield, memory_order_relaxed);
}

void lw_yield(void);

#endif
