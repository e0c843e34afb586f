/* The calls that complete non-blocking operations. */
#include "call/arguments.h"
#include "sched/wait.h"

/* Of the requests that a call completes, the first that failed, whose error it raises. */
typedef lwgrp_request first_failure;

static void complete(lwgrp_request *handle, first_failure *failure)
{
    lw_request *request = *handle;
    *handle = LWGRP_REQUEST_NULL;
    if (lw_request_failed(request) && !*failure)
        *failure = request;
    else
        request->kind->release(request);
}

/* A request holds its group, and so the error handler, until it is released. */
static int report(first_failure request)
{
    if (!request)
        return LWGRP_SUCCESS;
    const int code = lw_raise_for(request);
    request->kind->release(request);
    return code;
}

static bool open_on(lw_call *call, const char *function, const char *name, int n,
                    const void *requests)
{
    return lw_open(call, function) && (n >= 0 || lw_refuse_count(call, "n", -1, n)) &&
           (n == 0 || lw_given(call, name, requests));
}

static int complete_all(int n, lwgrp_request requests[])
{
    first_failure failure = NULL;
    for (int i = 0; i < n; i++) {
        if (!requests[i])
            continue;
        lw_wait_for_request(requests[i]);
        complete(&requests[i], &failure);
    }
    return report(failure);
}

static int wait_all(int n, lwgrp_request requests[])
{
    lw_engine_give_turn();
    return complete_all(n, requests);
}

/* A test is a turn for the other requests too, even if its own have finished. */
static bool have_all_finished(int n, const lwgrp_request requests[])
{
    bool tested = false;
    for (int i = 0; i < n; i++) {
        if (requests[i] && !lw_request_finished(requests[i])) {
            lw_test_request(requests[i]);
            tested = true;
            if (!lw_request_finished(requests[i]))
                return false;
        }
    }
    if (!tested)
        lw_engine_give_turn();
    return true;
}

static int test_all(int n, lwgrp_request requests[], int *flag)
{
    *flag = have_all_finished(n, requests);
    return *flag ? complete_all(n, requests) : LWGRP_SUCCESS;
}

/* Complete up to `most` requests that have finished. Returns one that has not, or the null request.
 */
static lwgrp_request complete_finished(int n, lwgrp_request requests[], int most, int *count,
                                       int indices[], first_failure *failure)
{
    lwgrp_request pending = LWGRP_REQUEST_NULL;
    *count = 0;
    for (int i = 0; i < n && *count < most; i++) {
        if (requests[i] && lw_request_finished(requests[i])) {
            complete(&requests[i], failure);
            indices[(*count)++] = i;
        } else if (requests[i]) {
            pending = requests[i];
        }
    }
    if (!pending && *count == 0)
        *count = MPI_UNDEFINED;
    return pending;
}

/* Complete at least one request and at most `most`. */
static int wait_some(int n, lwgrp_request requests[], int most, int *count, int indices[])
{
    first_failure failure = NULL;
    lw_wait wait = {.for_any = true};
    lw_engine_give_turn();
    for (;;) {
        const size_t seen = lw_finished_so_far();
        lwgrp_request pending = complete_finished(n, requests, most, count, indices, &failure);
        if (*count != 0)
            return report(failure);
        wait.subject = lw_subject_of(pending);
        while (lw_finished_so_far() == seen)
            lw_wait_turn(&wait);
    }
}

/* Complete at most `most` requests, which may be none. */
static int test_some(int n, lwgrp_request requests[], int most, int *count, int indices[])
{
    first_failure failure = NULL;
    if (lw_engine_busy())
        lw_test_many(n > 0 ? (size_t)n : 1);
    complete_finished(n, requests, most, count, indices, &failure);
    return report(failure);
}

int lwgrp_wait(lwgrp_request *request)
{
    lw_call call;
    return open_on(&call, __func__, "request", 1, request) ? wait_all(1, request) : lw_close(&call);
}

int lwgrp_waitall(int n, lwgrp_request requests[])
{
    lw_call call;
    return open_on(&call, __func__, "requests", n, requests) ? wait_all(n, requests)
                                                             : lw_close(&call);
}

int lwgrp_test(lwgrp_request *request, int *flag)
{
    lw_call call;
    if (!open_on(&call, __func__, "request", 1, request) || !lw_given(&call, "flag", flag))
        return lw_close(&call);
    return test_all(1, request, flag);
}

int lwgrp_testall(int n, lwgrp_request requests[], int *flag)
{
    lw_call call;
    if (!open_on(&call, __func__, "requests", n, requests) || !lw_given(&call, "flag", flag))
        return lw_close(&call);
    return test_all(n, requests, flag);
}

int lwgrp_waitany(int n, lwgrp_request requests[], int *index)
{
    lw_call call;
    int count = 0;
    if (!open_on(&call, __func__, "requests", n, requests) || !lw_given(&call, "index", index))
        return lw_close(&call);
    *index = MPI_UNDEFINED;
    return wait_some(n, requests, 1, &count, index);
}

int lwgrp_testany(int n, lwgrp_request requests[], int *index, int *flag)
{
    lw_call call;
    int count = 0;
    if (!open_on(&call, __func__, "requests", n, requests) || !lw_given(&call, "index", index) ||
        !lw_given(&call, "flag", flag))
        return lw_close(&call);
    *index = MPI_UNDEFINED;
    const int code = test_some(n, requests, 1, &count, index);
    *flag = count != 0;
    return code;
}

int lwgrp_request_done(lwgrp_request request, int *flag)
{
    lw_call call;
    if (lw_open(&call, __func__) && lw_given(&call, "flag", flag))
        *flag = have_all_finished(1, &request);
    return lw_close(&call);
}

static bool open_on_some(lw_call *call, const char *function, int n, const lwgrp_request requests[],
                         const int *outcount, const int indices[])
{
    return open_on(call, function, "requests", n, requests) &&
           lw_given(call, "outcount", outcount) && (n == 0 || lw_given(call, "indices", indices));
}

int lwgrp_waitsome(int n, lwgrp_request requests[], int *outcount, int indices[])
{
    lw_call call;
    if (!open_on_some(&call, __func__, n, requests, outcount, indices))
        return lw_close(&call);
    return wait_some(n, requests, n, outcount, indices);
}

int lwgrp_testsome(int n, lwgrp_request requests[], int *outcount, int indices[])
{
    lw_call call;
    if (!open_on_some(&call, __func__, n, requests, outcount, indices))
        return lw_close(&call);
    return test_some(n, requests, n, outcount, indices);
}

int lwgrp_progress(void)
{
    lw_call call;
    if (lw_open(&call, __func__) && lw_runtime_started())
        lw_test_many(SIZE_MAX);
    return lw_close(&call);
}

int lwgrp_wait_mpi(int n, MPI_Request requests[], MPI_Status *statuses)
{
    lw_call call;
    if (!open_on(&call, __func__, "requests", n, requests) ||
        (n > 0 && !lw_ready_for(&call.task.error, MPI_COMM_NULL)))
        return lw_close(&call);
    const bool ignored = statuses == MPI_STATUSES_IGNORE;
    for (int i = 0; i < n; i++) {
        MPI_Status *status = ignored ? MPI_STATUS_IGNORE : &statuses[i];
        const int result = lw_wait_for_mpi(__func__, &requests[i], status);
        if (!ignored)
            status->MPI_ERROR = result;
        lw_mpi(&call.task.error, result, "one of the requests");
    }
    if (lw_ok(&call))
        return LWGRP_SUCCESS;
    /* MPI has raised the error already, on the request's own communicator. */
    lw_remember(&call.task.error, __func__);
    return MPI_ERR_IN_STATUS;
}
