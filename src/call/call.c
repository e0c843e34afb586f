#include "call/call.h"

#include "check/audit.h"
#include "sched/engine.h"

#include <stdlib.h>

/* Enough that short calls allocate nothing. */
enum { ARENA_BYTES = 16 << 10 };

static void run(lw_job *job, void *args)
{
    alignas(max_align_t) char arena[ARENA_BYTES];
    lw_op op;
    if (job->group && lw_engine_busy())
        lw_engine_drain(job->group);
    lw_job_begin(job, args, &op, arena, sizeof arena);
    for (MPI_Request *request; (request = lw_op_await(&op));) {
        lw_op_completed(&op, lw_alone() ? MPI_Wait(request, MPI_STATUS_IGNORE)
                                        : lw_engine_wait(request, MPI_STATUS_IGNORE));
    }
    lw_job_end(job, args, &op, true);
}

void lw_task_free(lw_task *task)
{
    lw_job_release_types(&task->job);
    if (lw_checking)
        lw_audit_leave(task->job.group);
    lw_audit_count(LW_REQUESTS, -1);
    lw_group_release(task->job.group);
    free(task);
}

/* Returns whether a task has taken over the job. */
static bool queue(lw_call *call, void *args, size_t size)
{
    lw_job *job = &call->job;
    lw_task *task = lw_malloc(&job->error, sizeof *task + size);
    if (!task) {
        lw_job_abandon(job, args);
        return false;
    }
    task->next = NULL;
    atomic_init(&task->finished, false);
    memcpy(&task->job, job, offsetof(lw_job, error.text));
    memcpy(task->args, args, size);
    job->held = NULL;
    lw_group_hold(job->group);
    lw_audit_count(LW_REQUESTS, 1);

    if (lw_engine_submit(task)) {
        *call->request = task;
    } else {
        job->error = task->job.error;
        lw_task_free(task);
    }
    return true;
}

bool lw_launch(lw_call *call, const lw_call_signature *signature, lw_begin *begin, void *args,
               size_t size)
{
    lw_job *job = &call->job;
    job->begin = begin;
    if (lw_checking) {
        job->signature = *signature;
        if (!lw_audit_enter(&job->error, job->group, job->view.size)) {
            lw_job_abandon(job, args);
            return false;
        }
    }
    if (!call->request)
        run(job, args);
    else if (queue(call, args, size))
        return lw_ok(call);
    if (lw_checking)
        lw_audit_leave(job->group);
    return lw_ok(call);
}
