/* The calls that complete requests. */
#include "request/compound.h"
#include "request/wait.h"

#include <stdio.h>

/* For a request that has finished. */
static inline void end(lw_request *request, lwgrp_request *handle, MPI_Status *status)
{
    lw_report(request, status);
    if (lw_is_persistent(request)) {
        lw_deactivate((lw_compound *)request);
    } else {
        *handle = LWGRP_REQUEST_NULL;
        lw_release_request(request);
    }
}

/* The same, but it first raises the error, while the request still holds its group's handler. */
static inline int complete(lw_request *request, lwgrp_request *handle, MPI_Status *status)
{
    const int error = request->error;
    if (error != LWGRP_SUCCESS && !lw_is_persistent(request))
        *handle = LWGRP_REQUEST_NULL;
    if (error != LWGRP_SUCCESS)
        request->kind->raise(request);
    end(request, handle, status);
    return error;
}

static inline int wait_for_one(const char *function, lwgrp_request *handle, MPI_Status *status)
{
    lw_request *request = lw_request_at(handle);
    if (!request && !lw_is_null_or_sent(handle))
        return lw_refuse_handle(function, "request", handle);
    if (request && lw_state_of(request) == LWGRP_ACTIVE)
        lw_wait_for_request(request);
    if (request && lw_state_of(request) == LWGRP_FINISHED)
        return complete(request, handle, status);
    if (!request)
        *handle = LWGRP_REQUEST_NULL;
    lw_fill_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    return LWGRP_SUCCESS;
}

int lwgrp_wait(lwgrp_request *request)
{
    lw_count_call();
    return wait_for_one(__func__, request, MPI_STATUS_IGNORE);
}

int lwgrp_wait_status(lwgrp_request *request, MPI_Status *status)
{
    return wait_for_one(__func__, request, status);
}

/* Check the arguments of a call on an array, of which `output` is the last, and count the call. */
static int open_array(const char *function, int n, const lwgrp_request requests[],
                      const char *output_name, const void *output)
{
    if (n < 0)
        return lw_refuse(function, MPI_ERR_COUNT, "n is %d, but must not be negative", n);
    if ((n > 0 && !requests) || !output) {
        lw_refuse_handle(function, output ? "requests" : output_name, NULL);
        return MPI_ERR_ARG;
    }
    for (int i = 0; i < n; i++) {
        lw_request *request = lw_request_at(&requests[i]);
        if (!request && !lw_is_null_or_sent(&requests[i])) {
            char name[48];
            snprintf(name, sizeof name, "the request at offset %d", i);
            return lw_refuse_handle(function, name, &requests[i]);
        }
        if (request && request->listed_at < i && requests[request->listed_at] == requests[i])
            return lw_refuse(function, MPI_ERR_REQUEST,
                             "the requests at offsets %d and %d are the same request",
                             request->listed_at, i);
        if (request)
            request->listed_at = i;
    }
    lw_count_call();
    return LWGRP_SUCCESS;
}

/* Complete up to `most` requests that have finished. `indices` may be NULL. An error handler might
 * not return, so the first request that has failed is completed last, and only it is raised. */
static int complete_finished(int n, lwgrp_request requests[], int most, int *count, int indices[])
{
    lwgrp_request *failed = NULL;
    bool has_active = false;
    *count = 0;
    for (int i = 0; i < n && *count < most; i++) {
        const lwgrp_request_state state = lwgrp_request_state_of(requests[i]);
        has_active |= state == LWGRP_ACTIVE;
        if (state != LWGRP_FINISHED)
            continue;
        lw_request *request = lw_find_request(requests[i]);
        if (!request)
            requests[i] = LWGRP_REQUEST_NULL;
        else if (request->error != LWGRP_SUCCESS && !failed)
            failed = &requests[i];
        else
            end(request, &requests[i], MPI_STATUS_IGNORE);
        if (indices)
            indices[*count] = i;
        ++*count;
    }
    if (*count == 0 && !has_active)
        *count = MPI_UNDEFINED;
    return failed ? complete(lw_find_request(*failed), failed, MPI_STATUS_IGNORE) : LWGRP_SUCCESS;
}

/* The request, if it is active. */
static lw_request *find_active(lwgrp_request handle)
{
    lw_request *request = lw_find_request(handle);
    return request && lw_state_of(request) == LWGRP_ACTIVE ? request : NULL;
}

static bool has_finished_after_test(lwgrp_request handle)
{
    lw_request *request = find_active(handle);
    if (request)
        lw_test_request(request);
    return !request || lw_state_of(request) != LWGRP_ACTIVE;
}

int lwgrp_waitall(int n, lwgrp_request requests[])
{
    int count = 0;
    const int error = open_array(__func__, n, requests, "", &count);
    if (error)
        return error;
    for (int i = 0; i < n; i++) {
        lw_request *request = find_active(requests[i]);
        if (request)
            lw_wait_for_request(request);
    }
    return complete_finished(n, requests, n, &count, NULL);
}

static int test_all(const char *function, int n, lwgrp_request requests[], int *flag)
{
    const int error = open_array(function, n, requests, "flag", flag);
    if (error)
        return error;
    int finished = 0;
    while (finished < n && has_finished_after_test(requests[finished]))
        finished++;
    *flag = finished == n;
    return *flag ? complete_finished(n, requests, n, &finished, NULL) : LWGRP_SUCCESS;
}

int lwgrp_test(lwgrp_request *request, int *flag)
{
    if (!lw_request_at(request) && !lw_is_null_or_sent(request))
        return lw_refuse_handle(__func__, "request", request);
    return test_all(__func__, 1, request, flag);
}

int lwgrp_testall(int n, lwgrp_request requests[], int *flag)
{
    return test_all(__func__, n, requests, flag);
}

static int look(const char *function, lwgrp_request handle, int *flag, MPI_Status *status,
                bool raises)
{
    const lw_request *request = lw_request_at(&handle);
    if (!flag || (!request && !lw_is_null_or_sent(&handle)))
        return lw_refuse_handle(function, flag ? "request" : "flag", flag ? &handle : NULL);
    lw_count_call();
    *flag = has_finished_after_test(handle);
    if (!*flag)
        return LWGRP_SUCCESS;
    if (!request || lw_state_of(request) == LWGRP_INACTIVE) {
        lw_fill_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
        return LWGRP_SUCCESS;
    }
    const int error = raises ? request->error : LWGRP_SUCCESS;
    if (error != LWGRP_SUCCESS)
        request->kind->raise(request);
    lw_report(request, status);
    return error;
}

int lwgrp_request_done(lwgrp_request request, int *flag)
{
    return look(__func__, request, flag, MPI_STATUS_IGNORE, false);
}

int lwgrp_request_get_status(lwgrp_request request, int *flag, MPI_Status *status)
{
    return look(__func__, request, flag, status, true);
}

/* One that is active, or NULL if one has finished or none is active. */
static lw_request *request_to_await(int n, const lwgrp_request requests[])
{
    int active = -1;
    for (int i = 0; i < n; i++) {
        const lwgrp_request_state state = lwgrp_request_state_of(requests[i]);
        if (state == LWGRP_FINISHED)
            return NULL;
        if (state == LWGRP_ACTIVE && active < 0)
            active = i;
    }
    return active < 0 ? NULL : lw_find_request(requests[active]);
}

static void await_any(int n, const lwgrp_request requests[])
{
    lw_wait wait = {.for_any = true};
    for (;;) {
        const size_t seen = lw_finished_so_far();
        wait.subject.request = request_to_await(n, requests);
        if (!wait.subject.request)
            return;
        while (lw_finished_so_far() == seen)
            lw_wait_turn(&wait);
    }
}

int lwgrp_request_await(int n, const lwgrp_request requests[])
{
    const int error = open_array(__func__, n, requests, "", &n);
    if (!error)
        await_any(n, requests);
    return error;
}

int lwgrp_waitany(int n, lwgrp_request requests[], int *index)
{
    const int error = open_array(__func__, n, requests, "index", index);
    if (error)
        return error;
    *index = MPI_UNDEFINED;
    await_any(n, requests);
    return complete_finished(n, requests, 1, &(int){0}, index);
}

int lwgrp_testany(int n, lwgrp_request requests[], int *index, int *flag)
{
    int count = 0;
    int error = open_array(__func__, n, requests, index ? "flag" : "index", index ? flag : NULL);
    if (error)
        return error;
    *index = MPI_UNDEFINED; /* NOLINT(clang-analyzer-core.NullDereference): it has been checked */
    if (lw_engine_busy())
        lw_test_many((size_t)n);
    error = complete_finished(n, requests, 1, &count, index);
    *flag = count != 0;
    return error;
}

static int open_some(const char *function, int n, const lwgrp_request requests[],
                     const int *outcount, const int indices[])
{
    const bool lacks_indices = outcount && n > 0 && !indices;
    return open_array(function, n, requests, lacks_indices ? "indices" : "outcount",
                      lacks_indices ? NULL : outcount);
}

int lwgrp_waitsome(int n, lwgrp_request requests[], int *outcount, int indices[])
{
    const int error = open_some(__func__, n, requests, outcount, indices);
    if (error)
        return error;
    await_any(n, requests);
    return complete_finished(n, requests, n, outcount, indices);
}

int lwgrp_testsome(int n, lwgrp_request requests[], int *outcount, int indices[])
{
    const int error = open_some(__func__, n, requests, outcount, indices);
    if (error)
        return error;
    if (lw_engine_busy())
        lw_test_many((size_t)n);
    return complete_finished(n, requests, n, outcount, indices);
}

int lwgrp_progress(void)
{
    enum { REQUESTS_TESTED = 64 };
    lw_test_many(REQUESTS_TESTED);
    return LWGRP_SUCCESS;
}

int lwgrp_has_pending(void)
{
    return lw_engine_busy();
}

void lwgrp_count_call(void)
{
    if (lw_count_call())
        lwgrp_progress();
}
