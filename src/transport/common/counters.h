/* The totals of lwgrp_counter(). Each is counted where the bytes move. */
#ifndef LW_TRANSPORT_COMMON_COUNTERS_H
#define LW_TRANSPORT_COMMON_COUNTERS_H

#include "base/lock.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    /* The transport's lock guards these. */
    uint64_t written, records;
    uint64_t read[2]; /* from the caller's own domain, and from the others */
    /* A direct send takes no lock. */
    _Atomic uint64_t mpi_messages, mpi_bytes;
} lw_counter_set;

extern lw_counter_set lw_counters;

static inline void lw_add_to_counter(_Atomic uint64_t *counter, uint64_t amount)
{
    if (lw_threaded)
        atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
    else
        atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + amount,
                              memory_order_relaxed);
}

static inline void lw_count_mpi_send(size_t bytes)
{
    lw_add_to_counter(&lw_counters.mpi_messages, 1);
    lw_add_to_counter(&lw_counters.mpi_bytes, bytes);
}

#endif
