/* One public call, from its entry point to its return.
 *
 * An entry point opens the call on its group, checks the arguments, launches the operation if all
 * is well, and returns what lw_close() gives. Each check returns whether it passed.
 */
#ifndef LW_CALL_CALL_H
#define LW_CALL_CALL_H

#include "call/runtime.h"
#include "sched/fold.h"
#include "sched/job.h"

#include <lwgrp/request.h>

typedef struct {
    lwgrp_request *request; /* NULL in a blocking call */
    lw_job job;
    lw_place place; /* behind the view of a bare chain or ring */
} lw_call;

/* Open a call with no group. The layers above open theirs on top of it. */
static inline bool lw_open(lw_call *call, const char *function)
{
    call->request = NULL;
    call->job.function = function;
    call->job.view = (lw_view){.comm = MPI_COMM_NULL};
    call->job.group = NULL;
    call->job.settle = NULL;
    call->job.held = NULL;
    call->job.error.code = LWGRP_SUCCESS;
    return lw_ready(&call->job.error);
}

static inline bool lw_ok(const lw_call *call)
{
    return call->job.error.code == LWGRP_SUCCESS;
}

/* Whether there is anything to do: no error so far, and a group that is not null. */
static inline bool lw_live(const lw_call *call)
{
    return lw_ok(call) && call->job.view.size > 0;
}

#define LW_REFUSE(call, ...) LW_FAIL(&(call)->job.error, __VA_ARGS__)

/* Run the operation or, in a non-blocking call, queue it with a copy of its arguments. Only
 * LWGRP_CHECK reads the signature. */
bool lw_launch(lw_call *call, const lw_call_signature *signature, lw_begin *begin, void *args,
               size_t size);

static inline int lw_close(lw_call *call)
{
    lw_job *job = &call->job;
    if (job->held)
        lw_job_release_types(job);
    return lw_ok(call) ? LWGRP_SUCCESS : lw_raise(&job->error, job->function, job->view.comm);
}

/* Free a task that has finished or never started. */
void lw_task_free(struct lwgrp_task *task);

#endif
