/* Advancing the transfers that are under way. These take the transport's lock. */
#ifndef LW_TRANSPORT_POLL_H
#define LW_TRANSPORT_POLL_H

#include "transport/endpoint.h"
#include "transport/mpi/guard.h"

/* Whether a caller may block inside MPI. That would shut out the requests that another thread
 * starts meanwhile, and LWGRP_CHECK could not see a stall. */
static inline bool lw_may_block_in_mpi(void)
{
    return !lw_threaded && !lw_checking;
}

/* Have lw_next_owner() return owner once the event is done. False if it is done already. */
bool lw_event_watch(lw_event *event, void *owner);

/* The owner of a watched event that is done, or NULL. */
void *lw_next_owner(void);

/* A poll reads and writes a record on each pipe that is in use, and tests what the awaited event
 * needs. Its effort is a set of these, which say what else it does. */
enum {
    LW_TEST_OTHERS = 1,  /* test a batch of the other MPI requests */
    LW_SERVE_OTHERS = 2, /* if nothing moves, do what others may be waiting for, in MPI too */
    LW_MAY_BLOCK = 4     /* if all is up to MPI, wait there until something moves */
};
typedef unsigned lw_effort;

/* `awaited` may be NULL. Returns whether anything moved. */
bool lw_transport_poll(lw_error *error, lw_event *awaited, lw_effort effort);

/* Let MPI advance its own operations once. It is needed only beside shared memory. */
void lw_give_mpi_a_turn(void);

/* Whether nothing is pending that a wait in MPI would hold up. */
static inline bool lw_transport_is_idle(void)
{
    return (lw_polled_pipes.length | lw_listening_endpoints.length | lw_watched_requests.length |
            lw_paused.length) == 0;
}

/* These two are the quickest waits for a single thread, where an event is all that is pending on
 * its way. The first watches its pipe for a moment, and the second blocks in MPI. They return
 * whether the event is done. */
bool lw_transport_glance(lw_error *error, lw_event *awaited);

static inline bool lw_wait_in_mpi(const lw_event *awaited)
{
    return awaited->request && !awaited->request->probe && lw_transport_is_idle() &&
           lw_mpi_test(awaited->request, true);
}

/* How many polls it takes to have tested `count` of the MPI requests, or all if there are fewer. */
size_t lw_transport_polls_for(size_t count);

#endif
