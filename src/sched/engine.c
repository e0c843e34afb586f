/* Each group with pending operations has a runner, which takes them first in, first out.
 *
 * An operation needs all of its round's requests, so watching one of them at a time is enough.
 * That keeps one array with a slot for each runner, which MPI_Waitsome takes as it stands. Slot 0
 * is for the request of a caller that waits for something else.
 */
#include "sched/engine.h"

#include <sched.h>
#include <stdlib.h>

enum { GUEST = 0, ARENA_BYTES = 2048, OWN_SLOTS = 16 };

typedef struct {
    lw_task *task;
    lw_op op;
    alignas(max_align_t) char arena[ARENA_BYTES];
} runner;

typedef struct {
    MPI_Status *statuses;
    runner **runners;
    MPI_Request *watched;
    int *completed;
    int capacity;
} slot_arrays;

/* A few runners need no allocation. */
static struct {
    MPI_Status statuses[OWN_SLOTS];
    runner *runners[OWN_SLOTS];
    MPI_Request watched[OWN_SLOTS];
    int completed[OWN_SLOTS];
} own;

#define OWN_ARRAYS                                                       \
    {                                                                    \
        own.statuses, own.runners, own.watched, own.completed, OWN_SLOTS \
    }

static slot_arrays slots = OWN_ARRAYS;
static int used = 1;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
atomic_int lw_busy_groups;

static void replace_slots(slot_arrays arrays)
{
    if (slots.capacity > OWN_SLOTS)
        free(slots.runners);
    slots = arrays;
}

static bool grow(lw_error *error)
{
    const size_t n = 2 * (size_t)slots.capacity;
    slot_arrays more = {.capacity = (int)n};
    more.runners = lw_malloc(
        error, n * (sizeof(runner *) + sizeof(MPI_Status) + sizeof(MPI_Request) + sizeof(int)));
    if (!more.runners)
        return false;
    more.statuses = (MPI_Status *)(more.runners + n);
    more.watched = (MPI_Request *)(more.statuses + n);
    more.completed = (int *)(more.watched + n);
    memcpy(more.runners, slots.runners, (size_t)used * sizeof(runner *));
    memcpy(more.watched, slots.watched, (size_t)used * sizeof(MPI_Request));
    replace_slots(more);
    return true;
}

/* Close the gaps that idle runners have left. */
static void compact(void)
{
    int kept = 1;
    for (int slot = 1; slot < used; slot++) {
        if (slots.runners[slot]) {
            slots.runners[kept] = slots.runners[slot];
            slots.watched[kept++] = slots.watched[slot];
        }
    }
    used = kept;
    if (used == 1)
        replace_slots((slot_arrays)OWN_ARRAYS);
    atomic_store_explicit(&lw_busy_groups, used - 1, memory_order_release);
}

static void begin(runner *r, lw_task *task)
{
    r->task = task;
    lw_job_begin(&task->job, task->args, &r->op, r->arena, sizeof r->arena);
}

static void conclude(runner *r, bool retriable)
{
    lw_task *task = r->task;
    lw_job_end(&task->job, task->args, &r->op, retriable);
    r->task = task->next;
    if (!task->next)
        task->job.group->last = NULL;
    atomic_store_explicit(&task->finished, true, memory_order_release);
}

/* Run a group's operations until one must wait. Returns whether the runner is still busy. */
static bool drive(int slot)
{
    runner *r = slots.runners[slot];
    for (;;) {
        const MPI_Request *request = lw_op_await(&r->op);
        if (request) {
            slots.watched[slot] = *request;
            return true;
        }
        conclude(r, false);
        if (!r->task)
            break;
        begin(r, r->task);
    }
    free(r);
    slots.runners[slot] = NULL;
    return false;
}

static bool start(lw_task *task)
{
    lw_job *job = &task->job;
    runner *r =
        used < slots.capacity || grow(&job->error) ? lw_malloc(&job->error, sizeof *r) : NULL;
    if (!r) {
        lw_job_abandon(job, task->args);
        return false;
    }
    job->group->last = task;
    begin(r, task);
    const MPI_Request *request = lw_op_await(&r->op);
    if (!request) {
        const bool failed = lw_failed(&r->op);
        conclude(r, true);
        free(r);
        return !failed;
    }
    slots.runners[used] = r;
    slots.watched[used] = *request;
    atomic_store_explicit(&lw_busy_groups, used++, memory_order_release);
    return true;
}

bool lw_engine_submit(lw_task *task)
{
    lw_group *group = task->job.group;
    bool accepted = true;
    lw_lock(&mutex);
    if (group->last) {
        group->last->next = task;
        group->last = task;
    } else {
        accepted = start(task);
    }
    lw_unlock(&mutex);
    return accepted;
}

/* A caller's own request, and what became of it. */
typedef struct {
    MPI_Request request;
    MPI_Status status;
    bool done;
} guest;

/* Returns how many slots completed, with the result of each in its status. */
static int complete_some(bool block)
{
    int count = 0;
    const int result = (block ? MPI_Waitsome : MPI_Testsome)(used, slots.watched, &count,
                                                             slots.completed, slots.statuses);
    int code = MPI_SUCCESS;
    if (result != MPI_SUCCESS)
        MPI_Error_class(result, &code);
    if (code == MPI_ERR_IN_STATUS)
        return count;
    /* A failure that MPI pins on no request is everyone's. */
    if (code != MPI_SUCCESS)
        for (count = 0; count < used; count++)
            slots.completed[count] = count;
    for (int i = 0; i < count; i++)
        slots.statuses[i].MPI_ERROR = result;
    return count;
}

/* Returns whether anything completed. */
static bool sweep(bool block, guest *g)
{
    if (used == 1)
        return false;
    slots.watched[GUEST] = g->request;
    const int count = complete_some(block);
    g->request = slots.watched[GUEST];

    bool gaps = false;
    for (int i = 0; i < count; i++) {
        const int slot = slots.completed[i];
        if (slot == GUEST) {
            g->status = slots.statuses[i];
            g->done = true;
        } else {
            lw_op_completed(&slots.runners[slot]->op, slots.statuses[i].MPI_ERROR);
            gaps |= !drive(slot);
        }
    }
    if (gaps)
        compact();
    return count > 0;
}

bool lw_engine_poll(void)
{
    bool moved = false;
    if (lw_engine_busy()) {
        lw_lock(&mutex);
        while (sweep(false, &(guest){.request = MPI_REQUEST_NULL}))
            moved = true;
        lw_unlock(&mutex);
    }
    return moved;
}

void lw_engine_turn(void)
{
    /* Blocking in MPI would shut out the operations that another thread starts meanwhile. */
    if (!lw_threaded)
        sweep(true, &(guest){.request = MPI_REQUEST_NULL});
    else if (!lw_engine_poll())
        sched_yield();
}

void lw_engine_drain(const lw_group *group)
{
    for (;;) {
        lw_lock(&mutex);
        const bool idle = !group->last;
        lw_unlock(&mutex);
        if (idle)
            return;
        lw_engine_turn();
    }
}

int lw_engine_wait(MPI_Request *request, MPI_Status *status)
{
    while (lw_threaded) {
        int done = 0;
        const int result = MPI_Test(request, &done, status);
        if (done || result != MPI_SUCCESS)
            return result;
        lw_engine_turn();
    }

    guest g = {.request = *request};
    while (!g.done && lw_engine_busy())
        sweep(true, &g);
    *request = g.request;
    if (!g.done)
        return MPI_Wait(request, status);
    if (status != MPI_STATUS_IGNORE)
        *status = g.status;
    return g.status.MPI_ERROR;
}
