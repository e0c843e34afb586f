/* The calls that cancel a request, or give it up without completing it. */
#include "request/wait.h"

#include <lwgrp/messages.h>

static int refuse(const char *function, const lw_request *request, const char *what)
{
    return lw_refuse(function, MPI_ERR_REQUEST,
                     "request is %s%s, but only one from lwgrp_comm_irecv or from a send can be %s",
                     request ? "from " : "LWGRP_REQUEST_NULL", request ? request->function : "",
                     what);
}

int lwgrp_cancel(lwgrp_request *request)
{
    lw_request *found = lw_request_at(request);
    if (!found && !lw_is_null_or_sent(request))
        return lw_refuse_handle(__func__, "request", request);
    if (found ? !found->kind->cancel : *request != LWGRP_REQUEST_SENT)
        return refuse(__func__, found, "cancelled");
    if (found)
        lw_engine_cancel(found);
    return LWGRP_SUCCESS;
}

/* Nobody may come to receive a send that was cancelled. An adopted request is MPI's to finish, and
 * MPI reports its error. So MPI_Finalize waits for neither. */
static lw_ownership ownership_after_free(const lw_request *request)
{
    const bool is_adopted = !request->kind->cancel && !request->group;
    return request->is_cancelled_send || is_adopted ? LW_ABANDONED : LW_FREED;
}

int lwgrp_request_free(lwgrp_request *request)
{
    lw_request *found = lw_request_at(request);
    if (!found && !lw_is_null_or_sent(request))
        return lw_refuse_handle(__func__, "request", request);
    if (found ? found->kind->take_turn && !found->hooks : *request != LWGRP_REQUEST_SENT)
        return refuse(__func__, found, "freed");
    *request = LWGRP_REQUEST_NULL;
    if (found)
        lw_engine_adopt_orphan(found, ownership_after_free(found));
    lw_count_call();
    return LWGRP_SUCCESS;
}

int lwgrp_request_abandon(lwgrp_request *request)
{
    lw_request *found = lw_request_at(request);
    if (!found && !lw_is_null_or_sent(request))
        return lw_refuse_handle(__func__, "request", request);
    *request = LWGRP_REQUEST_NULL;
    if (!found)
        return LWGRP_SUCCESS;
    if (lw_state_of(found) == LWGRP_FINISHED)
        lw_report(found, MPI_STATUS_IGNORE);
    lw_give_up(found);
    lw_engine_adopt_orphan(found, LW_ABANDONED);
    return LWGRP_SUCCESS;
}
