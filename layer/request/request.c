#define _POSIX_C_SOURCE 200809L
#include "request/request.h"

#include <stdlib.h>
#include <string.h>

MPI_Status empty_status;

static void release_comm(void *comm, int error)
{
    if (error != MPI_SUCCESS)
        raise_on(comm, "a buffered send or a freed request", error);
    release_communicator(comm);
}

const lwgrp_request_hooks message_hooks = {.release = release_comm};
const lwgrp_request_hooks matched_hooks = {.release = release_comm};

void *new_owner(size_t bytes, communicator *comm, bool is_collective)
{
    request_owner *owner = calloc(1, bytes);
    if (owner) {
        owner->comm = comm;
        owner->is_collective = is_collective;
        hold_communicator(comm);
    }
    return owner;
}

void release_owner(void *owner, int error)
{
    communicator *comm = ((request_owner *)owner)->comm;
    free(owner);
    release_comm(comm, error);
}

int hand_over_compound(const lwgrp_request_hooks *hooks, void *owner, MPI_Request *handle)
{
    lwgrp_request request = LWGRP_REQUEST_NULL;
    const int result = owner ? lwgrp_request_create(hooks, owner, &request) : refuse_for_memory();
    if (result == MPI_SUCCESS)
        *handle = (MPI_Request)light_handle(REQUEST_BASE, (uintptr_t)request);
    else if (owner)
        hooks->release(owner, MPI_SUCCESS);
    return result;
}

int close_compound(int result, MPI_Request *handle)
{
    lwgrp_request request = request_of((uintptr_t)*handle);
    if (result == MPI_SUCCESS)
        return lwgrp_request_close(request);
    *handle = MPI_REQUEST_NULL;
    lwgrp_request_abandon(&request);
    return result;
}

static int refuse_stale(void)
{
    return REFUSE(MPI_ERR_REQUEST, "the handle has already been completed or freed");
}

int note_failure(failure *first, communicator *comm, int error)
{
    if (!comm)
        refuse_stale();
    if (first->error == MPI_SUCCESS) {
        *first = (failure){error, comm, strdup(error_text())};
        if (comm)
            hold_communicator(comm);
    }
    return error;
}

int look_at_light(MPI_Request handle, MPI_Status *status, failure *first)
{
    light_request found;
    if (!find_request(handle, &found))
        return note_failure(first, NULL, MPI_ERR_REQUEST);
    const int error = lwgrp_request_get_status(found.request, &(int){0}, status);
    return error == MPI_SUCCESS ? error : note_failure(first, found.comm, error);
}

int raise_noted(const char *function, failure *first)
{
    record_error("%s", first->cause ? first->cause : "a request has failed");
    free(first->cause);
    raise_on(first->comm, function, first->error);
    if (first->comm)
        release_communicator(first->comm);
    return first->error;
}

int raise_for_stale(const char *function)
{
    return raise_on(NULL, function, refuse_stale());
}
