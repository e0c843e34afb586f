#include "call/call.h"

#include "base/leaks.h"
#include "base/pool.h"
#include "check/agree.h"
#include "check/overlap.h"
#include "sched/driver.h"
#include "sched/engine.h"

/* Enough that short calls allocate nothing. */
enum { ARENA_BYTES = 16 << 10 };

static bool run(lw_task *task)
{
    alignas(max_align_t) char arena[ARENA_BYTES];
    lw_short_round short_round;
    task->queued = false;
    const bool alone = !lw_engine_busy();
    if (!alone)
        lw_engine_drain(task->group);
    lw_task_start(task, arena, sizeof arena, alone && lw_engine_may_block() ? &short_round : NULL);
    for (lw_transfer *transfer; !lw_task_stopped(task) && (transfer = lw_task_advance(task));)
        lw_engine_wait(task, transfer);
    lw_task_end(task, true);
    return !lw_failed(task);
}

static void release(lw_task *task)
{
    if (task->held)
        lw_release_types(task);
    lw_count_alive(LW_REQUESTS, -1);
    lw_group *group = task->group;
    lw_pool_give(task, task->bytes);
    lw_group_release(group);
}

void lw_task_free(lw_task *task)
{
    if (lw_checking)
        lw_end_use_of_id(task->group);
    release(task);
}

/* Returns whether the program now has a request. */
__attribute__((noinline)) static bool queue(lw_call *call, size_t size)
{
    typedef struct {
        lw_task task;
        max_align_t args[];
    } queued;

    lw_task *original = &call->task;
    queued *copy = lw_pool_take(&original->error, sizeof *copy + size);
    if (!copy) {
        lw_task_abandon(original);
        return false;
    }
    lw_task *task = memcpy(&copy->task, original, offsetof(lw_task, args));
    task->args = memcpy(copy->args, original->args, size);
    task->queued = true;
    task->bytes = sizeof *copy + size;
    lw_clear_error(&task->error);
    original->held = NULL;
    lw_group_hold(task->group);
    lw_count_alive(LW_REQUESTS, 1);

    if (lw_engine_submit(task)) {
        *call->request = task;
        return true;
    }
    original->error = task->error;
    release(task);
    return false;
}

static lw_phase *begin_with_check(lw_task *task, void *args)
{
    return lw_sequence(task, lw_agree(task, &task->signature, ""), task->after_check(task, args));
}

__attribute__((cold, noinline)) static bool
launch_with_check(lw_call *call, const lw_call_signature *signature, size_t size)
{
    lw_task *task = &call->task;
    if (signature) {
        task->after_check = task->begin;
        task->begin = begin_with_check;
        task->signature = *signature;
    }
    if (!lw_begin_use_of_id(&task->error, task->group, task->whole.size)) {
        lw_task_abandon(task);
        return false;
    }
    if (!call->request)
        run(task);
    else if (queue(call, size))
        return true;
    lw_end_use_of_id(task->group);
    return lw_ok(call);
}

bool lw_launch(lw_call *call, const lw_call_signature *signature, lw_begin *begin, void *args,
               size_t size)
{
    call->task.begin = begin;
    call->task.args = args;
    if (lw_checking)
        return launch_with_check(call, signature, size);
    return call->request ? queue(call, size) : run(&call->task);
}
