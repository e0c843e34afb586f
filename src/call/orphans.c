/* The calls that cancel a request, or give it up without completing it. */
#include "base/clock.h"
#include "call/arguments.h"
#include "sched/wait.h"

#include <lwgrp/messages.h>

static bool open_on(lw_call *call, const char *function, const lwgrp_request *request)
{
    return lw_open(call, function) && lw_given(call, "request", request);
}

static bool refuse(lw_call *call, const lw_request *request, const char *what)
{
    return LW_REFUSE(call, MPI_ERR_REQUEST,
                     "request is %s%s, but only one from lwgrp_comm_irecv or from a send can be %s",
                     request ? "from " : "LWGRP_REQUEST_NULL", request ? request->function : "",
                     what);
}

int lwgrp_cancel(lwgrp_request *request)
{
    lw_call call;
    if (open_on(&call, __func__, request) &&
        ((*request && (*request)->kind->cancel) || refuse(&call, *request, "cancelled")))
        (*request)->kind->cancel(*request);
    return lw_close(&call);
}

int lwgrp_request_free(lwgrp_request *request)
{
    lw_call call;
    if (!open_on(&call, __func__, request) ||
        !((*request && !(*request)->kind->start) || refuse(&call, *request, "freed")))
        return lw_close(&call);
    /* An adopted request is MPI's to finish, and MPI reports its error. */
    lw_engine_adopt_orphan(*request, !(*request)->kind->cancel);
    *request = LWGRP_REQUEST_NULL;
    lw_engine_give_turn();
    return LWGRP_SUCCESS;
}

int lwgrp_request_abandon(lwgrp_request *request)
{
    static const double patience = 1;
    lw_call call;
    if (!open_on(&call, __func__, request) || !*request)
        return lw_close(&call);
    lw_request *r = *request;
    lw_error *cause = &call.task.error;
    lw_record(cause, MPI_ERR_OTHER, "the operation has been abandoned");
    lw_wait wait = {.subject = lw_subject_of(r), .must_return = true};
    double began = 0;
    if (lw_engine_interrupt(r, cause) && r->group)
        while (!lw_request_finished(r) && !lw_has_lasted(&began, patience))
            lw_wait_turn(&wait);
    lw_engine_adopt_orphan(r, true);
    *request = LWGRP_REQUEST_NULL;
    return LWGRP_SUCCESS;
}
