/* One of the program's MPI requests, as a request of the library's. */
#include "base/leaks.h"
#include "call/arguments.h"
#include "sched/engine.h"
#include "transport/mpi/request.h"

#include <stdio.h>

typedef struct {
    lw_request request;
    lw_mpi_request mpi;
    lw_event ended;
    MPI_Status status;
    lw_error error;
} adopted;

static void end(lw_mpi_request *mpi, int result, const MPI_Status *status)
{
    adopted *a = LW_CONTAINER(mpi, adopted, mpi);
    a->status = *status;
    a->status.MPI_ERROR = result;
    lw_event_complete(&a->ended, result);
}

static lw_event *advance(lw_request *request)
{
    adopted *a = (adopted *)request;
    if (!lw_event_done(&a->ended))
        return &a->ended;
    if (request->status != MPI_STATUS_IGNORE)
        *request->status = a->status;
    lw_mpi(&a->error, a->ended.result, "the adopted MPI request");
    return NULL;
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

static void release(lw_request *request)
{
    lw_count_alive(LW_REQUESTS, -1);
    lw_pool_give(request, sizeof(adopted));
}

int lwgrp_request_adopt(MPI_Request *mpi_request, MPI_Status *status, lwgrp_request *request)
{
    static const lw_request_kind kind = {NULL, advance, interrupt, NULL, name_partner, release};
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

    adopted *a = lw_ready_for(error, MPI_COMM_NULL) ? lw_pool_take(error, sizeof *a) : NULL;
    if (a) {
        a->request =
            (lw_request){.kind = &kind, .function = __func__, .error = &a->error, .status = status};
        a->mpi = (lw_mpi_request){.handle = *mpi_request, .end = end};
        a->ended = (lw_event){.request = &a->mpi};
        lw_clear_error(&a->error);
        *mpi_request = MPI_REQUEST_NULL;
        lw_count_alive(LW_REQUESTS, 1);
        lw_engine_submit(*request = &a->request);
    }
    return lw_close(&call);
}
