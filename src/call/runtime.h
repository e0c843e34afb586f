/* What the library learns from MPI when it is first given a communicator, and what it starts then.
 */
#ifndef LW_CALL_RUNTIME_H
#define LW_CALL_RUNTIME_H

#include "base/settings.h"

#include <stdatomic.h>

extern atomic_bool lw_started;

static inline bool lw_runtime_started(void)
{
    return atomic_load_explicit(&lw_started, memory_order_acquire);
}

bool lw_start_runtime(lw_error *error, MPI_Comm comm);

/* Call this before any other use of a communicator that the program has passed. For one of its
 * MPI requests, comm is MPI_COMM_NULL. */
static inline bool lw_ready_for(lw_error *error, MPI_Comm comm)
{
    return lw_runtime_started() || lw_start_runtime(error, comm);
}

#endif
