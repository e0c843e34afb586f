/* The rule of progress, which docs/architecture.md states: the one wait loop, the tests that do not
 * wait, and the turns that are counted across calls. */
#ifndef LW_REQUEST_WAIT_H
#define LW_REQUEST_WAIT_H

#include "request/engine.h"

enum { LW_CALLS_BETWEEN_POLLS = 4, LW_CALLS_BETWEEN_TURNS = 16 };

extern atomic_uint lw_calls;

/* Every blocking call and every test calls this once. Returns whether a pending request has moved.
 * Threads may lose each other's counts. */
static inline bool lw_count_call(void)
{
    const unsigned calls = atomic_load_explicit(&lw_calls, memory_order_relaxed) + 1;
    atomic_store_explicit(&lw_calls, calls, memory_order_relaxed);
    const bool mpi_is_due = calls % LW_CALLS_BETWEEN_TURNS == 0;
    if (mpi_is_due)
        lw_give_mpi_a_turn();
    return calls % LW_CALLS_BETWEEN_POLLS == 0 && lw_engine_busy() &&
           lw_engine_poll((lw_subject){0}, mpi_is_due ? LW_TEST_OTHERS : 0);
}

/* What a wait keeps from turn to turn. The caller fills in the first four, and the rest is zeros.
 */
typedef struct {
    lw_subject subject;
    bool for_any;         /* another request would do as well as the subject */
    bool must_return;     /* the caller waits for something that the engine does not know */
    const char *function; /* a call that waits for an MPI request of its own, or NULL */
    unsigned turns;
    unsigned idle_polls; /* in a row */
    double began;        /* these two are for LWGRP_CHECK's report of a stall */
    bool reported;
} lw_wait;

/* One turn of the loop, for a caller that repeats it until its condition holds. */
void lw_wait_turn(lw_wait *wait);

/* Turn until an event of a blocking call's request is done. */
void lw_wait_for_event(lw_request *request, lw_event *event);

/* Turn until a request that is active has finished. */
void lw_wait_for_request(lw_request *request);

/* Wait until a group, which may be NULL, has nothing in its queue. */
void lw_wait_for_group(const lw_group *group);

/* MPI_Wait, with pending requests advancing meanwhile. A stall is reported in function's name. */
int lw_wait_for_mpi(const char *function, MPI_Request *request, MPI_Status *status);

/* Interrupt a request, and give its sends a second to end. Returns whether it has finished. */
bool lw_give_up(lw_request *request);

/* A test polls at most so often while things move, beside one poll for each of its requests. */
enum { LW_MOST_POLLS = 256 };

/* Advance an active request, and a share of the others. */
void lw_test_request(lw_request *request);

/* Advance pending requests: at least the next `count` in turn, or else all. */
void lw_test_many(size_t count);

/* Each test ends with this, so that a thread that tests in a loop does not keep the locks. */
void lw_end_test(bool moved);

/* One poll of a test. Returns whether anything moved. */
static inline bool lw_test_once(lw_request *request)
{
    return lw_engine_poll((lw_subject){request, NULL}, LW_TEST_OTHERS | LW_SERVE_OTHERS);
}

/* For the progress thread: whether a thread has been in the wait loop since this was forgotten. */
bool lw_engine_attended(void);
void lw_engine_forget_attendance(void);

#endif
