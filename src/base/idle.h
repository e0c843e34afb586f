/* When a waiting process gives up its core. */
#ifndef LW_BASE_IDLE_H
#define LW_BASE_IDLE_H

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_uint lw_polls_before_yield;

/* How many polls in a row may find nothing before a wait yields. It is a power of two. */
static inline unsigned lw_patience(void)
{
    return atomic_load_explicit(&lw_polls_before_yield, memory_order_relaxed);
}

void lw_yield(void);

/* Count a poll that has found nothing, and yield if that is due. */
static inline void lw_count_idle_poll(unsigned *in_a_row)
{
    if ((++*in_a_row & (lw_patience() - 1)) == 0)
        lw_yield();
}

#endif
