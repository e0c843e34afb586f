#include "request/wait.h"

#include "base/idle.h"
#include "base/leaks.h"
#include "util/clock.h"
#include "util/sites.h"

#include <stdio.h>

atomic_uint lw_calls;

static atomic_bool attended;

__attribute__((cold, noinline)) static void watch_for_stall(lw_wait *wait)
{
    const char *function = wait->function;
    char partner[LW_PARTNER_TEXT] = "an MPI request";
    if (wait->reported || !lw_has_lasted(&wait->began, (double)lw_limit(LW_STALL)))
        return;
    wait->reported = true;
    if (!lw_engine_describe(wait->subject, &function, partner) && !function)
        return;
    char place[LW_SITE_TEXT];
    lw_name_own_callers(lw_empty_text(place, sizeof place), LW_UP_TO_A_LINE);
    fprintf(stderr,
            "lwgrp: LWGRP_CHECK: process %d has waited over %zu s in %s for %s, %s, and goes on "
            "waiting. The other side may not have made its call yet. If it has, and is now "
            "blocked outside this library, it needs lwgrp_progress_thread\n",
            lw_process, lw_limit(LW_STALL), function, partner, place);
}

/* Other requests are tested at the start of a wait, when the awaited message is still on its way.
 * After that they are while things move, and otherwise only now and then. */
static lw_effort effort_of(const lw_wait *wait)
{
    enum { POLLS_BETWEEN_TESTS = 16 };
    return (wait->for_any || wait->idle_polls % POLLS_BETWEEN_TESTS == 0 ? LW_TEST_OTHERS : 0U) |
           (wait->idle_polls >= LW_POLLS_BEFORE_SERVING ? LW_SERVE_OTHERS : 0U) |
           (lw_may_block_in_mpi() && !wait->must_return ? LW_MAY_BLOCK : 0U);
}

void lw_wait_turn(lw_wait *wait)
{
    enum { TURNS_BETWEEN_WATCHES = 64 };
    if (++wait->turns % TURNS_BETWEEN_WATCHES == 0 && lw_checking)
        watch_for_stall(wait);
    if (lw_threaded && !lw_engine_attended())
        atomic_store_explicit(&attended, true, memory_order_relaxed);
    if (lw_engine_poll(wait->subject, effort_of(wait)))
        wait->idle_polls = 0;
    else
        lw_count_idle_poll(&wait->idle_polls);
}

void lw_wait_for_event(lw_request *request, lw_event *event)
{
    request->awaited = event;
    if (!lw_threaded && lw_engine_glance((lw_subject){request, NULL}))
        return;
    lw_wait wait = {.subject.request = request};
    while (!lw_event_done(event))
        lw_wait_turn(&wait);
}

void lw_wait_for_request(lw_request *request)
{
    lw_wait wait = {.subject.request = request};
    if (!lw_threaded)
        lw_engine_glance(wait.subject);
    while (lw_state_of(request) == LWGRP_ACTIVE)
        lw_wait_turn(&wait);
}

void lw_wait_for_group(const lw_group *group)
{
    lw_wait wait = {.subject.group = group};
    while (lw_has_queue(group))
        lw_wait_turn(&wait);
}

int lw_wait_for_mpi(const char *function, MPI_Request *request, MPI_Status *status)
{
    lw_wait wait = {.for_any = true, .must_return = true, .function = function};
    lw_count_call();
    while (!lw_may_block_in_mpi() || lw_engine_busy()) {
        int done = 0;
        const int result = MPI_Test(request, &done, status);
        if (done || result != MPI_SUCCESS)
            return result;
        lw_wait_turn(&wait);
    }
    return MPI_Wait(request, status);
}

bool lw_give_up(lw_request *request)
{
    static const double patience = 1;
    static const lw_error cause = {MPI_ERR_OTHER, false, "the operation has been abandoned"};
    lw_wait wait = {.subject.request = request, .must_return = true};
    double began = 0;
    const bool may_end = lw_engine_interrupt(request, &cause);
    while (may_end && lw_state_of(request) == LWGRP_ACTIVE && !lw_has_lasted(&began, patience))
        lw_wait_turn(&wait);
    return lw_state_of(request) != LWGRP_ACTIVE;
}

void lw_end_test(bool moved)
{
    static _Thread_local unsigned idle_tests;
    if (!moved && lw_threaded)
        lw_count_idle_poll(&idle_tests);
}

void lw_test_request(lw_request *request)
{
    int polls = 0;
    while (polls < LW_MOST_POLLS && lw_state_of(request) == LWGRP_ACTIVE && lw_test_once(request))
        polls++;
    lw_end_test(polls > 0);
}

void lw_test_many(size_t count)
{
    size_t moving = 0;
    for (size_t idle = 0; moving < LW_MOST_POLLS + count;) {
        const bool moved = lw_test_once(NULL);
        moving += moved;
        if (!lw_engine_busy() || (!moved && ++idle >= lw_transport_polls_for(count)))
            break;
    }
    lw_end_test(moving > 0);
}

bool lw_engine_attended(void)
{
    return atomic_load_explicit(&attended, memory_order_relaxed);
}

void lw_engine_forget_attendance(void)
{
    atomic_store_explicit(&attended, false, memory_order_relaxed);
}
