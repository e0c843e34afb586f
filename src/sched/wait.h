/* The one wait loop, and the tests that do not wait. */
#ifndef LW_SCHED_WAIT_H
#define LW_SCHED_WAIT_H

#include "sched/engine.h"

/* What a wait keeps from turn to turn. The caller fills in the first four, and the rest is zeros.
 */
typedef struct {
    lw_subject subject;
    bool for_any;         /* another request would do as well as the subject */
    bool must_return;     /* the caller waits for something that the engine does not know */
    const char *function; /* a call that waits for an MPI request of its own, or NULL */
    unsigned turns, idle_polls;
    double began; /* these two are for LWGRP_CHECK's report of a stall */
    bool reported;
} lw_wait;

/* One turn of the loop, for a caller that repeats it until its condition holds. */
void lw_wait_turn(lw_wait *wait);

/* Turn until an event of a blocking call's request is done. */
void lw_wait_for_event(lw_request *request, lw_event *event);

/* Turn until a submitted request has finished, which it may have already. */
void lw_wait_for_request(lw_request *request);

/* Wait until a group, which may be NULL, has nothing in its queue. All requests get a turn. */
void lw_wait_for_group(const lw_group *group);

/* MPI_Wait, with pending requests advancing meanwhile. A stall is reported in function's name. */
int lw_wait_for_mpi(const char *function, MPI_Request *request, MPI_Status *status);

/* Advance a pending request as far as it goes without waiting, and a share of the others. */
void lw_test_request(lw_request *request);

/* Advance pending requests as far as they go without waiting: all of them, or at least the next
 * `count` in turn. */
void lw_test_many(size_t count);

/* Each test ends with this, so that a thread that tests in a loop does not keep the locks. */
void lw_end_test(bool moved);

/* Give a share of the pending requests one turn. Returns whether anything moved. */
static inline bool lw_test_some(void)
{
    return lw_engine_poll((lw_subject){0}, LW_POLL_AND_HELP, false);
}

/* For the progress thread: whether a thread has been in the wait loop since this was forgotten. */
bool lw_engine_attended(void);
void lw_engine_forget_attendance(void);

#endif
