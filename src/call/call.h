/* One public call, from its entry point to its return.
 *
 * An entry point opens the call on its group, checks the arguments, launches the task if all is
 * well, and returns what lw_close() gives. Each check returns whether it passed.
 *
 * A blocking call runs its task where it stands. A non-blocking call submits a copy of it.
 */
#ifndef LW_CALL_CALL_H
#define LW_CALL_CALL_H

#include "call/held_types.h"
#include "call/runtime.h"

#include <lwgrp/request.h>

typedef struct {
    lwgrp_request *request; /* NULL in a blocking call */
    lw_task task;
    lw_place place; /* behind the view of a bare chain or ring */
} lw_call;

/* Set all that a new call needs, except its group and view. */
static inline void lw_clear_call(lw_call *call, const char *function)
{
    call->request = NULL;
    call->task.function = function;
    call->task.conclude = NULL;
    call->task.held = NULL;
    lw_clear_error(&call->task.error);
}

/* Open a call with no group. The layers above open theirs on top of it. */
static inline bool lw_open(lw_call *call, const char *function)
{
    lw_clear_call(call, function);
    call->task.whole = (lw_view){.comm = MPI_COMM_NULL};
    call->task.group = NULL;
    return lw_runtime_started() || lw_read_environment(&call->task.error);
}

static inline bool lw_ok(const lw_call *call)
{
    return !lw_failed(&call->task);
}

/* Whether there is anything to do: no error so far, and a group that is not null. */
static inline bool lw_live(const lw_call *call)
{
    return lw_ok(call) && call->task.whole.size > 0;
}

#define LW_REFUSE(call, ...) LW_FAIL(&(call)->task.error, __VA_ARGS__)

/* Run the task or, in a non-blocking call, queue it with a copy of its arguments. Only LWGRP_CHECK
 * reads the signature, and it leaves a task with none alone. */
bool lw_launch(lw_call *call, const lw_call_signature *signature, lw_begin *begin, void *args,
               size_t size);

/* Raise the error of a call that has failed, and return its class. */
__attribute__((cold)) int lw_raise_in(const lw_call *call);

static inline int lw_close(lw_call *call)
{
    lw_task *task = &call->task;
    if (task->held)
        lw_release_types(task);
    return lw_ok(call) ? LWGRP_SUCCESS : lw_raise_in(call);
}

#endif
