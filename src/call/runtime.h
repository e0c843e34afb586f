/* What the library learns at its first call, and the locks that depend on it. */
#ifndef LW_CALL_RUNTIME_H
#define LW_CALL_RUNTIME_H

#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>

extern atomic_bool lw_started;
extern bool lw_threaded; /* MPI_THREAD_MULTIPLE */

bool lw_start_runtime(lw_error *error);

static inline bool lw_ready(lw_error *error)
{
    return atomic_load_explicit(&lw_started, memory_order_acquire) || lw_start_runtime(error);
}

static inline void lw_lock(pthread_mutex_t *mutex)
{
    if (lw_threaded)
        pthread_mutex_lock(mutex);
}

static inline void lw_unlock(pthread_mutex_t *mutex)
{
    if (lw_threaded)
        pthread_mutex_unlock(mutex);
}

#endif
