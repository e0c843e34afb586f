#include "call/call.h"

#include "base/leaks.h"
#include "call/collective.h"
#include "check/agree.h"
#include "check/overlap.h"
#include "sched/driver.h"

static bool launch(lw_call *call, size_t size)
{
    if (!call->request)
        return lw_run_task(&call->task);
    *call->request = lw_submit_task(&call->task, size);
    return *call->request;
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
        task->signature.site = lw_site_if_checking(task->function);
    }
    if (!lw_begin_use_of_id(&task->error, task->group, task->whole.size)) {
        lw_task_give_up(task);
        return false;
    }
    const bool launched = launch(call, size);
    if (!call->request)
        lw_end_use_of_id(task->group);
    return launched;
}

bool lw_launch(lw_call *call, const lw_call_signature *signature, lw_begin *begin, void *args,
               size_t size)
{
    call->task.begin = begin;
    call->task.args = args;
    return lw_checking ? launch_with_check(call, signature, size) : launch(call, size);
}

int lw_raise_in(const lw_call *call)
{
    const lw_task *task = &call->task;
    if (!task->group)
        return lw_raise(&task->error, task->function, task->whole.comm);
    return lw_raise_through(&task->error, task->function, task->whole.comm, &task->group->handler);
}
