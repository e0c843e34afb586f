/* Advancing light operations while the program is in a call that stays with MPI. */
#ifndef LAYER_REQUEST_PROGRESS_H
#define LAYER_REQUEST_PROGRESS_H

#include "request/request.h"

/* True if threads of the program may call MPI at once, and lwgrp has no thread of its own. Then one
 * thread may start a light operation while another already waits. */
extern bool always_polls;

static inline bool has_pending_requests(void)
{
    return atomic_load_explicit(&pending_requests, memory_order_relaxed) > 0;
}

/* Whether a call must test in a loop instead of blocking inside MPI. */
static inline bool must_poll(void)
{
    return (has_pending_requests() || always_polls) && depth_in_mpi == 0;
}

void advance_light_operations(void);

/* For a call that does not wait, or that cannot be polled. */
static inline void give_turn(void)
{
    if (has_pending_requests() && depth_in_mpi == 0)
        advance_light_operations();
}

/* What a polling loop does between two tests. `turns` starts at 0. */
void pause_polling(unsigned *turns);

/* MPI_Wait on a request of MPI's own. */
int wait_for_real(MPI_Request *request, MPI_Status *status);

/* Wait until a request that is not inactive has finished. */
void wait_for_light(light_request *request);

/* Take over an active request that nobody will complete. It is destroyed once it has finished. */
void keep_in_background(light_request *request);

/* For MPI_Finalize: leave the remaining ones to lwgrp, which waits for sends and cancels receives.
 */
void leave_background_to_lwgrp(void);

#endif
