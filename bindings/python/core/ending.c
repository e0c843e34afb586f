/* Other members may be waiting for a pending operation, or may never take part in it. A member
 * cannot find out which, so MPI_Finalize goes by how the program ends:
 *
 *     a receive that has no message                    is cancelled
 *     an operation whose Request is gone or freed      is waited for
 *     the same, after an uncaught exception            gets a second, and is then left undone
 *     an operation whose Request is still held         likewise
 *
 * When Python exits, every Request is gone, and mpi4py calls MPI_Finalize after the interpreter has
 * ended. No Python function can run then, so reductions that use one get their second earlier.
 */
#include "ending.h"

#include "../../common/operations.h"
#include "garbage.h"

static const double seconds_to_finish = 1;

static bool exits_by_exception;

/* Python keeps the exception that it has printed last. At a prompt, the program went on after it.
 */
static bool exception_was_uncaught(void)
{
    return (PySys_GetObject("last_exc") || PySys_GetObject("last_value")) &&
           !PySys_GetObject("ps1");
}

/* As when MPI.Finalize() is called from a `finally` block. */
static bool exception_is_passing(void)
{
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_GetExcInfo(&type, &value, &traceback);
    const bool passing =
        type && type != Py_None && !PyErr_GivenExceptionMatches(type, PyExc_SystemExit);
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
    return passing;
}

static bool may_call_python(const lwpy_call *call)
{
    return !lwb_is_predefined(call->op);
}

/* Mark as busy the calls that no other thread is using, and list them by next_at_end. */
static lwpy_call *claim_calls(bool only_those_that_call_python)
{
    lwpy_call *claimed = NULL;
    for (lwpy_call *call = lwpy_newest_pending; call; call = call->older) {
        if (call->busy || (only_those_that_call_python && !may_call_python(call)))
            continue;
        call->busy = true;
        call->next_at_end = claimed;
        claimed = call;
    }
    return claimed;
}

static void report(int code)
{
    if (code != LWGRP_SUCCESS)
        fprintf(stderr, "%s\n", lwgrp_last_error());
}

/* Returns whether all have finished. */
static bool give_time_to_finish(lwpy_call *calls)
{
    const double deadline = MPI_Wtime() + seconds_to_finish;
    bool all = true;
    for (lwpy_call *call = calls; call; call = call->next_at_end) {
        for (bool in_time = true; call->request && in_time; in_time = MPI_Wtime() < deadline)
            report(lwpy_test_for_good(&call->request));
        all = all && !call->request;
    }
    return all;
}

static void finish_calls(lwpy_call *calls, bool python_runs, bool failed)
{
    for (lwpy_call *call = calls; call; call = call->next_at_end)
        if (!python_runs && may_call_python(call))
            report(lwgrp_request_abandon(&call->request));
    if (calls)
        report(lwgrp_progress()); /* so that the messages which have come meet their receives */
    for (lwpy_call *call = calls; call; call = call->next_at_end)
        if (call->receives && call->request)
            report(lwgrp_cancel(&call->request));
    for (lwpy_call *call = calls; call; call = call->next_at_end)
        if (call->dropped && !failed)
            report(lwgrp_wait(&call->request));
    give_time_to_finish(calls);
}

/* Let other threads have the GIL, if the interpreter still runs. */
static PyThreadState *release_gil(bool python_runs)
{
    return python_runs ? PyEval_SaveThread() : NULL;
}

static void take_gil(PyThreadState *thread)
{
    if (thread)
        PyEval_RestoreThread(thread);
}

/* A call that is left undone stays busy. So its buffers stay alive, and MPI may still send them. */
static int finalize(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    const bool python_runs = Py_IsInitialized();
    const PyGILState_STATE gil = python_runs ? PyGILState_Ensure() : PyGILState_UNLOCKED;
    const bool failed =
        exits_by_exception || (python_runs && (exception_was_uncaught() || exception_is_passing()));
    lwpy_call *calls = claim_calls(false);
    PyThreadState *thread = release_gil(python_runs);
    report(lwgrp_progress_thread(0));
    finish_calls(calls, python_runs, failed);
    take_gil(thread);

    for (lwpy_call *call = calls; call; call = call->next_at_end) {
        call->busy = call->request != LWGRP_REQUEST_NULL;
        if (!call->busy)
            lwpy_release_groups(call);
    }
    lwpy_group *groups = lwpy_take_unused_groups();
    thread = release_gil(python_runs);
    lwpy_free_groups(groups);
    take_gil(thread);
    if (python_runs)
        PyGILState_Release(gil);
    return MPI_SUCCESS;
}

/* A program that has only sessions has no MPI_COMM_SELF, and does not call MPI_Finalize. */
static bool world_is_running(void)
{
    int started = 0, ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

void lwpy_watch_finalize(lwpy_occasion occasion)
{
    static bool watching[LWPY_N_OCCASIONS];
    if (watching[occasion] || !world_is_running())
        return;
    watching[occasion] = true;
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finalize, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
}

/* Nothing is abandoned yet, since a later exit function may still wait for a request. */
PyObject *lwpy_before_exit(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    exits_by_exception = exception_was_uncaught();
    lwpy_call *calls = world_is_running() ? claim_calls(true) : NULL;
    if (calls) {
        PyThreadState *thread = PyEval_SaveThread();
        if (!give_time_to_finish(calls))
            report(lwgrp_progress_thread(0));
        PyEval_RestoreThread(thread);
    }
    for (lwpy_call *call = calls; call; call = call->next_at_end)
        call->busy = false;
    Py_RETURN_NONE;
}
