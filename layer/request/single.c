#include "request/single.h"

#include "real_mpi.h"
#include "request/progress.h"

static light_request *find_operation(MPI_Request handle)
{
    light_request *request = find_request((uintptr_t)handle);
    return request && request->role != MATCHED ? request : NULL;
}

/* `handle` is NULL if the request is to stay, and `flag` is NULL if the call waits. */
static int observe(const char *function, light_request *request, MPI_Request *handle, int *flag,
                   MPI_Status *status)
{
    if (!status && MPI_STATUS_IGNORE != NULL)
        return raise_on(request->comm, function, refuse_null("status"));
    const bool is_inactive = state_of(request) == INACTIVE;
    if (flag)
        *flag = is_inactive || test_request(request);
    else if (!is_inactive)
        wait_for_light(request);

    failure failed = {0};
    if (is_inactive)
        give_status(status, &empty_status);
    else if (!flag || *flag)
        report_request(request, handle, status, &failed);
    return failed.comm ? raise_failure(function, &failed) : MPI_SUCCESS;
}

int light_wait(const char *function, MPI_Request *handle, MPI_Status *status)
{
    light_request *request = find_operation(*handle);
    return request ? observe(function, request, handle, NULL, status) : raise_for_stale(function);
}

static int test(const char *function, light_request *request, MPI_Request *handle, int *flag,
                MPI_Status *status)
{
    if (!request)
        return raise_for_stale(function);
    return flag ? observe(function, request, handle, flag, status)
                : raise_on(request->comm, function, refuse_null("flag"));
}

int light_test(const char *function, MPI_Request *handle, int *flag, MPI_Status *status)
{
    return test(function, find_operation(*handle), handle, flag, status);
}

int light_get_status(const char *function, MPI_Request handle, int *flag, MPI_Status *status)
{
    return test(function, find_operation(handle), NULL, flag, status);
}

int light_cancel(const char *function, const MPI_Request *handle)
{
    light_request *request = find_operation(*handle);
    if (!request)
        return raise_for_stale(function);
    if (request->role == COLLECTIVE)
        return raise_on(request->comm, function,
                        REFUSE(MPI_ERR_REQUEST, "a collective operation cannot be cancelled"));
    if (state_of(request) != ACTIVE || request->parts[0] == LWGRP_REQUEST_NULL)
        return MPI_SUCCESS;
    return conclude(request->comm, function, lwgrp_cancel(&request->parts[0]));
}

/* MPI forbids it. But its libraries allow it once the operation has finished, except MPICH 4.0. */
static bool may_free_collective(light_request *request)
{
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 40100000
    (void)request;
    return false;
#else
    return test_request(request);
#endif
}

int light_request_free(const char *function, MPI_Request *handle)
{
    light_request *request = find_operation(*handle);
    if (!request)
        return raise_for_stale(function);
    const request_state state = state_of(request);
    if ((state == FILLING && is_persistent(request)) ||
        (state != INACTIVE && request->role == COLLECTIVE && !may_free_collective(request)))
        return raise_on(request->comm, function,
                        REFUSE(MPI_ERR_REQUEST, "the request of an active collective or "
                                                "partitioned operation cannot be freed"));
    *handle = MPI_REQUEST_NULL;
    if (state == INACTIVE)
        destroy_request(request);
    else
        keep_in_background(request);
    return MPI_SUCCESS;
}

static int start(light_request *request)
{
    if (!is_persistent(request))
        return REFUSE(MPI_ERR_REQUEST, "the request is not persistent");
    if (state_of(request) != INACTIVE)
        return REFUSE(MPI_ERR_REQUEST, "the request is already active");
    set_state(request, ACTIVE);
    const int result = request->kind->start(request);
    if (result == MPI_SUCCESS)
        add_to(&pending_requests, 1);
    else
        set_state(request, INACTIVE);
    return result;
}

int start_requests(const char *function, int count, MPI_Request handles[])
{
    int result = MPI_SUCCESS;
    for (int i = 0; i < count && result == MPI_SUCCESS; i++) {
        if (!is_light_request(handles[i])) {
            result = real_Start(&handles[i]);
            continue;
        }
        light_request *request = find_operation(handles[i]);
        result =
            request ? conclude(request->comm, function, start(request)) : raise_for_stale(function);
    }
    return result;
}

int is_light_request_complete(MPI_Request handle)
{
    light_request *request = find_operation(handle);
    return !request || state_of(request) == INACTIVE || test_request(request);
}

int refuse_light_requests(const char *function, int count, const MPI_Request handles[])
{
    const light_request *request = NULL;
    for (int i = 0; i < count && !request; i++)
        request = is_light_request(handles[i]) ? find_operation(handles[i]) : NULL;
    if (!request)
        return raise_for_stale(function);
    return raise_on(request->comm, function,
                    REFUSE(MPI_ERR_REQUEST, "it cannot take a request of a light communicator"));
}
