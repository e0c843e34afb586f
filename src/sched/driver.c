#include "sched/driver.h"

/* For a phase whose last round, if it had one, is over. */
static inline bool has_ended(const lw_phase *phase)
{
    return phase->done && !lw_has_nested(phase);
}

/* Take a phase through one round. Returns whether it has ended, with nothing in flight. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as phases nest */
static bool advance(lw_task *task, lw_phase *phase)
{
    for (;;) {
        for (int i = 0; i < 2; i++)
            if (phase->nested[i] &&
                (has_ended(phase->nested[i]) || advance(task, phase->nested[i])))
                phase->nested[i] = NULL;
        if (lw_has_nested(phase) || lw_failed(task))
            return false;
        if (phase->done)
            return true;

        const uint64_t before = task->posted;
        lw_step_phase(task, phase);
        /* An empty round counts too, and so does one whose messages went at once. Phases that run
         * side by side then post in the same order on all members. */
        if (!lw_has_nested(phase))
            return phase->done && task->posted == before && !task->lagging;
    }
}

/* The outermost phase has no parent that needs to hear of its end in a round of its own. */
static void advance_outermost(lw_task *task)
{
    lw_phase *phase = task->phase;
    if (!lw_has_nested(phase))
        lw_step_phase(task, phase);
    if (lw_has_nested(phase))
        advance(task, phase);
    if (has_ended(phase))
        task->phase = NULL;
}

/* A failed task lets its sends finish if it can, since their receivers may well succeed. */
__attribute__((cold)) static void cancel(lw_task *task, bool sends_too)
{
    for (lw_message *m = task->oldest; m; m = m->newer)
        if (sends_too || m->transfer.receives)
            lw_transfer_cancel(&m->transfer, MPI_SUCCESS);
    task->phase = NULL;
    task->lag = 0;
}

lw_event *lw_task_advance(lw_task *task)
{
    for (;;) {
        while (task->oldest && lw_transfer_done(&task->oldest->transfer))
            lw_retire_oldest(task);
        if (lw_failed(task))
            cancel(task, false);
        if (lw_in_flight(task) > task->lag)
            return &task->oldest->transfer.event;
        if (!task->phase)
            return NULL;
        task->lag = 0;
        task->lagging = task->oldest;
        advance_outermost(task);
        lw_end_round(task);
    }
}

void lw_task_interrupt(lw_task *task, const lw_error *cause)
{
    if (!lw_failed(task))
        task->error = *cause;
    cancel(task, true);
}
