/* Taking a task from its first step to its end. Blocking and non-blocking calls both use this. */
#ifndef LW_SCHED_DRIVER_H
#define LW_SCHED_DRIVER_H

#include "sched/message.h"
#include "transport/poll.h"

static inline bool lw_check_not_broken(lw_task *task)
{
    return !task->group || !task->group->broken ||
           LW_FAIL(&task->error, MPI_ERR_OTHER,
                   "an earlier operation on this group failed part-way; it can only be freed");
}

static inline bool lw_has_nested(const lw_phase *phase)
{
    return phase->nested[0] || phase->nested[1];
}

static inline void lw_step_phase(lw_task *task, lw_phase *phase)
{
    task->view = phase->view;
    phase->done = phase->step(task, phase, phase->turn++) == LW_DONE;
}

/* After each round of steps. */
static inline void lw_end_round(lw_task *task)
{
    if (task->listed > 0 && !lw_run_short_round(task))
        lw_post_listed(task);
}

/* Make the first phase and take its first step, which is all that many short calls need. The arena
 * is aligned for any type, and its size is a multiple of that. `list` becomes the task's. */
static inline void lw_task_start(lw_task *task, char *arena, size_t bytes, lw_direct_message *list)
{
    task->view = &task->whole;
    task->scratch = (lw_scratch){0};
    task->scratch.next = arena;
    task->arena_end = lw_displace(arena, (MPI_Aint)bytes);
    task->oldest = task->spare = NULL;
    task->list = list;
    task->listed = 0;
    task->handler = LW_NO_HANDLER;
    task->poster = (lw_poster){0};
    task->posted = task->lag = 0;
    task->lagging = task->all_stop = false;
    lw_phase *phase =
        !lw_failed(task) && lw_check_not_broken(task) ? task->begin(task, task->args) : NULL;
    if (phase && !phase->done && !lw_failed(task))
        lw_step_phase(task, phase);
    lw_end_round(task);
    task->phase = phase && phase->done && !lw_has_nested(phase) ? NULL : phase;
}

static inline bool lw_task_stopped(const lw_task *task)
{
    return !task->phase && !task->oldest;
}

/* Step until there is an event to wait for. NULL when the task has stopped, well or badly, with
 * nothing in flight. */
lw_event *lw_task_advance(lw_task *task);

/* Fail a task that is waiting, and cancel all of its transfers that can be cancelled. */
void lw_task_interrupt(lw_task *task, const lw_error *cause);

/* Conclude a task that has stopped. `retriable` says that the program will hear of a failure before
 * it can start another operation. A task that failed before its first message then leaves the group
 * usable. */
static inline void lw_task_end(lw_task *task, bool retriable)
{
    if (task->scratch.heap)
        lw_rewind(task, (lw_scratch){0});
    const bool together = !lw_failed(task) || task->all_stop;
    /* Otherwise the group's next task would meet this one's messages. */
    if (!together && !(task->posted == 0 && retriable) && task->group)
        task->group->broken = true;
    if (task->conclude)
        task->conclude(&task->error, &task->whole, task->args, together || task->posted == 0);
}

/* Conclude a task that failed before it could start. */
static inline void lw_task_give_up(lw_task *task)
{
    if (task->conclude)
        task->conclude(&task->error, &task->whole, task->args, true);
}

#endif
