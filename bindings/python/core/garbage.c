#include "garbage.h"

#include "../../common/operations.h"

static lwpy_group *unused_groups;
static lwpy_call *oldest_call, *newest_call;

void lwpy_release_group(lwpy_group *group)
{
    if (--group->holders > 0)
        return;
    group->next = unused_groups;
    unused_groups = group;
}

void lwpy_abandon(lwpy_call *call)
{
    call->next = NULL;
    *(oldest_call ? &newest_call->next : &oldest_call) = call;
    newest_call = call;
}

static lwpy_call *take_oldest_call(void)
{
    lwpy_call *call = oldest_call;
    oldest_call = call->next;
    return call;
}

static void free_groups(lwpy_group *groups)
{
    while (groups) {
        lwpy_group *next = groups->next;
        lwgrp_comm_free(&groups->comm);
        free(groups);
        groups = next;
    }
}

/* It stops at the first that has not finished, and moves that to the back. So a call does a fixed
 * amount of work on average, however many operations are waiting.
 */
static void close_finished_calls(void)
{
    while (oldest_call) {
        lwpy_call *call = take_oldest_call();
        int finished = 0;
        PyThreadState *thread = PyEval_SaveThread();
        const int code = lwgrp_test(&call->request, &finished);
        PyEval_RestoreThread(thread);
        if (!lwpy_check(code))
            PyErr_WriteUnraisable(NULL);
        if (call->request != LWGRP_REQUEST_NULL) {
            lwpy_abandon(call);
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
        lwpy_group *groups = unused_groups;
        unused_groups = NULL;
        PyThreadState *thread = PyEval_SaveThread();
        free_groups(groups);
        PyEval_RestoreThread(thread);
    }
}

/* Others may be waiting for these operations, as for a send whose request was never kept. The
 * interpreter may have ended, so this calls no Python, and nor may the operations.
 */
static int finalize(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    while (oldest_call) {
        lwpy_call *call = take_oldest_call();
        if (!lwb_is_predefined(call->op) && !Py_IsInitialized())
            continue;
        if (call->receives)
            lwgrp_cancel(&call->request);
        if (lwgrp_wait(&call->request) != LWGRP_SUCCESS)
            fprintf(stderr, "%s\n", lwgrp_last_error());
        for (int i = 0; i < call->n_groups; i++)
            lwpy_release_group(call->groups[i]);
    }
    free_groups(unused_groups);
    unused_groups = NULL;
    return MPI_SUCCESS;
}

void lwpy_collect_at_finalize(void)
{
    static bool arranged;
    int has_world = 0, key = MPI_KEYVAL_INVALID;
    MPI_Initialized(&has_world);
    if (arranged || !has_world)
        return;
    arranged = true;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finalize, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
}
