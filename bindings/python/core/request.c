#include "request.h"

#include "garbage.h"
#include "sparse.h"

typedef struct {
    PyObject ob_base;
    lwpy_call *call; /* NULL once the operation has been completed */
    bool has_status;
    bool gave_status; /* after that it gives the empty status, as any null request does */
    MPI_Status status;
    PyObject *parcels; /* the result of a sparse exchange, or NULL */
} request;

/* The subclass with the lower-case methods. */
static PyTypeObject *request_class = &lwpy_request_type;

/* Take the results of a finished operation, and let go of its buffers. */
static bool finish(request *self)
{
    lwpy_call *call = self->call;
    self->call = NULL;
    self->has_status = call->has_status;
    if (call->has_status)
        self->status = call->status;
    const bool taken = !call->makes_parcels || (self->parcels = lwpy_received_parcels(call));
    lwpy_close(call);
    return taken;
}

static PyObject *take_over(request *self, lwpy_call *call)
{
    if (!self) {
        call->busy = false;
        lwpy_drop(call);
        return NULL;
    }
    self->call = call;
    if (call->request != LWGRP_REQUEST_NULL)
        call->busy = false;
    else if (!finish(self))
        Py_CLEAR(self);
    return (PyObject *)self;
}

PyObject *lwpy_new_request(lwpy_call **call)
{
    lwpy_call *started = *call;
    *call = NULL;
    return take_over((request *)request_class->tp_alloc(request_class, 0), started);
}

/* The MPI.Request is kept, since it is what keeps its own buffer alive. */
static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"request", NULL};
    PyObject *adopted = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:Request", names, &adopted))
        return NULL;
    if (adopted == Py_None)
        return type->tp_alloc(type, 0);
    if (PyObject_TypeCheck(adopted, (PyTypeObject *)lwpy_mpi.persistent_request))
        return PyErr_Format(PyExc_TypeError, "a persistent request cannot be taken over; "
                                             "lwgrp.wait_mpi() can wait for it");
    MPI_Request *handle = lwpy_unwrap(&lwpy_mpi.request, adopted);
    lwpy_call *call = handle ? lwpy_open_pending("Request") : NULL;
    if (call && lwpy_keep(call, adopted)) {
        call->has_status = call->may_be_freed = true;
        PyThreadState *thread = PyEval_SaveThread();
        const int code = lwgrp_request_adopt(handle, &call->status, &call->request);
        PyEval_RestoreThread(thread);
        if (lwpy_check(code))
            return take_over((request *)type->tp_alloc(type, 0), call);
    }
    lwpy_close(call);
    return NULL;
}

static void destroy(PyObject *object)
{
    request *self = (request *)object;
    if (self->call)
        lwpy_drop(self->call);
    Py_XDECREF(self->parcels);
    Py_TYPE(object)->tp_free(object);
}

/* One call of the library on some requests. `outcome` is its flag, index or count. */
typedef struct {
    enum {
        WAIT,
        TEST,
        GET_STATUS,
        CANCEL,
        START,
        WAITALL,
        TESTALL,
        WAITANY,
        TESTANY,
        WAITSOME,
        TESTSOME
    } function;
    int n;
    PyObject *const *requests;
    lwgrp_request *handles;
    int *indices;
    int outcome;
    int flag; /* of TESTANY, whose outcome is the index */
} completion;

static int call_library(completion *c)
{
    switch (c->function) {
    case WAIT:
        return lwgrp_wait(c->handles);
    case TEST:
        return lwgrp_test(c->handles, &c->outcome);
    case GET_STATUS:
        return lwgrp_request_done(*c->handles, &c->outcome);
    case CANCEL:
        return lwgrp_cancel(c->handles);
    case START:
        return lwgrp_start(c->handles);
    case WAITALL:
        return lwgrp_waitall(c->n, c->handles);
    case TESTALL:
        return lwgrp_testall(c->n, c->handles, &c->outcome);
    case WAITANY:
        return lwgrp_waitany(c->n, c->handles, &c->outcome);
    case TESTANY:
        return lwgrp_testany(c->n, c->handles, &c->outcome, &c->flag);
    case WAITSOME:
        return lwgrp_waitsome(c->n, c->handles, &c->outcome, c->indices);
    default:
        return lwgrp_testsome(c->n, c->handles, &c->outcome, c->indices);
    }
}

static bool claim(PyObject *object, lwgrp_request *handle)
{
    request *self = (request *)object;
    if (!PyObject_TypeCheck(object, &lwpy_request_type)) {
        *handle = LWGRP_REQUEST_NULL;
        if (lwpy_is(&lwpy_mpi.request, object) &&
            *(MPI_Request *)lwpy_unwrap(&lwpy_mpi.request, object) == MPI_REQUEST_NULL)
            return true;
        PyErr_Format(
            PyExc_TypeError,
            "expected lwgrp.Request, but got %s; lwgrp.Request(r) takes over an MPI.Request",
            Py_TYPE(object)->tp_name);
        return false;
    }
    if (self->call && self->call->busy)
        return lwpy_raise(MPI_ERR_REQUEST,
                          "the request is listed twice, or another thread is waiting for it");
    if (self->call)
        self->call->busy = true;
    *handle = self->call ? self->call->request : LWGRP_REQUEST_NULL;
    return true;
}

static bool complete(completion *c)
{
    lwpy_collect_garbage();
    int claimed = 0;
    while (claimed < c->n && claim(c->requests[claimed], &c->handles[claimed]))
        claimed++;
    bool succeeded = claimed == c->n;
    if (succeeded) {
        PyThreadState *thread = PyEval_SaveThread();
        const int code = call_library(c);
        PyEval_RestoreThread(thread);
        succeeded = lwpy_check(code);
    }
    for (int i = 0; i < claimed; i++) {
        if (!PyObject_TypeCheck(c->requests[i], &lwpy_request_type))
            continue;
        request *self = (request *)c->requests[i];
        if (self->call && c->handles[i] == LWGRP_REQUEST_NULL)
            succeeded = finish(self) && succeeded;
        else if (self->call)
            self->call->busy = false;
    }
    return succeeded;
}

static void copy_status(const MPI_Status *from, MPI_Status *to)
{
    /* As in MPI, an operation that succeeds leaves the error field as it is. */
    const int error = to->MPI_ERROR;
    *to = *from;
    if (to->MPI_ERROR == MPI_SUCCESS)
        to->MPI_ERROR = error;
}

/* The request is null, or its operation has finished. */
static void give_status(request *self, MPI_Status *status)
{
    if (self->call && self->call->has_status) {
        copy_status(&self->call->status, status);
    } else if (self->has_status && !self->gave_status) {
        copy_status(&self->status, status);
        self->gave_status = true;
    } else {
        /* With no request, MPI gives its empty status. */
        MPI_Request none = MPI_REQUEST_NULL;
        MPI_Wait(&none, status);
    }
}

static PyObject *fill_status(PyObject *self, PyObject *destination)
{
    MPI_Status *status = lwpy_unwrap(&lwpy_mpi.status, destination);
    if (!status)
        return NULL;
    give_status((request *)self, status);
    Py_RETURN_NONE;
}

/* 0 unless the request is a receive that has succeeded. */
static PyObject *received_bytes(PyObject *object, PyObject *Py_UNUSED(nothing))
{
    const request *self = (request *)object;
    MPI_Count bytes = 0;
    int cancelled = 0;
    if (self->has_status && self->status.MPI_ERROR == MPI_SUCCESS &&
        MPI_Test_cancelled(&self->status, &cancelled) == MPI_SUCCESS && !cancelled)
        MPI_Get_elements_x(&self->status, MPI_BYTE, &bytes);
    return PyLong_FromLongLong(bytes);
}

/* A method of one request. Returns 1 if the operation has finished, 0 if not, or -1. */
static int complete_one(PyObject *self, completion c, PyObject *const *args, Py_ssize_t count,
                        PyObject *keywords)
{
    static const char *const names[] = {"status", NULL};
    static const char *const method[] = {"Wait", "Test", "Get_status", "Cancel", "Start"};
    PyObject *given[1] = {NULL};
    MPI_Status *status = NULL;
    lwgrp_request handle = LWGRP_REQUEST_NULL;
    c.n = 1;
    c.requests = &self;
    c.handles = &handle;
    if (!lwpy_match(method[c.function], names, 0, args, count, keywords, given) ||
        !lwpy_status(given[0], &status) || !complete(&c))
        return -1;
    const bool finished = handle == LWGRP_REQUEST_NULL || c.outcome;
    if (status && finished)
        give_status((request *)self, status);
    return finished;
}

static PyObject *wait_for(PyObject *self, PyObject *const *args, Py_ssize_t count,
                          PyObject *keywords)
{
    const int done =
        complete_one(self, (completion){.function = WAIT, .outcome = 1}, args, count, keywords);
    return done < 0 ? NULL : Py_NewRef(Py_True);
}

static PyObject *test(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords)
{
    const int done = complete_one(self, (completion){.function = TEST}, args, count, keywords);
    return done < 0 ? NULL : PyBool_FromLong(done);
}

static PyObject *get_status(PyObject *self, PyObject *const *args, Py_ssize_t count,
                            PyObject *keywords)
{
    const int done =
        complete_one(self, (completion){.function = GET_STATUS}, args, count, keywords);
    return done < 0 ? NULL : PyBool_FromLong(done);
}

static PyObject *cancel(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    const int done = complete_one(self, (completion){.function = CANCEL}, NULL, 0, NULL);
    return done < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *start(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    const int done = complete_one(self, (completion){.function = START}, NULL, 0, NULL);
    return done < 0 ? NULL : Py_NewRef(Py_None);
}

/* A hook of the library's could run on any thread, with no GIL. So the call is dropped instead, as
 * by the garbage collector, and the library sees only the requests that it will refuse.
 */
static PyObject *free_request(PyObject *object, PyObject *Py_UNUSED(nothing))
{
    request *self = (request *)object;
    lwgrp_request handle = LWGRP_REQUEST_NULL;
    if (!claim(object, &handle))
        return NULL;
    lwpy_call *call = self->call;
    int code = LWGRP_SUCCESS;
    if (call && call->may_be_freed) {
        self->call = NULL;
        lwpy_drop(call);
    } else {
        PyThreadState *thread = PyEval_SaveThread();
        code = lwgrp_request_free(&handle);
        PyEval_RestoreThread(thread);
    }
    if (call)
        call->busy = false;
    return lwpy_check(code) ? Py_NewRef(Py_None) : NULL;
}

/* MPI cannot take back a send or an adopted request, and may use its buffer at any later time. So
 * the call of anything but a receive or a finished operation is never closed.
 */
static PyObject *abandon(PyObject *object, PyObject *Py_UNUSED(nothing))
{
    request *self = (request *)object;
    lwgrp_request handle = LWGRP_REQUEST_NULL;
    if (!claim(object, &handle))
        return NULL;
    lwpy_call *call = self->call;
    if (!call)
        Py_RETURN_NONE;
    int finished = 0;
    PyThreadState *thread = PyEval_SaveThread();
    lwgrp_test(&handle, &finished);
    const int code = lwgrp_request_abandon(&handle);
    PyEval_RestoreThread(thread);
    self->call = NULL;
    if (finished || call->receives)
        lwpy_close(call);
    else
        lwpy_release_groups(call);
    return lwpy_check(code) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *take_parcels(PyObject *object, PyObject *Py_UNUSED(nothing))
{
    request *self = (request *)object;
    PyObject *parcels = self->parcels;
    self->parcels = NULL;
    return parcels ? parcels : Py_NewRef(Py_None);
}

static int is_pending(PyObject *self)
{
    return ((request *)self)->call != NULL;
}

static PyMethodDef methods[] = {
    {"Wait", (PyCFunction)(void (*)(void))wait_for, METH_FASTCALL | METH_KEYWORDS,
     "Wait($self, /, status=None)\n--\n\nWait for the operation."},
    {"Test", (PyCFunction)(void (*)(void))test, METH_FASTCALL | METH_KEYWORDS,
     "Test($self, /, status=None)\n--\n\n"
     "Complete the operation if it has finished, and say whether it had."},
    {"Get_status", (PyCFunction)(void (*)(void))get_status, METH_FASTCALL | METH_KEYWORDS,
     "Get_status($self, /, status=None)\n--\n\n"
     "Say whether the operation has finished. It must still be completed."},
    {"Free", free_request, METH_NOARGS,
     "Free($self, /)\n--\n\n"
     "Let a send or a receive go on with nobody to complete it. The request becomes null."},
    {"Start", start, METH_NOARGS,
     "Start($self, /)\n--\n\nStart a persistent request that is inactive."},
    {"Cancel", cancel, METH_NOARGS,
     "Cancel($self, /)\n--\n\n"
     "Take back a receive, unless a message has matched it. A send is never taken back.\n"
     "The request must still be completed."},
    {"Abandon", abandon, METH_NOARGS,
     "Abandon($self, /)\n--\n\n"
     "Give up the operation without waiting for the other members. The request becomes null."},
    {"_fill_status", fill_status, METH_O, NULL},
    {"_received_bytes", received_bytes, METH_NOARGS, NULL},
    {"_take_parcels", take_parcels, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL}};

PyTypeObject lwpy_request_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "lwgrp._core.Request",
    .tp_basicsize = sizeof(request),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = create,
    .tp_dealloc = destroy,
    .tp_methods = methods,
    .tp_as_number = &(PyNumberMethods){.nb_bool = is_pending},
};

/* The places of the requests that were completed, None if all were null, or else the outcome. */
static PyObject *result_of(const completion *c)
{
    if (c->function == TESTANY)
        return Py_BuildValue("iO", c->outcome, c->flag ? Py_True : Py_False);
    if (c->function != WAITSOME && c->function != TESTSOME)
        return PyLong_FromLong(c->outcome);
    if (c->outcome == MPI_UNDEFINED)
        Py_RETURN_NONE;
    PyObject *list = PyList_New(c->outcome);
    for (int i = 0; list && i < c->outcome; i++) {
        PyObject *index = PyLong_FromLong(c->indices[i]);
        if (index)
            PyList_SET_ITEM(list, i, index);
        else
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *complete_list(completion c, PyObject *requests)
{
    PyObject *items = lwpy_tuple(requests, &c.n), *result = NULL;
    if (!items)
        return NULL;
    c.requests = PySequence_Fast_ITEMS(items);
    c.handles = PyMem_New(lwgrp_request, (size_t)c.n);
    c.indices = PyMem_New(int, (size_t)c.n);
    if (!c.handles || !c.indices)
        PyErr_NoMemory();
    else if (complete(&c))
        result = result_of(&c);
    PyMem_Free(c.handles);
    PyMem_Free(c.indices);
    Py_DECREF(items);
    return result;
}

#define DEFINE_LIST_FUNCTION(name, which)                                  \
    static PyObject *name(PyObject *Py_UNUSED(module), PyObject *requests) \
    {                                                                      \
        return complete_list((completion){.function = (which)}, requests); \
    }

DEFINE_LIST_FUNCTION(waitall, WAITALL)
DEFINE_LIST_FUNCTION(testall, TESTALL)
DEFINE_LIST_FUNCTION(waitany, WAITANY)
DEFINE_LIST_FUNCTION(testany, TESTANY)
DEFINE_LIST_FUNCTION(waitsome, WAITSOME)
DEFINE_LIST_FUNCTION(testsome, TESTSOME)

static PyObject *set_request_class(PyObject *Py_UNUSED(module), PyObject *type)
{
    if (!PyType_Check(type) || !PyType_IsSubtype((PyTypeObject *)type, &lwpy_request_type))
        return PyErr_Format(PyExc_TypeError, "expected a subclass of Request, but got %R", type);
    request_class = (PyTypeObject *)Py_NewRef(type);
    Py_RETURN_NONE;
}

PyMethodDef lwpy_request_functions[] = {{"waitall", waitall, METH_O, NULL},
                                        {"testall", testall, METH_O, NULL},
                                        {"waitany", waitany, METH_O, NULL},
                                        {"testany", testany, METH_O, NULL},
                                        {"waitsome", waitsome, METH_O, NULL},
                                        {"testsome", testsome, METH_O, NULL},
                                        {"set_request_class", set_request_class, METH_O, NULL},
                                        {NULL, NULL, 0, NULL}};
