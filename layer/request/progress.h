/* Advancing light operations while the program is in a call that stays with MPI.
 *
 * A process with no pending light operation has nothing to advance, and calls MPI as it is asked.
 * Otherwise a blocking message, probe or wait becomes a loop of tests. For a call that has no such
 * form, as a blocking collective has none, one of these three serves:
 *
 *     under MPI_THREAD_MULTIPLE   lwgrp's progress thread
 *     under Open MPI              a function that Open MPI calls from all its own waits
 *     otherwise                   a barrier before the call; see real/meeting.h
 */
#ifndef LAYER_REQUEST_PROGRESS_H
#define LAYER_REQUEST_PROGRESS_H

#include "request/request.h"

/* Call this in MPI_Init, with MPI's thread level. Returns whether the first two ways are missing.
 */
bool prepare_progress(int level);

/* Call this before the process gets a light communicator or request. It starts one of those two. */
void expect_light_operations(void);

/* Whether that has been called. */
extern atomic_bool expects_operations;

/* Call this when the program starts a session, whose threads may be in MPI at any time. */
void expect_other_threads(void);

/* Whether the calling thread may enter lwgrp from a call of MPI's that does not concern it. */
bool may_advance(void);

static inline bool has_pending_requests(void)
{
    return atomic_load_explicit(&expects_operations, memory_order_relaxed) && layer_is_on &&
           lwgrp_has_pending();
}

/* Whether a call must test in a loop instead of blocking inside MPI. */
static inline bool must_poll(void)
{
    return has_pending_requests() && may_advance();
}

/* Every blocking call and every test that stays with MPI calls this once. */
static inline void give_turn(void)
{
    if (must_poll())
        lwgrp_count_call();
}

/* What a polling loop does between two tests. `turns` starts at 0. */
void pause_polling(unsigned *turns);

/* MPI_Wait on a request of MPI's own. */
int wait_for_real(MPI_Request *request, MPI_Status *status);

/* Call this at the start of MPI_Finalize. No thread may be started from then on. */
void expect_finalize(void);

/* Call this after the program's last callback. */
void end_progress(void);

#endif
