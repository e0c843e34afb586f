#include "garbage.h"

static lwpy_group *unused_groups;
static lwpy_call *oldest_call, *newest_call;

void lwpy_release_group(lwpy_group *group)
{
    if (--group->holders > 0)
        return;
    group->next = unused_groups;
    unused_groups = group;
}

void lwpy_drop(lwpy_call *call)
{
    call->dropped = true;
    call->next_dropped = NULL;
    *(oldest_call ? &newest_call->next_dropped : &oldest_call) = call;
    newest_call = call;
}

static lwpy_call *take_oldest_call(void)
{
    lwpy_call *call = oldest_call;
    oldest_call = call->next_dropped;
    return call;
}

lwpy_group *lwpy_take_unused_groups(void)
{
    lwpy_group *groups = unused_groups;
    unused_groups = NULL;
    return groups;
}

void lwpy_free_groups(lwpy_group *groups)
{
    while (groups) {
        lwpy_group *next = groups->next;
        lwgrp_comm_free(&groups->comm);
        free(groups);
        groups = next;
    }
}

/* Returns whether the operation has finished. If so, the call stays busy for its closing. */
static bool test_dropped(lwpy_call *call)
{
    if (call->busy)
        return false;
    call->busy = true;
    if (call->request == LWGRP_REQUEST_NULL)
        return true;
    PyThreadState *thread = PyEval_SaveThread();
    const int code = lwpy_test_for_good(&call->request);
    PyEval_RestoreThread(thread);
    if (!lwpy_check(code))
        PyErr_WriteUnraisable(NULL);
    call->busy = call->request == LWGRP_REQUEST_NULL;
    return call->busy;
}

/* It stops at the first that has not finished, and moves that to the back. So a call does a fixed
 * amount of work on average, however many operations are waiting.
 */
static void close_finished_calls(void)
{
    while (oldest_call) {
        lwpy_call *call = take_oldest_call();
        if (!test_dropped(call)) {
            lwpy_drop(call);
            return;
        }
        lwpy_close(call);
    }
}

void lwpy_collect_garbage(void)
{
    if (oldest_call)
        close_finished_calls();
    if (unused_groups) {
        lwpy_group *groups = lwpy_take_unused_groups();
        PyThreadState *thread = PyEval_SaveThread();
        lwpy_free_groups(groups);
        PyEval_RestoreThread(thread);
    }
}
