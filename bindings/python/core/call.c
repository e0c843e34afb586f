#include "call.h"

#include "garbage.h"

lwpy_call *lwpy_newest_pending;

lwpy_call *lwpy_open(lwpy_call *storage, const char *method)
{
    lwpy_collect_garbage();
    storage->method = method;
    storage->pending = false;
    storage->comm = NULL;
    storage->op = MPI_SUM;
    storage->n_groups = storage->n_buffers = storage->n_received = 0;
    storage->kept = NULL;
    storage->list = NULL;
    storage->received = NULL;
    return storage;
}

lwpy_call *lwpy_open_pending(const char *method)
{
    lwpy_call *call = PyMem_Malloc(sizeof *call);
    if (!call) {
        PyErr_NoMemory();
        return NULL;
    }
    lwpy_open(call, method);
    call->pending = true;
    call->request = LWGRP_REQUEST_NULL;
    call->has_status = call->receives = call->makes_parcels = false;
    call->may_be_freed = call->dropped = false;
    call->busy = true; /* until its operation has started */
    call->newer = NULL;
    call->older = lwpy_newest_pending;
    if (call->older)
        call->older->newer = call;
    lwpy_newest_pending = call;
    return call;
}

static void free_pending(lwpy_call *call)
{
    *(call->newer ? &call->newer->older : &lwpy_newest_pending) = call->older;
    if (call->older)
        call->older->newer = call->newer;
    PyMem_Free(call);
}

void lwpy_release_groups(lwpy_call *call)
{
    for (int i = 0; i < call->n_groups; i++) {
        call->groups[i]->being_made = false;
        lwpy_release_group(call->groups[i]);
    }
    call->n_groups = 0;
}

void lwpy_close(lwpy_call *call)
{
    if (!call)
        return;
    for (int i = 0; i < call->n_buffers; i++) {
        lwpy_buffer *buffer = &call->buffers[i];
        PyBuffer_Release(&buffer->view);
        if (buffer->counts) {
            PyMem_Free(buffer->counts);
            PyMem_Free(buffer->displs);
            PyMem_Free(buffer->types);
        }
    }
    lwpy_release_groups(call);
    Py_XDECREF(call->kept);
    if (call->list)
        PyMem_Free(call->list);
    if (call->received)
        lwgrp_parcels_free(&call->received);
    if (call->pending)
        free_pending(call);
}

bool lwpy_keep(lwpy_call *call, PyObject *object)
{
    if (!call->kept)
        call->kept = PyList_New(0);
    return call->kept && PyList_Append(call->kept, object) == 0;
}

static bool refuse(const char *method, const char *problem, const char *name)
{
    if (name)
        PyErr_Format(PyExc_TypeError, "%s() %s '%s'", method, problem, name);
    return false;
}

bool lwpy_match(const char *method, const char *const names[], Py_ssize_t required,
                PyObject *const *args, Py_ssize_t count, PyObject *keywords, PyObject *given[])
{
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!names[i]) {
            PyErr_Format(PyExc_TypeError, "%s() takes at most %zd arguments (%zd given)", method, i,
                         count);
            return false;
        }
        given[i] = args[i];
    }
    for (Py_ssize_t k = 0; keywords && k < PyTuple_GET_SIZE(keywords); k++) {
        PyObject *keyword = PyTuple_GET_ITEM(keywords, k);
        Py_ssize_t i = 0;
        while (names[i] && PyUnicode_CompareWithASCIIString(keyword, names[i]) != 0)
            i++;
        if (!names[i])
            return refuse(method, "got an unexpected keyword argument", PyUnicode_AsUTF8(keyword));
        if (given[i])
            return refuse(method, "got multiple values for argument", names[i]);
        given[i] = args[count + k];
    }
    for (Py_ssize_t i = count; i < required; i++)
        if (!given[i])
            return refuse(method, "missing required argument", names[i]);
    return true;
}

/* A second try, after the conversion to an integer has raised an exception. */
static bool read_whole_number(PyObject *object, MPI_Count *value)
{
    if (!PyErr_ExceptionMatches(PyExc_TypeError) || !PyNumber_Check(object))
        return false;
    PyErr_Clear();
    PyObject *integer = PyNumber_Long(object);
    const int whole = integer ? PyObject_RichCompareBool(object, integer, Py_EQ) : -1;
    if (whole == 0)
        PyErr_Format(PyExc_TypeError, "expected an integer, but got the %s %S",
                     Py_TYPE(object)->tp_name, object);
    if (whole == 1)
        *value = PyLong_AsLongLong(integer);
    Py_XDECREF(integer);
    return !PyErr_Occurred();
}

bool lwpy_count(PyObject *object, MPI_Count *value)
{
    *value = PyLong_AsLongLong(object);
    return *value != -1 || !PyErr_Occurred() || read_whole_number(object, value);
}

bool lwpy_int(PyObject *object, int *value)
{
    if (!object)
        return true;
    MPI_Count number = PyLong_AsLong(object);
    if (number == -1 && PyErr_Occurred() && !read_whole_number(object, &number))
        return false;
    if (number < INT_MIN || number > INT_MAX) {
        PyErr_Format(PyExc_OverflowError, "%lld does not fit a C int", (long long)number);
        return false;
    }
    *value = (int)number;
    return true;
}

bool lwpy_info(PyObject *object)
{
    return !object || object == Py_None || lwpy_unwrap(&lwpy_mpi.info, object);
}

bool lwpy_string(PyObject *object, const char **text)
{
    return !object || PyArg_Parse(object, "z", text);
}

bool lwpy_op(lwpy_call *call, PyObject *object)
{
    if (!object)
        return true;
    const MPI_Op *op = lwpy_unwrap(&lwpy_mpi.op, object);
    if (!op)
        return false;
    call->op = *op;
    return !call->pending || lwpy_keep(call, object);
}

bool lwpy_errhandler(PyObject *object, MPI_Errhandler *errhandler)
{
    const MPI_Errhandler *handle = lwpy_unwrap(&lwpy_mpi.errhandler, object);
    if (handle)
        *errhandler = *handle;
    return handle;
}

bool lwpy_status(PyObject *object, MPI_Status **status)
{
    return !object || object == Py_None || (*status = lwpy_unwrap(&lwpy_mpi.status, object));
}

PyObject *lwpy_tuple(PyObject *iterable, int *n)
{
    PyObject *items = PySequence_Tuple(iterable);
    if (items && PyTuple_GET_SIZE(items) > INT_MAX) {
        PyErr_Format(PyExc_OverflowError, "a list may have at most %d items", INT_MAX);
        Py_CLEAR(items);
    }
    *n = items ? (int)PyTuple_GET_SIZE(items) : 0;
    return items;
}

bool lwpy_ranks(lwpy_call *call, PyObject *object, int *n, const int **ranks)
{
    PyObject *items = lwpy_tuple(object, n);
    if (!items)
        return false;
    int *list = PyMem_New(int, (size_t)*n);
    *ranks = call->list = list;
    bool read = list || PyErr_NoMemory();
    for (int i = 0; read && i < *n; i++)
        read = lwpy_int(PyTuple_GET_ITEM(items, i), &list[i]);
    Py_DECREF(items);
    return read;
}
