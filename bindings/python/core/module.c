/* lwgrp._core: the classes' C bases, and the functions that need no group. */
#include "comm.h"
#include "ending.h"
#include "garbage.h"
#include "message.h"
#include "request.h"

static PyObject *none_unless_failed(PyThreadState *thread, int code)
{
    PyEval_RestoreThread(thread);
    return lwpy_check(code) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *progress(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    lwpy_collect_garbage();
    PyThreadState *thread = PyEval_SaveThread();
    return none_unless_failed(thread, lwgrp_progress());
}

static PyObject *progress_thread(PyObject *Py_UNUSED(module), PyObject *argument)
{
    const int on = PyObject_IsTrue(argument);
    if (on < 0)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    PyObject *result = none_unless_failed(thread, lwgrp_progress_thread(on));
    if (result && on)
        lwpy_watch_finalize(LWPY_STARTED_THREAD);
    return result;
}

static PyObject *tune(PyObject *Py_UNUSED(module), PyObject *argument)
{
    const char *settings = NULL;
    if (!PyArg_Parse(argument, "s:tune", &settings))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    return none_unless_failed(thread, lwgrp_tune(settings));
}

static PyObject *counter(PyObject *Py_UNUSED(module), PyObject *argument)
{
    const char *name = NULL;
    MPI_Count value = 0;
    if (!PyArg_Parse(argument, "s:counter", &name))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    PyObject *none = none_unless_failed(thread, lwgrp_counter(name, &value));
    Py_XDECREF(none);
    return none ? PyLong_FromLongLong(value) : NULL;
}

static PyObject *wait_mpi(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *request = NULL, *status_object = NULL;
    MPI_Request *handle = NULL;
    MPI_Status *status = MPI_STATUSES_IGNORE;
    if (!PyArg_ParseTuple(args, "OO", &request, &status_object) ||
        !(handle = lwpy_unwrap(&lwpy_mpi.request, request)) || !lwpy_status(status_object, &status))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    return none_unless_failed(thread, lwgrp_wait_mpi(1, handle, status));
}

static PyMethodDef functions[] = {
    {"progress", progress, METH_NOARGS,
     "progress($module, /)\n--\n\nAdvance all pending operations as far as they go without "
     "waiting."},
    {"progress_thread", progress_thread, METH_O,
     "progress_thread($module, on, /)\n--\n\n"
     "Start or stop a thread of the library's that advances pending operations."},
    {"tune", tune, METH_O,
     "tune($module, settings, /)\n--\n\nForce algorithms or move thresholds, as LWGRP_TUNE does."},
    {"counter", counter, METH_O,
     "counter($module, name, /)\n--\n\nOne of this process's totals, such as 'shared.written'."},
    {"before_exit", lwpy_before_exit, METH_NOARGS, NULL},
    {"wait_mpi", wait_mpi, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "lwgrp._core", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    if (!lwpy_import_mpi4py() || !lwpy_prepare_comm_type())
        return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &lwpy_comm_type) != 0 ||
                   PyModule_AddType(module, &lwpy_request_type) != 0 ||
                   PyModule_AddType(module, &lwpy_message_type) != 0 ||
                   PyModule_AddFunctions(module, lwpy_request_functions) != 0 ||
                   PyModule_AddIntConstant(module, "MAX_ID", LWGRP_MAX_ID) != 0 ||
                   PyModule_AddStringConstant(module, "version", LWPY_VERSION) != 0))
        Py_CLEAR(module);
    return module;
}
