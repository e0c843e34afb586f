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

atomic_size_t lw_busy_count, lw_finished_count;

/* A thread that holds it may take the transport's lock. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static pthread_cond_t became_busy = PTHREAD_COND_INITIALIZER;
static atomic_bool attended;

/* Only the holder of the lock writes a counter, so this needs no atomic addition. */
static void add(atomic_size_t *counter, int change)
{
    const size_t before = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, before + (size_t)change, memory_order_release);
}

static void count_as_busy(void)
{
    add(&lw_busy_count, 1);
    if (lw_threaded)
        pthread_cond_signal(&became_busy);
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
        add(&lw_busy_count, -1);
    }
    atomic_store_explicit(&task->finished, true, memory_order_release);
    add(&lw_finished_count, 1);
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
    count_as_busy();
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

/* Returns whether the request has finished. If not, the transport will hand it back. */
static bool run_light(lw_light_request *request)
{
    while ((request->awaited = request->kind->advance(request)))
        if (lw_transfer_watch(request->awaited, lw_handle_of(request)))
            return false;
    return true;
}

lwgrp_request lw_engine_submit_light(lw_light_request *request)
{
    lw_lock(&mutex);
    const bool finished = run_light(request);
    atomic_init(&request->finished, finished);
    if (!finished)
        count_as_busy();
    lw_unlock(&mutex);
    return lw_handle_of(request);
}

static void run_ready(void)
{
    for (lwgrp_request owner; (owner = lw_next_owner());) {
        lw_light_request *light = lw_light_of(owner);
        if (!light) {
            for (lw_task *task = owner; task && run(task);)
                task = finish(task, false);
        } else if (run_light(light)) {
            add(&lw_busy_count, -1);
            atomic_store_explicit(&light->finished, true, memory_order_release);
            add(&lw_finished_count, 1);
        }
    }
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
        } else if (wait->light && !transfer) {
            transfer = wait->light->awaited;
        }
    }

    lw_error error;
    lw_clear_error(&error);
    const bool moved = lw_transport_poll(&error, transfer, may_block);
    if (visit_mpi && !moved)
        lw_transport_help_others(&error);
    if (error.code != LWGRP_SUCCESS && task)
        lw_task_interrupt(task, &error);
    else if (error.code != LWGRP_SUCCESS && wait->light && transfer)
        wait->light->kind->interrupt(wait->light, &error);

    if (busy) {
        run_ready();
        lw_unlock(&mutex);
    }
    return moved;
}

bool lw_engine_poll(void)
{
    return poll(&(lw_wait){0}, false, true);
}

__attribute__((cold, noinline)) static void watch_for_stall(lw_wait *wait)
{
    if (!lw_has_stalled(&wait->clock))
        return;
    lw_lock(&mutex);
    const lw_task *queued = wait->group && wait->group->last ? wait->group->last->next : NULL;
    if (wait->light)
        lw_report_stalled_light(wait->light);
    else if (wait->task)
        lw_report_stalled_task(wait->task, wait->transfer);
    else if (queued)
        lw_report_stalled_task(queued, &queued->oldest->transfer);
    else if (wait->function)
        lw_report_stalled_mpi(wait->function);
    lw_unlock(&mutex);
}

void lw_engine_turn(lw_wait *wait)
{
    const bool visit_mpi = ++wait->turns % POLLS_BETWEEN_VISITS_TO_MPI == 0;
    if (visit_mpi && lw_checking)
        watch_for_stall(wait);
    if (lw_threaded && !lw_engine_attended())
        atomic_store_explicit(&attended, true, memory_order_relaxed);
    if (poll(wait, lw_engine_may_block() && !wait->must_return, visit_mpi)) {
        wait->idle_polls = 0;
    } else if (++wait->idle_polls >= lw_patience()) {
        lw_yield();
        wait->idle_polls = 0;
    }
}

static inline void wait_for_transfer(lw_task *task, lw_light_request *light, lw_transfer *transfer)
{
    if (!lw_threaded && lw_transport_glance(transfer, lw_patience()))
        return;
    lw_wait wait = {.transfer = transfer, .task = task, .light = light};
    while (!lw_transfer_done(transfer))
        lw_engine_turn(&wait);
}

void lw_engine_wait(lw_task *task, lw_transfer *transfer)
{
    wait_for_transfer(task, NULL, transfer);
}

void lw_engine_run_light(lw_light_request *request)
{
    for (lw_transfer *transfer; (transfer = request->kind->advance(request));)
        wait_for_transfer(NULL, request, transfer);
}

void lw_engine_wait_for_request(lwgrp_request request)
{
    if (lw_request_finished(request))
        return;
    lw_wait wait = lw_wait_for(request);
    if (!lw_threaded && lw_transport_glance(wait.light ? wait.light->awaited
                                                       : &wait.group->last->next->oldest->transfer,
                                            lw_patience()))
        run_ready();
    while (!lw_request_finished(request))
        lw_engine_turn(&wait);
}

bool lw_engine_abandon(lwgrp_request request)
{
    static const double patience = 1;
    lw_error cause;
    lw_clear_error(&cause);
    lw_record(&cause, MPI_ERR_OTHER, "the operation has been abandoned");
    lw_wait wait = lw_wait_for(request);
    lw_lock(&mutex);
    if (lw_request_finished(request))
        lw_clear_error(&cause);
    else if (wait.light)
        wait.light->kind->interrupt(wait.light, &cause);
    else if (wait.group->last->next == request)
        lw_task_interrupt(request, &cause);
    else
        request->error = cause;
    lw_unlock(&mutex);
    wait.must_return = true;
    for (const double end = lw_seconds() + patience;
         !lw_request_finished(request) && lw_seconds() < end;)
        lw_engine_turn(&wait);
    return lw_request_finished(request);
}

/* A thread that tests in a loop must not keep the locks from the others. */
static void end_test(bool moved)
{
    if (!moved && lw_threaded)
        lw_yield();
}

void lw_engine_test(lwgrp_request request)
{
    const lw_wait wait = lw_wait_for(request);
    bool moved = false;
    while (poll(&wait, false, true)) {
        moved = true;
        if (lw_request_finished(request))
            break;
    }
    end_test(moved);
}

static size_t polls_for(size_t count)
{
    const size_t for_all = lw_transport_polls_for_all();
    return count < for_all ? count : for_all;
}

void lw_engine_test_many(size_t count)
{
    bool moved = false;
    for (size_t left = polls_for(count); left > 0; left--) {
        if (lw_engine_poll()) {
            moved = true;
            left = polls_for(count) + 1;
        }
        if (!lw_engine_busy())
            return;
    }
    end_test(moved);
}

bool lw_engine_attended(void)
{
    return atomic_load_explicit(&attended, memory_order_relaxed);
}

void lw_engine_forget_attendance(void)
{
    atomic_store_explicit(&attended, false, memory_order_relaxed);
}

void lw_engine_sleep(const atomic_bool *stop)
{
    pthread_mutex_lock(&mutex);
    while (!lw_engine_busy() && !*stop)
        pthread_cond_wait(&became_busy, &mutex);
    pthread_mutex_unlock(&mutex);
}

void lw_engine_wake(void)
{
    pthread_mutex_lock(&mutex);
    pthread_cond_signal(&became_busy);
    pthread_mutex_unlock(&mutex);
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

int lw_engine_wait_mpi(const char *function, MPI_Request *request, MPI_Status *status)
{
    lw_wait wait = {.must_return = true, .function = function};
    while (!lw_engine_may_block() || lw_engine_busy() || !lw_transport_may_block()) {
        int done = 0;
        const int result = MPI_Test(request, &done, status);
        if (done || result != MPI_SUCCESS)
            return result;
        lw_engine_turn(&wait);
    }
    return MPI_Wait(request, status);
}
