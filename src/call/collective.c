#include "call/collective.h"

#include "base/leaks.h"
#include "call/held_types.h"
#include "check/overlap.h"
#include "group/peers.h"
#include "sched/driver.h"
#include "sched/wait.h"

#include <stdio.h>

/* With these arenas, short calls allocate nothing. */
enum { BLOCKING_ARENA_BYTES = 16 << 10, QUEUED_ARENA_BYTES = 3 << 10 };

typedef struct {
    lw_request request;
    lw_task *task;
} collective;

typedef struct {
    collective base;
    size_t bytes;
    char *arena;
    bool started_at_once;
    lw_task task;
    max_align_t args[];
} queued_collective;

static void interrupt(lw_request *request, const lw_error *cause)
{
    lw_task_interrupt(((collective *)request)->task, cause);
}

static void name_partner(const lw_request *request, char text[LW_PARTNER_TEXT])
{
    const lw_task *task = ((const collective *)request)->task;
    const int address = task->oldest->transfer.address;
    const int rank = address < 0 ? MPI_UNDEFINED : lw_rank_at_address(&task->whole, address);
    if (rank != MPI_UNDEFINED)
        snprintf(text, LW_PARTNER_TEXT, "rank %d (address %d)", rank, address);
    else if (address >= 0)
        snprintf(text, LW_PARTNER_TEXT, "the member at address %d", address);
    else
        snprintf(text, LW_PARTNER_TEXT, "any member");
}

bool lw_run_task(lw_task *task)
{
    static const lw_request_kind blocking = {.interrupt = interrupt, .name_partner = name_partner};
    alignas(max_align_t) char arena[BLOCKING_ARENA_BYTES];
    task->queued = false;
    if (lw_engine_busy())
        lw_wait_for_group(task->group);
    lw_task_start(task, arena, sizeof arena, lw_may_block_in_mpi() && !lw_engine_busy());
    for (lw_event *event; !lw_task_stopped(task) && (event = lw_task_advance(task));) {
        if (task->poster.may_block && lw_wait_in_mpi(event))
            continue;
        collective waiting;
        waiting.request.kind = &blocking;
        waiting.request.function = task->function;
        waiting.task = task;
        lw_wait_for_event(&waiting.request, event);
    }
    lw_task_end(task, true);
    return !lw_failed(task);
}

static void start(lw_request *request, bool at_once)
{
    queued_collective *c = (queued_collective *)request;
    c->started_at_once = at_once;
    c->arena = lw_pool_take(&c->task.error, QUEUED_ARENA_BYTES);
    lw_task_start(&c->task, c->arena, c->arena ? QUEUED_ARENA_BYTES : 0, false);
}

static lw_event *advance(lw_request *request)
{
    queued_collective *c = (queued_collective *)request;
    lw_event *event = lw_task_stopped(&c->task) ? NULL : lw_task_advance(&c->task);
    if (event)
        return event;
    lw_task_end(&c->task, c->started_at_once);
    if (c->arena)
        lw_pool_give(c->arena, QUEUED_ARENA_BYTES);
    return NULL;
}

static void free_queued(queued_collective *c)
{
    lw_group *group = c->task.group;
    if (c->task.held)
        lw_release_types(&c->task);
    lw_count_alive(LW_REQUESTS, -1);
    lw_pool_give(c, c->bytes);
    lw_group_release(group);
}

static void release(lw_request *request)
{
    if (lw_checking)
        lw_end_use_of_id(request->group);
    free_queued((queued_collective *)request);
}

lw_request *lw_submit_task(lw_task *task, size_t size)
{
    static const lw_request_kind queued = {start, advance, interrupt, NULL, name_partner, release};
    queued_collective *c = lw_pool_take(&task->error, sizeof *c + size);
    if (!c) {
        lw_task_give_up(task);
        return NULL;
    }
    lw_task *copy = memcpy(&c->task, task, offsetof(lw_task, args));
    copy->args = memcpy(c->args, task->args, size);
    copy->queued = true;
    copy->oldest = NULL;
    lw_clear_error(&copy->error);
    task->held = NULL;
    c->base = (collective){.request = {.kind = &queued,
                                       .function = task->function,
                                       .group = task->group,
                                       .error = &copy->error,
                                       .status = MPI_STATUS_IGNORE},
                           .task = copy};
    c->bytes = sizeof *c + size;
    c->started_at_once = false;
    lw_group_hold(task->group);
    lw_count_alive(LW_REQUESTS, 1);

    lw_request *request = &c->base.request;
    lw_engine_submit(request);
    /* An error that came with a message belongs to the wait, however early that message was. */
    if (!lw_request_finished(request) || !lw_failed(copy) || !c->started_at_once ||
        copy->posted > 0)
        return request;
    task->error = copy->error;
    free_queued(c);
    return NULL;
}
