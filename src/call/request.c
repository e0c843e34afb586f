/* The calls that complete non-blocking operations. */
#include "call/arguments.h"
#include "sched/engine.h"

/* Of the requests that a call completes, the first that failed, whose error it raises. */
typedef lw_task *first_failure;

static void complete(lwgrp_request *request, first_failure *failure)
{
    lw_task *task = *request;
    *request = LWGRP_REQUEST_NULL;
    if (task->error.code != LWGRP_SUCCESS && !*failure)
        *failure = task;
    else
        lw_task_free(task);
}

/* The task holds its group, and so the communicator with the error handler, until it is freed. */
static int report(first_failure task)
{
    if (!task)
        return LWGRP_SUCCESS;
    const int code = lw_raise(&task->error, task->function, task->whole.comm);
    lw_task_free(task);
    return code;
}

static bool open_on(lw_call *call, const char *function, const char *name, int n,
                    const void *requests)
{
    return lw_open(call, function) && (n >= 0 || lw_refuse_count(call, "n", -1, n)) &&
           (n == 0 || lw_given(call, name, requests));
}

static int wait_all(int n, lwgrp_request requests[])
{
    first_failure failure = NULL;
    for (int i = 0; i < n; i++) {
        if (!requests[i])
            continue;
        lw_engine_wait_for_task(requests[i]);
        complete(&requests[i], &failure);
    }
    return report(failure);
}

static int test_all(int n, lwgrp_request requests[], int *flag)
{
    /* A test is a turn for the other tasks too, even if its own have finished. */
    bool tested = false;
    *flag = 1;
    for (int i = 0; i < n && *flag; i++) {
        if (requests[i] && !lw_task_finished(requests[i])) {
            lw_engine_test(requests[i]);
            tested = true;
            *flag = lw_task_finished(requests[i]);
        }
    }
    if (!tested && lw_engine_busy())
        lw_engine_drain(NULL);
    return *flag ? wait_all(n, requests) : LWGRP_SUCCESS;
}

/* Complete at least one request and at most `most`. */
static int wait_some(int n, lwgrp_request requests[], int most, int *count, int indices[])
{
    first_failure failure = NULL;
    lw_wait wait = {0};
    *count = 0;
    for (;;) {
        const size_t seen = lw_finished_so_far();
        for (int i = 0; i < n && *count < most; i++) {
            if (!requests[i])
                continue;
            wait.group = requests[i]->group;
            if (lw_task_finished(requests[i])) {
                complete(&requests[i], &failure);
                indices[(*count)++] = i;
            }
        }
        if (!wait.group)
            *count = MPI_UNDEFINED;
        if (*count != 0)
            return report(failure);
        while (lw_finished_so_far() == seen)
            lw_engine_turn(&wait);
    }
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

int lwgrp_waitsome(int n, lwgrp_request requests[], int *outcount, int indices[])
{
    lw_call call;
    if (!open_on(&call, __func__, "requests", n, requests) ||
        !lw_given(&call, "outcount", outcount) || (n > 0 && !lw_given(&call, "indices", indices)))
        return lw_close(&call);
    return wait_some(n, requests, n, outcount, indices);
}

int lwgrp_progress(void)
{
    lw_call call;
    if (lw_open(&call, __func__) && lw_runtime_started())
        lw_engine_test_all();
    return lw_close(&call);
}

int lwgrp_wait_mpi(int n, MPI_Request requests[], MPI_Status *statuses)
{
    lw_call call;
    if (!open_on(&call, __func__, "requests", n, requests))
        return lw_close(&call);
    const bool ignored = statuses == MPI_STATUSES_IGNORE;
    for (int i = 0; i < n; i++) {
        MPI_Status *status = ignored ? MPI_STATUS_IGNORE : &statuses[i];
        const int result = lw_engine_wait_mpi(&requests[i], status);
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
