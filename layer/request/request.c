#define _POSIX_C_SOURCE 200809L
#include "request/request.h"

#include <stdlib.h>
#include <string.h>

slot_table light_requests = {.mutex = PTHREAD_MUTEX_INITIALIZER};
atomic_int pending_requests;
MPI_Status empty_status;

void refuse_new_request(const request_kind *kind, void *data)
{
    if (kind && kind->release)
        kind->release(data);
    record_error("out of memory, or %d light requests are alive", SLOT_PLACES - 1);
}

void destroy_request(light_request *request)
{
    if (request->kind && request->kind->release)
        request->kind->release(request->data);
    if (request->cause)
        free(request->cause);
    release_communicator(request->comm);
    give_slot(&light_requests, &request->slot);
}

void finish_request(light_request *request, int result)
{
    if (result == MPI_SUCCESS && request->kind && request->kind->finish)
        result = request->kind->finish(request);
    request->error = result;
    if (result != MPI_SUCCESS) {
        free(request->cause);
        request->cause = strdup(error_text());
    }
    set_state(request, FINISHED);
    add_to(&pending_requests, -1);
}

bool test_request(light_request *request)
{
    request_state state = state_of(request);
    if (state == FILLING)
        lwgrp_progress();
    if (state == FILLING && request->kind->is_full && request->kind->is_full(request))
        set_state(request, state = ACTIVE);
    if (state != ACTIVE)
        return state == FINISHED;
    int done = 0;
    const int result = lwgrp_testall(request->part_count, request->parts, &done);
    if (done)
        finish_request(request, result);
    return done;
}

int report_request(light_request *request, MPI_Request *handle, MPI_Status *status, failure *first)
{
    const int error = request->error;
    give_status(status, &request->status);
    if (error != MPI_SUCCESS && !first->comm) {
        *first = (failure){error, request->comm, request->cause ? strdup(request->cause) : NULL};
        hold_communicator(first->comm);
    }
    if (handle && is_persistent(request)) {
        set_state(request, INACTIVE);
    } else if (handle) {
        *handle = MPI_REQUEST_NULL;
        destroy_request(request);
    }
    return error;
}

int raise_failure(const char *function, failure *first)
{
    if (!first->comm)
        return MPI_SUCCESS;
    record_error("%s", first->cause ? first->cause : "a request has failed");
    free(first->cause);
    raise_on(first->comm, function, first->error);
    release_communicator(first->comm);
    return first->error;
}

int raise_for_stale(const char *function)
{
    return raise_on(NULL, function,
                    REFUSE(MPI_ERR_REQUEST, "the handle has already been completed or freed"));
}
