/* The program's own MPI requests: adopting one as a request of the library's, and waiting for some.
 */
#include "call/arguments.h"
#include "request/wait.h"
#include "transport/mpi/request.h"

#include <stdio.h>

typedef struct {
    lw_request request;
    lw_mpi_request mpi;
    lw_event ended;
    MPI_Status status;
} adopted;

static void end(lw_mpi_request *mpi, int result, const MPI_Status *status)
{
    adopted *a = LW_CONTAINER(mpi, adopted, mpi);
    a->status = *status;
    lw_event_complete(&a->ended, result);
}

static lw_event *advance(lw_request *request)
{
    adopted *a = (adopted *)request;
    if (!lw_event_done(&a->ended))
        return &a->ended;
    if (a->ended.result != MPI_SUCCESS)
        MPI_Error_class(a->ended.result, &request->error);
    return NULL;
}

static void describe(const lw_request *request, MPI_Status *status)
{
    const int error = status->MPI_ERROR;
    *status = ((const adopted *)request)->status;
    status->MPI_ERROR = error;
}

static void raise_error(const lw_request *request)
{
    lw_error error;
    lw_clear_error(&error);
    lw_mpi(&error, ((const adopted *)request)->ended.result, "the adopted MPI request");
    lw_raise_for(request, &error);
}

/* The request is MPI's, and goes on whatever becomes of the library's own messages. */
static void interrupt(lw_request *request, const lw_error *cause)
{
    (void)request;
    (void)cause;
}

static void name_partner(const lw_request *request, char text[LW_PARTNER_TEXT])
{
    (void)request;
    snprintf(text, LW_PARTNER_TEXT, "an MPI request");
}

int lwgrp_request_adopt(MPI_Request *mpi_request, MPI_Status *status, lwgrp_request *request)
{
    static const lw_request_kind kind = {.advance = advance,
                                         .interrupt = interrupt,
                                         .name_partner = name_partner,
                                         .describe = describe,
                                         .raise = raise_error};
    lw_call call;
    lw_error *error = &call.task.error;
    if (request)
        *request = LWGRP_REQUEST_NULL;
    if (!lw_open(&call, __func__) || !lw_given(&call, "mpi_request", mpi_request) ||
        !lw_given(&call, "request", request) ||
        (status != MPI_STATUS_IGNORE && !lw_given(&call, "status", status)))
        return lw_close(&call);
    if (*mpi_request == MPI_REQUEST_NULL) {
        lw_mpi(error, MPI_Wait(mpi_request, status), "MPI_Wait");
        return lw_close(&call);
    }

    adopted *a = lw_ready_for(error, MPI_COMM_NULL)
                     ? lw_new_request(error, sizeof *a, &kind, __func__, NULL)
                     : NULL;
    if (a) {
        a->request.status = status;
        a->mpi = (lw_mpi_request){.handle = *mpi_request, .end = end};
        a->ended = (lw_event){.request = &a->mpi};
        *mpi_request = MPI_REQUEST_NULL;
        *request = lw_handle_of(&a->request);
        lw_engine_submit(&a->request);
    }
    return lw_close(&call);
}

int lwgrp_wait_mpi(int n, MPI_Request requests[], MPI_Status *statuses)
{
    lw_call call;
    if (!lw_open(&call, __func__) || !(n >= 0 || lw_refuse_count(&call, "n", -1, n)) ||
        (n > 0 &&
         !(lw_given(&call, "requests", requests) && lw_ready_for(&call.task.error, MPI_COMM_NULL))))
        return lw_close(&call);
    const bool ignored = statuses == MPI_STATUSES_IGNORE;
    for (int i = 0; i < n; i++) {
        MPI_Status *status = ignored ? MPI_STATUS_IGNORE : &statuses[i];
        const int result = lw_wait_for_mpi(__func__, &requests[i], status);
        if (!ignored)
            status->MPI_ERROR = result;
        lw_mpi(&call.task.error, result, "one of the requests");
    }
    if (lw_ok(&call))
        return LWGRP_SUCCESS;
    /* MPI has raised the error already, on the request's own communicator. */
    lw_remember(&call.task.error, __func__);
    return MPI_ERR_IN_STATUS;
}
