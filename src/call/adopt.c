/* One of the program's MPI requests, as a light request. */
#include "base/leaks.h"
#include "call/arguments.h"
#include "sched/engine.h"
#include "transport/mpi.h"

typedef struct {
    lw_light_request light;
    lw_transfer transfer;
    MPI_Status status;
    MPI_Status *wanted; /* the program's, or MPI_STATUS_IGNORE */
} adopted;

static lw_transfer *advance(lw_light_request *light)
{
    adopted *a = (adopted *)light;
    if (!lw_transfer_done(&a->transfer))
        return &a->transfer;
    a->status.MPI_ERROR = a->transfer.result;
    if (a->wanted != MPI_STATUS_IGNORE)
        *a->wanted = a->status;
    light->failed = a->transfer.result != MPI_SUCCESS;
    return NULL;
}

/* The request is MPI's, and goes on whatever becomes of the library's own messages. */
static void interrupt(lw_light_request *light, const lw_error *cause)
{
    (void)light;
    (void)cause;
}

/* MPI has called the handler of the request's own communicator already. */
static int report(lw_light_request *light)
{
    lw_error error;
    lw_clear_error(&error);
    lw_mpi(&error, ((const adopted *)light)->transfer.result, "the adopted MPI request");
    lw_remember(&error, light->function);
    return error.code;
}

static void release(lw_light_request *light)
{
    lw_count_alive(LW_REQUESTS, -1);
    lw_pool_give(light, sizeof(adopted));
}

static const lw_light_kind kind = {advance, interrupt, report, release};

int lwgrp_request_adopt(MPI_Request *mpi_request, MPI_Status *status, lwgrp_request *request)
{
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
        *a = (adopted){.light = {.kind = &kind, .function = __func__, .partner = MPI_UNDEFINED},
                       .wanted = status};
        lw_mpi_adopt(&a->transfer, *mpi_request, &a->status);
        *mpi_request = MPI_REQUEST_NULL;
        lw_count_alive(LW_REQUESTS, 1);
        *request = lw_engine_submit_light(&a->light);
    }
    return lw_close(&call);
}
