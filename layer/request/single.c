#include "request/single.h"

#include "real_mpi.h"
#include "request/request.h"

static int refuse_output(const char *function, MPI_Request handle, const char *name)
{
    light_request found;
    return find_request(handle, &found) ? raise_on(found.comm, function, refuse_null(name))
                                        : raise_for_stale(function);
}

static bool is_missing(const MPI_Status *status)
{
    return !status && MPI_STATUS_IGNORE != NULL;
}

int light_wait(const char *function, MPI_Request *handle, MPI_Status *status)
{
    failure failed = {0};
    if (is_missing(status))
        return refuse_output(function, *handle, "status");
    lwgrp_count_call();
    complete_light(handle, status, &failed);
    return raise_failure(function, &failed);
}

int test_light(MPI_Request handle)
{
    lwgrp_request request = request_of((uintptr_t)handle);
    int flag = true;
    if (handle != sent_request() && lwgrp_request_state_of(request) == LWGRP_ACTIVE)
        lwgrp_request_done(request, &flag);
    return flag;
}

int light_test(const char *function, MPI_Request *handle, int *flag, MPI_Status *status)
{
    if (!flag || is_missing(status))
        return refuse_output(function, *handle, flag ? "status" : "flag");
    *flag = test_light(*handle);
    return *flag ? light_wait(function, handle, status) : MPI_SUCCESS;
}

int light_get_status(const char *function, MPI_Request handle, int *flag, MPI_Status *status)
{
    failure failed = {0};
    if (!flag || is_missing(status))
        return refuse_output(function, handle, flag ? "status" : "flag");
    *flag = test_light(handle);
    if (*flag)
        look_at_light(handle, status, &failed);
    return raise_failure(function, &failed);
}

static bool is_collective(const light_request *found)
{
    return found->owner && found->owner->is_collective;
}

int light_cancel(const char *function, const MPI_Request *handle)
{
    light_request found;
    if (!find_request(*handle, &found))
        return raise_for_stale(function);
    return conclude(found.comm, function,
                    is_collective(&found)
                        ? REFUSE(MPI_ERR_REQUEST, "a collective operation cannot be cancelled")
                        : lwgrp_cancel(&found.request));
}

/* MPI forbids it. But its libraries allow it once the operation has finished, except MPICH 4.0. */
static bool may_free_collective(MPI_Request handle)
{
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 40100000
    return lwgrp_request_state_of(request_of((uintptr_t)handle)) == LWGRP_INACTIVE;
#else
    return test_light(handle);
#endif
}

int light_request_free(const char *function, MPI_Request *handle)
{
    light_request found;
    if (!find_request(*handle, &found))
        return raise_for_stale(function);
    if (is_collective(&found) ? !may_free_collective(*handle)
                              : found.owner && found.owner->unready_partitions > 0)
        return raise_on(found.comm, function,
                        REFUSE(MPI_ERR_REQUEST, "the request of an active collective or "
                                                "partitioned operation cannot be freed"));
    *handle = MPI_REQUEST_NULL;
    return lwgrp_request_free(&found.request);
}

static int start(const char *function, MPI_Request handle)
{
    light_request found;
    if (!find_request(handle, &found))
        return raise_for_stale(function);
    return conclude(found.comm, function,
                    lwgrp_request_state_of(found.request) == LWGRP_INACTIVE
                        ? lwgrp_start(&found.request)
                        : REFUSE(MPI_ERR_REQUEST, "the request is not persistent, or is active"));
}

int start_requests(const char *function, int count, MPI_Request handles[])
{
    int result = MPI_SUCCESS;
    for (int i = 0; i < count && result == MPI_SUCCESS; i++)
        result =
            is_light_request(handles[i]) ? start(function, handles[i]) : real_Start(&handles[i]);
    return result;
}

int refuse_light_requests(const char *function, const MPI_Request handles[])
{
    light_request found;
    while (!is_light_request(*handles))
        handles++;
    if (!find_request(*handles, &found))
        return raise_for_stale(function);
    return raise_on(found.comm, function,
                    REFUSE(MPI_ERR_REQUEST, "it cannot take a request of a light communicator"));
}
