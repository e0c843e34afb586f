#include "request/request.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

static_assert(LWGRP_HANDLE_BITS == LW_SHORT_HANDLE_BITS, "the public header must say the same");

lw_handles lw_requests;
pthread_mutex_t lw_requests_mutex = PTHREAD_MUTEX_INITIALIZER;

void lw_release_request(lw_request *request)
{
    lw_group *group = request->group;
    const int unreported = request->ownership == LW_FREED ? request->error : LWGRP_SUCCESS;
    if (request->handle)
        lw_drop_handle(request);
    if (unreported)
        request->kind->raise(request);
    if (request->kind->release)
        request->kind->release(request);
    if (request->hooks && request->hooks->release)
        request->hooks->release(request->data, unreported);
    lw_count_alive(request->kind->is_matched_message ? LW_MATCHED_MESSAGES : LW_REQUESTS, -1);
    lw_pool_give(request, request->bytes);
    if (group)
        lw_group_release(group);
}

static MPI_Status empty_status;

void lw_learn_empty_status(void)
{
    MPI_Status_set_cancelled(&empty_status, 0);
    MPI_Status_set_elements(&empty_status, MPI_BYTE, 0);
}

/* MPI takes long to set a length, and a program's messages often repeat theirs. */
static MPI_Status latest_status;
static size_t latest_bytes;

__attribute__((noinline)) static void set_length(MPI_Status *status, size_t bytes)
{
    if (bytes <= INT_MAX)
        MPI_Status_set_elements(status, MPI_BYTE, (int)bytes);
    else
        MPI_Status_set_elements_x(status, MPI_BYTE, (MPI_Count)bytes);
    if (lw_threaded)
        return;
    latest_status = *status;
    latest_bytes = bytes;
}

void lw_fill_status(MPI_Status *status, int source, int tag, size_t bytes)
{
    if (status == MPI_STATUS_IGNORE)
        return;
    const int error = status->MPI_ERROR;
    const bool is_known = bytes == 0 || bytes == latest_bytes;
    *status = is_known && bytes > 0 ? latest_status : empty_status;
    status->MPI_ERROR = error;
    status->MPI_SOURCE = source;
    status->MPI_TAG = tag;
    if (!is_known)
        set_length(status, bytes);
}

void lw_raise_for(const lw_request *request, const lw_error *error)
{
    const lw_group *group = request->group;
    if (group)
        lw_raise_through(error, request->function, group->family->comm, &group->handler);
    else
        lw_remember(error, request->function);
}

int lw_refuse(const char *function, int code, const char *format, ...)
{
    lw_error error = {.code = code};
    va_list values;
    va_start(values, format);
    vsnprintf(error.text, sizeof error.text, format, values);
    va_end(values);
    return lw_raise(&error, function, MPI_COMM_NULL);
}

int lw_refuse_handle(const char *function, const char *name, const lwgrp_request *handle)
{
    if (!handle)
        return lw_refuse(function, MPI_ERR_ARG, "%s is NULL", name);
    const char *what = "a request that has been completed or freed through another variable";
    if (lw_is_null_or_sent(handle))
        what = *handle ? "a send that has finished" : "LWGRP_REQUEST_NULL";
    return lw_refuse(function, MPI_ERR_REQUEST, "%s is %s", name, what);
}

lwgrp_request_state lwgrp_request_state_of(lwgrp_request request)
{
    const lw_request *found = lw_find_request(request);
    if (found)
        return lw_state_of(found);
    return !request ? LWGRP_INACTIVE : request == LWGRP_REQUEST_SENT ? LWGRP_FINISHED : LWGRP_STALE;
}

__attribute__((noinline)) static int
run_or_refuse_hooks(lwgrp_request request, const lwgrp_request_hooks *hooks, void *data)
{
    static const char function[] = "lwgrp_request_set_hooks";
    if (hooks && lw_find_request(request))
        return lw_refuse(function, MPI_ERR_REQUEST, "request has hooks already");
    if (!hooks || !lw_is_null_or_sent(&request))
        return lw_refuse_handle(function, hooks ? "request" : "hooks", hooks ? &request : NULL);
    if (hooks->report)
        hooks->report(data, LWGRP_SUCCESS);
    if (hooks->release)
        hooks->release(data, LWGRP_SUCCESS);
    return LWGRP_SUCCESS;
}

int lwgrp_request_set_hooks(lwgrp_request request, const lwgrp_request_hooks *hooks, void *data)
{
    lw_request *found = lw_find_request(request);
    if (!found || found->hooks || !hooks)
        return run_or_refuse_hooks(request, hooks, data);
    found->hooks = hooks;
    found->data = data;
    return LWGRP_SUCCESS;
}

const lwgrp_request_hooks *lwgrp_request_get_hooks(lwgrp_request request, void **data)
{
    const lw_request *found = lw_find_request(request);
    *data = found && found->hooks ? found->data : NULL;
    return found ? found->hooks : NULL;
}
