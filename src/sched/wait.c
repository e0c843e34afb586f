#include "sched/wait.h"

#include "base/clock.h"
#include "base/idle.h"
#include "base/leaks.h"

#include <stdio.h>

enum { TURNS_BETWEEN_THOROUGH_POLLS = 16, TURNS_BETWEEN_HELPING = 64 };

static atomic_bool attended;

__attribute__((cold, noinline)) static void watch_for_stall(lw_wait *wait)
{
    const char *function = wait->function;
    char partner[LW_PARTNER_TEXT] = "an MPI request";
    if (wait->reported || !lw_has_lasted(&wait->began, (double)lw_limit(LW_STALL)))
        return;
    wait->reported = true;
    if (lw_engine_describe(wait->subject, &function, partner) || function)
        fprintf(stderr,
                "lwgrp: LWGRP_CHECK: process %d has waited over %zu s in %s for %s, and goes on "
                "waiting. The other side may not have made its call yet. If it has, and is now "
                "blocked outside this library, it needs lwgrp_progress_thread\n",
                lw_process, lw_limit(LW_STALL), function, partner);
}

/* Other requests get their turn at the start of a wait, when the awaited message is still on its
 * way. After that they get one while things move, and otherwise only now and then. */
static lw_effort effort_of(const lw_wait *wait)
{
    if (wait->turns % TURNS_BETWEEN_HELPING == TURNS_BETWEEN_HELPING - 1)
        return LW_POLL_AND_HELP;
    const bool is_thorough = wait->for_any || wait->idle_polls % TURNS_BETWEEN_THOROUGH_POLLS == 0;
    return is_thorough ? LW_POLL_THOROUGHLY : LW_POLL_BRIEFLY;
}

void lw_wait_turn(lw_wait *wait)
{
    const lw_effort effort = effort_of(wait);
    wait->turns++;
    if (effort == LW_POLL_AND_HELP && lw_checking)
        watch_for_stall(wait);
    if (lw_threaded && !lw_engine_attended())
        atomic_store_explicit(&attended, true, memory_order_relaxed);
    if (lw_engine_poll(wait->subject, effort, lw_may_block_in_mpi() && !wait->must_return)) {
        wait->idle_polls = 0;
    } else if (++wait->idle_polls >= lw_patience()) {
        lw_yield();
        wait->idle_polls = 0;
    }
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
    if (lw_request_finished(request))
        return;
    lw_wait wait = {.subject = lw_subject_of(request)};
    if (!lw_threaded)
        lw_engine_glance(wait.subject);
    while (!lw_request_finished(request))
        lw_wait_turn(&wait);
}

void lw_wait_for_group(const lw_group *group)
{
    lw_wait wait = {.subject.group = group};
    lw_engine_give_turn();
    while (lw_has_queue(group))
        lw_wait_turn(&wait);
}

int lw_wait_for_mpi(const char *function, MPI_Request *request, MPI_Status *status)
{
    lw_wait wait = {.for_any = true, .must_return = true, .function = function};
    lw_engine_give_turn();
    while (!lw_may_block_in_mpi() || lw_engine_busy()) {
        int done = 0;
        const int result = MPI_Test(request, &done, status);
        if (done || result != MPI_SUCCESS)
            return result;
        lw_wait_turn(&wait);
    }
    return MPI_Wait(request, status);
}

void lw_end_test(bool moved)
{
    static _Thread_local unsigned idle_tests;
    if (!moved && lw_threaded && ++idle_tests % lw_patience() == 0)
        lw_yield();
}

void lw_test_request(lw_request *request)
{
    const lw_subject subject = lw_subject_of(request);
    bool moved = false;
    while (!lw_request_finished(request) && lw_engine_poll(subject, LW_POLL_AND_HELP, false))
        moved = true;
    lw_end_test(moved);
}

static size_t polls_for(size_t count)
{
    const size_t for_all = lw_transport_polls_for_all();
    return count < for_all ? count : for_all;
}

void lw_test_many(size_t count)
{
    bool moved = false;
    for (size_t left = polls_for(count); left > 0; left--) {
        if (lw_test_some()) {
            moved = true;
            left = polls_for(count) + 1;
        }
        if (!lw_engine_busy())
            return;
    }
    lw_end_test(moved);
}

bool lw_engine_attended(void)
{
    return atomic_load_explicit(&attended, memory_order_relaxed);
}

void lw_engine_forget_attendance(void)
{
    atomic_store_explicit(&attended, false, memory_order_relaxed);
}
