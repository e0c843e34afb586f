#include "call/collective.h"

#include "call/held_types.h"
#include "check/overlap.h"
#include "group/peers.h"
#include "request/wait.h"
#include "sched/driver.h"

#include <stdio.h>

/* With these arenas, short calls allocate nothing. */
enum { BLOCKING_ARENA_BYTES = 16 << 10, QUEUED_ARENA_BYTES = 3 << 10 };

typedef struct {
    lw_request request;
    lw_task *task;
} collective;

typedef struct {
    collective base;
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

/* It is not on the stack, since a thread's may be small. One serves all calls that do not overlap.
 */
static alignas(max_align_t) char usual_arena[BLOCKING_ARENA_BYTES];
static atomic_bool usual_arena_is_taken;

static inline char *take_blocking_arena(lw_error *error)
{
    const bool was_taken =
        lw_threaded ? atomic_exchange(&usual_arena_is_taken, true) : usual_arena_is_taken;
    if (!lw_threaded)
        atomic_store_explicit(&usual_arena_is_taken, true, memory_order_relaxed);
    return was_taken ? lw_pool_take(error, BLOCKING_ARENA_BYTES) : usual_arena;
}

static inline void give_blocking_arena(char *arena)
{
    if (arena == usual_arena)
        atomic_store_explicit(&usual_arena_is_taken, false, memory_order_release);
    else if (arena)
        lw_pool_give(arena, BLOCKING_ARENA_BYTES);
}

bool lw_run_task(lw_task *task)
{
    static const lw_request_kind blocking = {
        .interrupt = interrupt, .name_partner = name_partner, .is_on_stack = true};
    task->queued = false;
    if (lw_engine_busy())
        lw_wait_for_group(task->group);
    lw_direct_message list[LW_MOST_IN_SHORT_ROUND];
    char *arena = take_blocking_arena(&task->error);
    lw_task_start(task, arena, arena ? BLOCKING_ARENA_BYTES : 0,
                  lw_may_block_in_mpi() && !lw_engine_busy() ? list : NULL);
    for (lw_event *event; !lw_task_stopped(task) && (event = lw_task_advance(task));) {
        if (task->list && lw_wait_in_mpi(event))
            continue;
        collective waiting;
        waiting.request.kind = &blocking;
        waiting.request.function = task->function;
        waiting.task = task;
        lw_wait_for_event(&waiting.request, event);
    }
    task->list = NULL;
    lw_task_end(task, true);
    give_blocking_arena(arena);
    lw_count_call();
    return !lw_failed(task);
}

static void take_turn(lw_request *request, bool at_once)
{
    queued_collective *c = (queued_collective *)request;
    c->started_at_once = at_once;
    c->arena = lw_pool_take(&c->task.error, QUEUED_ARENA_BYTES);
    lw_task_start(&c->task, c->arena, c->arena ? QUEUED_ARENA_BYTES : 0, NULL);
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
    request->error = c->task.error.code;
    return NULL;
}

static void raise_error(const lw_request *request)
{
    lw_raise_for(request, &((const collective *)request)->task->error);
}

static void release(lw_request *request)
{
    lw_release_types(((collective *)request)->task);
    if (lw_checking)
        lw_end_use_of_id(request->group);
}

lwgrp_request lw_submit_task(lw_task *task, size_t size)
{
    static const lw_request_kind queued = {.take_turn = take_turn,
                                           .advance = advance,
                                           .interrupt = interrupt,
                                           .name_partner = name_partner,
                                           .raise = raise_error,
                                           .release = release};
    queued_collective *c =
        lw_new_request(&task->error, sizeof *c + size, &queued, task->function, task->group);
    if (!c) {
        lw_task_give_up(task);
        if (lw_checking)
            lw_end_use_of_id(task->group);
        return LWGRP_REQUEST_NULL;
    }
    lw_task *copy = c->base.task = memcpy(&c->task, task, offsetof(lw_task, args));
    copy->args = memcpy(c->args, task->args, size);
    copy->queued = true;
    copy->oldest = NULL;
    lw_clear_error(&copy->error);
    task->held = NULL;
    c->started_at_once = false;

    lw_request *request = &c->base.request;
    lw_engine_submit(request);
    /* An error that came with a message belongs to the wait, however early that message was. */
    if (lw_state_of(request) == LWGRP_ACTIVE || !lw_failed(copy) || !c->started_at_once ||
        copy->posted > 0)
        return lw_handle_of(request);
    task->error = copy->error;
    lw_release_request(request);
    return LWGRP_REQUEST_NULL;
}
