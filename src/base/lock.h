/* Locks that are taken only when threads may call the library at once. */
#ifndef LW_BASE_LOCK_H
#define LW_BASE_LOCK_H

#include <pthread.h>
#include <stdbool.h>

extern bool lw_threaded;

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
