/* A group runs its pending tasks first in, first out.
 *
 * A task needs all of its round's messages, so the transport watches one of them at a time, and
 * hands the task back when that one is done. So the engine keeps no list that it must search.
 */
#include "sched/engine.h"

#include "base/pool.h"
#include "sched/driver.h"
#include "sched/idle.h"
#include "sched/message.h"

/* A group's arena passes from each task to the next. */
enum { ARENA_BYTES = 3 << 10 };

enum { POLLS_BETWEEN_VISITS_TO_MPI = 64 };

atomic_size_t lw_busy_groups, lw_finished_tasks;

/* A thread that holds it may take the transport's lock. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* Only the holder of the lock writes a counter, so this needs no atomic addition. */
static void add(atomic_size_t *counter, int change)
{
    const size_t before = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, before + (size_t)change, memory_order_release);
}

/* Returns whether the task has stopped. If not, the transport will hand it back. */
static bool run(lw_task *task)
{
    for (lw_transfer *transfer; !lw_task_stopped(task) && (transfer = lw_task_advance(task));)
        if (lw_transfer_watch(transfer, task))
            return false;
    return true;
}

/* End the first task of a queue. Returns the next, started, or NULL. */
static lw_task *finish(lw_task *task, bool retriable)
{
    lw_group *group = task->group;
    lw_task *next = group->last == task ? NULL : task->next;
    lw_task_end(task, retriable);
    if (next) {
        group->last->next = next;
        next->arena = task->arena;
        lw_task_start(next, next->arena, ARENA_BYTES, NULL);
    } else {
        group->last = NULL;
        lw_pool_give(task->arena, ARENA_BYTES);
        add(&lw_busy_groups, -1);
    }
    atomic_store_explicit(&task->finished, true, memory_order_release);
    add(&lw_finished_tasks, 1);
    return next;
}

static bool start_first(lw_task *task)
{
    task->arena = lw_pool_take(&task->error, ARENA_BYTES);
    if (!task->arena) {
        lw_task_abandon(task);
        return false;
    }
    task->group->last = task->next = task;
    add(&lw_busy_groups, 1);
    lw_task_start(task, task->arena, ARENA_BYTES, NULL);
    if (!run(task))
        return true;
    /* An error that came with a message belongs to the wait, however early that message was. */
    const bool refused = lw_failed(task) && task->posted == 0;
    finish(task, refused);
    return !refused;
}

bool lw_engine_submit(lw_task *task)
{
    lw_group *group = task->group;
    bool accepted = true;
    atomic_init(&task->finished, false);
    lw_lock(&mutex);
    if (group->last) {
        task->next = group->last->next;
        group->last = group->last->next = task;
    } else {
        accepted = start_first(task);
    }
    lw_unlock(&mutex);
    return accepted;
}

static void run_ready_tasks(void)
{
    for (lw_task *task; (task = lw_next_owner());)
        while (task && run(task))
            task = finish(task, false);
}

/* Returns whether anything moved. */
static inline bool poll(const lw_wait *wait, bool may_block, bool visit_mpi)
{
    lw_task *task = wait->task;
    lw_transfer *transfer = wait->transfer;
    const bool busy = lw_engine_busy();
    if (busy) {
        lw_lock(&mutex);
        if (wait->group && wait->group->last) {
            task = wait->group->last->next;
            transfer = &task->oldest->transfer;
        }
    }

    lw_error error;
    lw_clear_error(&error);
    const bool moved = lw_transport_poll(&error, transfer, may_block);
    if (visit_mpi && !moved)
        lw_transport_help_others(&error);
    if (error.code != LWGRP_SUCCESS && task)
        lw_task_interrupt(task, &error);

    if (busy) {
        run_ready_tasks();
        lw_unlock(&mutex);
    }
    return moved;
}

void lw_engine_turn(lw_wait *wait)
{
    /* Blocking in MPI would shut out the tasks that another thread starts meanwhile. */
    const bool may_block = !lw_threaded && !wait->must_return;
    if (poll(wait, may_block, ++wait->turns % POLLS_BETWEEN_VISITS_TO_MPI == 0)) {
        wait->idle_polls = 0;
    } else if (++wait->idle_polls >= lw_patience()) {
        lw_yield();
        wait->idle_polls = 0;
    }
}

void lw_engine_wait(lw_task *task, lw_transfer *transfer)
{
    if (!lw_threaded && lw_transport_glance(transfer, lw_patience()))
        return;
    for (lw_wait wait = {.task = task, .transfer = transfer}; !lw_transfer_done(transfer);)
        lw_engine_turn(&wait);
}

void lw_engine_wait_for_task(const lw_task *task)
{
    if (!lw_threaded && !lw_task_finished(task) &&
        lw_transport_glance(&task->group->last->next->oldest->transfer, lw_patience()))
        run_ready_tasks();
    for (lw_wait wait = {.group = task->group}; !lw_task_finished(task);)
        lw_engine_turn(&wait);
}

/* A thread that tests in a loop must not keep the locks from the others. */
static void end_test(bool moved)
{
    if (!moved && lw_threaded)
        lw_yield();
}

void lw_engine_test(const lw_task *task)
{
    bool moved = false;
    while (poll(&(lw_wait){.group = task->group}, false, true)) {
        moved = true;
        if (lw_task_finished(task))
            break;
    }
    end_test(moved);
}

void lw_engine_test_all(void)
{
    bool moved = false;
    for (size_t left = lw_transport_polls_for_all(); left > 0 && lw_engine_busy(); left--) {
        if (poll(&(lw_wait){0}, false, true)) {
            moved = true;
            left = lw_transport_polls_for_all() + 1;
        }
    }
    end_test(moved);
}

static bool has_pending(const lw_group *group)
{
    lw_lock(&mutex);
    const bool pending = group && group->last;
    lw_unlock(&mutex);
    return pending;
}

void lw_engine_drain(const lw_group *group)
{
    lw_wait wait = {.group = group};
    poll(&wait, false, false);
    while (has_pending(group))
        lw_engine_turn(&wait);
}

int lw_engine_wait_mpi(MPI_Request *request, MPI_Status *status)
{
    for (lw_wait wait = {.must_return = true}; lw_threaded || lw_engine_busy();) {
        int done = 0;
        const int result = MPI_Test(request, &done, status);
        if (done || result != MPI_SUCCESS)
            return result;
        lw_engine_turn(&wait);
    }
    return MPI_Wait(request, status);
}
