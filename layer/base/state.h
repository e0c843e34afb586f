/* What all parts of the layer need to know about the process and the calling thread. */
#ifndef LAYER_BASE_STATE_H
#define LAYER_BASE_STATE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* True from MPI_Init to the end of MPI_Finalize, unless the job runs with the layer off. */
extern bool layer_is_on;

/* Whether threads may call MPI at once, as those of a session may before MPI_Init. Otherwise the
 * layer takes no locks. */
extern atomic_bool layer_is_threaded;

/* Whether any process of the job runs at MPI_THREAD_MULTIPLE. */
extern bool job_has_threads;

/* Whether this thread is in a call that lwgrp has made to Open MPI. That runs callbacks while it
 * waits, and they must not enter lwgrp again. */
extern _Thread_local bool is_in_lwgrp;

static inline bool has_threads(void)
{
    return __builtin_expect(atomic_load_explicit(&layer_is_threaded, memory_order_relaxed), false);
}

static inline void lock(pthread_mutex_t *mutex)
{
    if (has_threads())
        pthread_mutex_lock(mutex);
}

static inline void unlock(pthread_mutex_t *mutex)
{
    if (has_threads())
        pthread_mutex_unlock(mutex);
}

/* Change a counter that threads share, and return its new value. */
static inline int add_to(atomic_int *counter, int change)
{
    if (has_threads())
        return atomic_fetch_add(counter, change) + change;
    const int value = atomic_load_explicit(counter, memory_order_relaxed) + change;
    atomic_store_explicit(counter, value, memory_order_relaxed);
    return value;
}

#endif
