#include "message.h"

#include "buffers.h"
#include "comm.h"
#include "request.h"

typedef struct {
    PyObject ob_base;
    lwgrp_message handle;
    MPI_Count bytes;
} message;

/* Fill in a null Message, which is made first so that a lack of memory cannot lose a message. */
static PyObject *probe(const char *method, bool blocks, PyObject *comm, PyObject *const *args,
                       Py_ssize_t count)
{
    static const char *const names[] = {"message", "source", "tag", "status", NULL};
    PyObject *given[4] = {NULL}, *result = NULL;
    lwpy_call storage, *call = lwpy_open(&storage, method);
    int source = MPI_ANY_SOURCE, tag = MPI_ANY_TAG, found = 1;
    MPI_Status own, *status = &own;
    if (lwpy_match(method, names, 1, args, count, NULL, given) &&
        (PyObject_TypeCheck(given[0], &lwpy_message_type) || PyErr_BadArgument()) &&
        lwpy_use_comm(call, comm, &call->comm) && lwpy_int(given[1], &source) &&
        lwpy_int(given[2], &tag) && lwpy_status(given[3], &status)) {
        message *self = (message *)given[0];
        PyThreadState *thread = PyEval_SaveThread();
        const int code =
            blocks ? lwgrp_comm_mprobe(source, tag, call->comm, &self->handle, status)
                   : lwgrp_comm_improbe(source, tag, call->comm, &found, &self->handle, status);
        if (self->handle)
            MPI_Get_elements_x(status, MPI_BYTE, &self->bytes);
        PyEval_RestoreThread(thread);
        if (lwpy_check(code))
            result = Py_NewRef(found ? given[0] : Py_None);
    }
    lwpy_close(call);
    return result;
}

static PyObject *mprobe(PyObject *comm, PyObject *const *args, Py_ssize_t count)
{
    return probe("Mprobe", true, comm, args, count);
}

static PyObject *improbe(PyObject *comm, PyObject *const *args, Py_ssize_t count)
{
    return probe("Improbe", false, comm, args, count);
}

PyMethodDef lwpy_matched_probe_methods[] = {
    {"_mprobe", (PyCFunction)(void (*)(void))mprobe, METH_FASTCALL, NULL},
    {"_improbe", (PyCFunction)(void (*)(void))improbe, METH_FASTCALL, NULL},
    {NULL, NULL, 0, NULL}};

/* The Message is null meanwhile, so a second thread cannot receive the same message. */
static bool receive(lwpy_call *call, message *self, PyObject *spec, MPI_Status *status)
{
    lwpy_buffer *buf = lwpy_add_buffer(call, "buf");
    if (self->handle != LWGRP_MESSAGE_NO_PROC && !lwpy_read(call, buf, spec, LWPY_ONE, true))
        return false;
    lwgrp_message handle = self->handle;
    self->handle = LWGRP_MESSAGE_NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const int code = call->pending ? lwgrp_imrecv(buf->data, buf->count, buf->type, &handle, status,
                                                  &call->request)
                                   : lwgrp_mrecv(buf->data, buf->count, buf->type, &handle, status);
    PyEval_RestoreThread(thread);
    if (handle)
        self->handle = handle;
    return lwpy_check(code);
}

static PyObject *recv_now(PyObject *self, PyObject *const *args, Py_ssize_t count,
                          PyObject *keywords)
{
    static const char *const names[] = {"buf", "status", NULL};
    PyObject *given[2] = {NULL};
    MPI_Status *status = MPI_STATUS_IGNORE;
    lwpy_call storage, *call = lwpy_open(&storage, "Recv");
    const bool received = lwpy_match(call->method, names, 1, args, count, keywords, given) &&
                          lwpy_status(given[1], &status) &&
                          receive(call, (message *)self, given[0], status);
    lwpy_close(call);
    return received ? Py_NewRef(Py_None) : NULL;
}

static PyObject *start_recv(PyObject *self, PyObject *const *args, Py_ssize_t count,
                            PyObject *keywords)
{
    static const char *const names[] = {"buf", NULL};
    PyObject *given[1] = {NULL}, *result = NULL;
    lwpy_call *call = lwpy_open_pending("Irecv");
    if (call && lwpy_match(call->method, names, 1, args, count, keywords, given) &&
        receive(call, (message *)self, given[0], lwpy_kept_status(call)))
        result = lwpy_new_request(&call);
    lwpy_close(call);
    return result;
}

static PyObject *bytes_property(PyObject *self, void *Py_UNUSED(closure))
{
    return PyLong_FromLongLong(((message *)self)->bytes);
}

static PyObject *no_proc_property(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(((message *)self)->handle == LWGRP_MESSAGE_NO_PROC);
}

static int is_not_null(PyObject *self)
{
    return ((message *)self)->handle != LWGRP_MESSAGE_NULL;
}

static PyMethodDef methods[] = {
    {"Recv", (PyCFunction)(void (*)(void))recv_now, METH_FASTCALL | METH_KEYWORDS,
     "Recv($self, /, buf, status=None)\n--\n\nReceive the message, which becomes null."},
    {"Irecv", (PyCFunction)(void (*)(void))start_recv, METH_FASTCALL | METH_KEYWORDS,
     "Irecv($self, /, buf)\n--\n\nStart Recv()."},
    {NULL, NULL, 0, NULL}};

static PyGetSetDef properties[] = {{"_bytes", bytes_property, NULL, NULL, NULL},
                                   {"_is_no_proc", no_proc_property, NULL, NULL, NULL},
                                   {NULL, NULL, NULL, NULL, NULL}};

PyTypeObject lwpy_message_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "lwgrp._core.Message",
    .tp_basicsize = sizeof(message),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = PyType_GenericNew,
    .tp_methods = methods,
    .tp_getset = properties,
    .tp_as_number = &(PyNumberMethods){.nb_bool = is_not_null},
};
