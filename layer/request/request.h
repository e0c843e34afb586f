/* A light request is one of lwgrp's, whose handle the program gets in the form of an MPI_Request.
 *
 * lwgrp returns its errors, and the layer raises them on the request's communicator. So a request's
 * hooks hold that communicator. Their data is the communicator itself, or begins with an owner.
 */
#ifndef LAYER_REQUEST_REQUEST_H
#define LAYER_REQUEST_REQUEST_H

#include "comm/errhandlers.h"

typedef struct {
    communicator *comm;
    bool is_collective;
    atomic_int unready_partitions; /* of a partitioned send that has been started */
} request_owner;

/* A zeroed heap block that begins with an owner. NULL if there is no memory. */
void *new_owner(size_t bytes, communicator *comm, bool is_collective);

/* The end of each hook `release` whose data is such a block. */
void release_owner(void *owner, int error);

/* The hooks whose data is a communicator: of a send or a receive, and of a matched message. */
extern const lwgrp_request_hooks message_hooks, matched_hooks;

/* For a light handle of a request or message. */
static inline lwgrp_request request_of(uintptr_t handle)
{
    return (lwgrp_request)(uintptr_t)number_of_handle(handle);
}

static inline MPI_Request sent_request(void)
{
    return (MPI_Request)light_handle(REQUEST_BASE, (uintptr_t)LWGRP_REQUEST_SENT);
}

/* Give the program the handle of a new request, unless `result`, which came with that, is an error.
 * The hooks take over their data in both cases. Returns `result`. */
static inline int hand_over_with(const lwgrp_request_hooks *hooks, void *data, int result,
                                 lwgrp_request request, MPI_Request *handle)
{
    lwgrp_request_set_hooks(request, hooks, data);
    if (result == MPI_SUCCESS)
        *handle = (MPI_Request)light_handle(REQUEST_BASE, (uintptr_t)request);
    return result;
}

static inline int hand_over(communicator *comm, int result, lwgrp_request request,
                            MPI_Request *handle)
{
    if (request == LWGRP_REQUEST_SENT) {
        *handle = sent_request();
        return result;
    }
    hold_communicator(comm);
    return hand_over_with(&message_hooks, comm, result, request, handle);
}

/* The same for a new request that is made of parts, whose handle is then request_of(*handle). */
int hand_over_compound(const lwgrp_request_hooks *hooks, void *owner, MPI_Request *handle);

/* Close such a request if `result`, which came from adding its parts, is a success. Otherwise
 * abandon it. Returns `result`. */
int close_compound(int result, MPI_Request *handle);

/* What the layer knows of a light request. */
typedef struct {
    lwgrp_request request;
    communicator *comm; /* NULL for a send that finished as it started */
    const lwgrp_request_hooks *hooks;
    request_owner *owner; /* or NULL */
} light_request;

/* Returns false if the handle is stale. */
static inline bool find_request(MPI_Request handle, light_request *found)
{
    void *data = NULL;
    found->request = request_of((uintptr_t)handle);
    found->hooks = lwgrp_request_get_hooks(found->request, &data);
    found->owner = found->hooks == &message_hooks || found->hooks == &matched_hooks ? NULL : data;
    found->comm = found->owner ? found->owner->comm : data;
    return found->hooks ? found->hooks != &matched_hooks : found->request == LWGRP_REQUEST_SENT;
}

/* The first failure among the requests that a call completes. All zeros means none. */
typedef struct {
    int error;
    communicator *comm; /* held; NULL if the handle was stale */
    char *cause;
} failure;

extern MPI_Status empty_status;

/* The status may be ignored. As in MPI, its MPI_ERROR stays as it is. */
static inline void give_empty_status(MPI_Status *status)
{
    if (status == MPI_STATUS_IGNORE)
        return;
    const int error = status->MPI_ERROR;
    *status = empty_status;
    status->MPI_ERROR = error;
}

/* Returns the error. `comm` is NULL for a stale handle. */
__attribute__((cold)) int note_failure(failure *first, communicator *comm, int error);

/* Wait for a light request and complete it. It notes a failure, and returns the error. */
static inline int complete_light(MPI_Request *handle, MPI_Status *status, failure *first)
{
    light_request found;
    if (*handle == sent_request()) {
        *handle = MPI_REQUEST_NULL;
        give_empty_status(status);
        return MPI_SUCCESS;
    }
    if (!find_request(*handle, &found))
        return note_failure(first, NULL, MPI_ERR_REQUEST);
    hold_communicator(found.comm);
    const int error = lwgrp_wait_status(&found.request, status);
    if (!found.request)
        *handle = MPI_REQUEST_NULL;
    if (error != MPI_SUCCESS)
        note_failure(first, found.comm, error);
    release_communicator(found.comm);
    return error;
}

/* The same for one that has finished, and is to stay. */
int look_at_light(MPI_Request handle, MPI_Status *status, failure *first);

__attribute__((cold)) int raise_noted(const char *function, failure *first);

/* Raise the failure, if there is one, and return its class. */
static inline int raise_failure(const char *function, failure *first)
{
    return first->error == MPI_SUCCESS ? MPI_SUCCESS : raise_noted(function, first);
}

/* Raise MPI_ERR_REQUEST for a light handle that is no longer valid. */
__attribute__((cold)) int raise_for_stale(const char *function);

#endif
