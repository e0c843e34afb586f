#include "request/compound.h"

#include "data/held.h"
#include "request/wait.h"

static const lw_request *first_part(const lw_request *request)
{
    return ((const lw_compound *)request)->first_part;
}

static void interrupt(lw_request *request, const lw_error *cause)
{
    for (lw_request *part = ((lw_compound *)request)->first_part; part; part = part->next_part)
        if (lw_state_of(part) == LWGRP_ACTIVE)
            part->kind->interrupt(part, cause);
}

static bool cancel(lw_request *request)
{
    bool has_send = false;
    for (lw_request *part = ((lw_compound *)request)->first_part; part; part = part->next_part)
        has_send |= part->kind->cancel && part->kind->cancel(part);
    return has_send;
}

static void describe(const lw_request *request, MPI_Status *status)
{
    const lw_request *part = first_part(request);
    if (part && part->kind->describe)
        part->kind->describe(part, status);
    else
        lw_fill_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
}

static void raise_error(const lw_request *request)
{
    const lw_request *part = first_part(request);
    while (part->error != request->error)
        part = part->next_part;
    part->kind->raise(part);
}

void lw_deactivate(lw_compound *compound)
{
    for (lw_request *part; (part = compound->first_part); lw_release_request(part))
        compound->first_part = part->next_part;
    compound->awaited_part = NULL;
    compound->request.error = LWGRP_SUCCESS;
    compound->request.is_cancelled_send = false;
    lw_set_state(&compound->request, LWGRP_INACTIVE);
}

static void release(lw_request *request)
{
    lw_deactivate((lw_compound *)request);
    lw_release_type(((lw_compound *)request)->held_type);
}

void *lw_new_compound(lw_error *error, size_t bytes, int (*start)(lw_compound *compound),
                      const char *function, lw_group *group)
{
    static const lw_request_kind kind = {.interrupt = interrupt,
                                         .cancel = cancel,
                                         .describe = describe,
                                         .raise = raise_error,
                                         .release = release,
                                         .is_compound = true};
    lw_compound *compound = lw_new_request(error, bytes, &kind, function, group);
    if (!compound)
        return NULL;
    compound->start = start;
    compound->first_part = compound->awaited_part = NULL;
    compound->unfinished = 0;
    compound->held_type = MPI_DATATYPE_NULL;
    compound->is_open = !start;
    if (start)
        lw_set_state(&compound->request, LWGRP_INACTIVE);
    return compound;
}

static int start_by_hook(lw_compound *compound)
{
    const lw_request *request = &compound->request;
    return request->hooks->start(lw_handle_of(request), request->data);
}

int lwgrp_request_create(const lwgrp_request_hooks *hooks, void *data, lwgrp_request *request)
{
    if (!request)
        return lw_refuse_handle(__func__, "request", NULL);
    lw_error error;
    lw_clear_error(&error);
    lw_request *made = lw_new_compound(
        &error, sizeof(lw_compound), hooks && hooks->start ? start_by_hook : NULL, __func__, NULL);
    *request = made ? lw_handle_of(made) : LWGRP_REQUEST_NULL;
    if (!made)
        return lw_raise(&error, __func__, MPI_COMM_NULL);
    made->hooks = hooks;
    made->data = data;
    return LWGRP_SUCCESS;
}

static lw_compound *find_open(lwgrp_request handle)
{
    lw_compound *found = (lw_compound *)lw_find_request(handle);
    return found && found->request.kind->is_compound && found->is_open ? found : NULL;
}

int lwgrp_request_add(lwgrp_request request, lwgrp_request *part)
{
    lw_compound *compound = find_open(request);
    lw_request *found = lw_request_at(part);
    if (!compound)
        return lw_refuse(__func__, MPI_ERR_REQUEST, "request is not open");
    if (!found && !lw_is_null_or_sent(part))
        return lw_refuse_handle(__func__, "part", part);
    if (found && (lw_is_persistent(found) || found == &compound->request))
        return lw_refuse(__func__, MPI_ERR_REQUEST, "part is persistent, or is the request itself");
    *part = LWGRP_REQUEST_NULL;
    if (found) {
        lw_drop_handle(found);
        lw_engine_add_part(compound, found);
    }
    return LWGRP_SUCCESS;
}

int lwgrp_request_close(lwgrp_request request)
{
    lw_compound *compound = find_open(request);
    if (!compound)
        return lw_refuse(__func__, MPI_ERR_REQUEST, "request is not open");
    lw_engine_close(compound);
    return LWGRP_SUCCESS;
}

static int start(const char *function, const lwgrp_request *handle)
{
    lw_request *request = lw_request_at(handle);
    if (!request)
        return lw_refuse_handle(function, "request", handle);
    if (!lw_is_persistent(request) || lw_state_of(request) != LWGRP_INACTIVE)
        return lw_refuse(function, MPI_ERR_REQUEST, "request is %s",
                         lw_is_persistent(request) ? "already active" : "not persistent");
    lw_compound *compound = (lw_compound *)request;
    compound->is_open = true;
    lw_set_state(request, LWGRP_ACTIVE);
    const int result = compound->start(compound);
    if (result != LWGRP_SUCCESS && lw_give_up(request))
        lw_deactivate(compound);
    return result;
}

int lwgrp_start(lwgrp_request *request)
{
    return start(__func__, request);
}

int lwgrp_startall(int n, lwgrp_request requests[])
{
    if (n < 0)
        return lw_refuse(__func__, MPI_ERR_COUNT, "n is %d, but must not be negative", n);
    int result = LWGRP_SUCCESS;
    for (int i = 0; i < n && result == LWGRP_SUCCESS; i++)
        result = start(__func__, requests ? &requests[i] : NULL);
    return result;
}
