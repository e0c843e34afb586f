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
extern bool layer_is_threaded;

/* How many calls of MPI's own this thread is in, of those that call MPI functions themselves. The
 * code for files does that, and it must not be given a light communicator. */
extern _Thread_local int depth_in_mpi __attribute__((tls_model("initial-exec")));

/* Whether the layer is on, and the current call comes from the program and not from MPI. */
static inline bool serves_caller(void)
{
    return layer_is_on && depth_in_mpi == 0;
}

/* End a call that began with depth_in_mpi++, and pass its result on. */
static inline int leave_mpi(int result)
{
    depth_in_mpi--;
    return result;
}

static inline void lock(pthread_mutex_t *mutex)
{
    if (__builtin_expect(layer_is_threaded, false))
        pthread_mutex_lock(mutex);
}

static inline void unlock(pthread_mutex_t *mutex)
{
    if (__builtin_expect(layer_is_threaded, false))
        pthread_mutex_unlock(mutex);
}

/* Change a counter that threads share, and return its new value. */
static inline int add_to(atomic_int *counter, int change)
{
    if (layer_is_threaded)
        return atomic_fetch_add(counter, change) + change;
    const int value = atomic_load_explicit(counter, memory_order_relaxed) + change;
    atomic_store_explicit(counter, value, memory_order_relaxed);
    return value;
}

#endif
