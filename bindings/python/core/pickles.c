/* The collectives on strings of bytes, which the lower-case methods use for pickles. Each moves the
 * lengths with one of the library's collectives, and then the bytes with its v-form.
 */
#include "comm.h"

typedef enum { BCAST, GATHER, SCATTER, ALLGATHER, ALLTOALL } collective;

/* Strings that lie end to end. */
typedef struct {
    int n;
    MPI_Count *lengths;
    MPI_Aint *starts;
    PyObject *bytes;
} strings;

static bool make_lists(strings *s, int n)
{
    s->n = n;
    s->lengths = PyMem_Calloc((size_t)n + 1, sizeof *s->lengths);
    s->starts = PyMem_Calloc((size_t)n + 1, sizeof *s->starts);
    return (s->lengths && s->starts) || PyErr_NoMemory();
}

/* For the lengths that are now known. */
static bool make_room(strings *s)
{
    for (int i = 0; i < s->n; i++)
        s->starts[i + 1] = s->starts[i] + (MPI_Aint)s->lengths[i];
    s->bytes = PyBytes_FromStringAndSize(NULL, s->starts[s->n]);
    return s->bytes;
}

static void release(const strings *s)
{
    PyMem_Free(s->lengths);
    PyMem_Free(s->starts);
    Py_XDECREF(s->bytes);
}

static bool join(const lwpy_call *call, PyObject *list, int n, strings *s)
{
    if (n > 0 && PyList_GET_SIZE(list) != n) {
        PyErr_Format(PyExc_ValueError, "%s: there are %zd objects, but the group has %d members",
                     call->method, PyList_GET_SIZE(list), lwpy_size(call));
        return false;
    }
    bool read = make_lists(s, n);
    for (int i = 0; read && i < n; i++)
        read = (s->lengths[i] = PyBytes_Size(PyList_GET_ITEM(list, i))) >= 0;
    if (read && n == 1) {
        s->bytes = Py_NewRef(PyList_GET_ITEM(list, 0));
        return true;
    }
    read = read && make_room(s);
    for (int i = 0; read && i < n; i++)
        memcpy(PyBytes_AS_STRING(s->bytes) + s->starts[i],
               PyBytes_AS_STRING(PyList_GET_ITEM(list, i)), (size_t)s->lengths[i]);
    return read;
}

static PyObject *list_of_views(const strings *s)
{
    PyObject *whole = PyMemoryView_FromObject(s->bytes);
    PyObject *list = whole ? PyList_New(s->n) : NULL;
    for (int i = 0; list && i < s->n; i++) {
        PyObject *view = PySequence_GetSlice(whole, s->starts[i], s->starts[i + 1]);
        if (view)
            PyList_SET_ITEM(list, i, view);
        else
            Py_CLEAR(list);
    }
    Py_XDECREF(whole);
    return list;
}

static int move_lengths(collective kind, const strings *out, strings *in, int root,
                        const lwgrp_comm *comm)
{
    switch (kind) {
    case BCAST:
        return lwgrp_comm_bcast((out->n > 0 ? out : in)->lengths, 1, MPI_COUNT, root, comm);
    case GATHER:
        return lwgrp_comm_gather(out->lengths, in->lengths, 1, MPI_COUNT, root, comm);
    case SCATTER:
        return lwgrp_comm_scatter(out->lengths, in->lengths, 1, MPI_COUNT, root, comm);
    case ALLGATHER:
        return lwgrp_comm_allgather(out->lengths, in->lengths, 1, MPI_COUNT, comm);
    default:
        return lwgrp_comm_alltoall(out->lengths, in->lengths, 1, MPI_COUNT, comm);
    }
}

static int move_bytes(collective kind, const strings *out, strings *in, int root,
                      const lwgrp_comm *comm)
{
    char *send = PyBytes_AS_STRING(out->bytes), *recv = PyBytes_AS_STRING(in->bytes);
    switch (kind) {
    case BCAST:
        return out->n > 0 ? lwgrp_comm_bcast(send, *out->lengths, MPI_BYTE, root, comm)
                          : lwgrp_comm_bcast(recv, *in->lengths, MPI_BYTE, root, comm);
    case GATHER:
        return lwgrp_comm_gatherv_c(send, *out->lengths, recv, in->lengths, in->starts, MPI_BYTE,
                                    root, comm);
    case SCATTER:
        return lwgrp_comm_scatterv_c(send, out->lengths, out->starts, recv, *in->lengths, MPI_BYTE,
                                     root, comm);
    case ALLGATHER:
        return lwgrp_comm_allgatherv_c(send, recv, in->lengths, in->starts, MPI_BYTE, comm);
    default:
        return lwgrp_comm_alltoallv_c(send, out->lengths, out->starts, recv, in->lengths,
                                      in->starts, MPI_BYTE, comm);
    }
}

static bool
without_gil(int (*move)(collective, const strings *, strings *, int, const lwgrp_comm *),
            collective kind, const strings *out, strings *in, int root, const lwgrp_comm *comm)
{
    PyThreadState *thread = PyEval_SaveThread();
    const int code = move(kind, out, in, root, comm);
    PyEval_RestoreThread(thread);
    return lwpy_check(code);
}

static PyObject *run(const lwpy_call *call, collective kind, PyObject *list, int root)
{
    const int all = lwpy_size(call), one = all > 0, is_root = one && lwpy_is_root(call, root);
    const struct {
        int sent, received;
    } numbers[] = {[BCAST] = {is_root, one - is_root},
                   [GATHER] = {one, is_root * all},
                   [SCATTER] = {is_root * all, one},
                   [ALLGATHER] = {one, all},
                   [ALLTOALL] = {all, all}};
    strings out = {0}, in = {0};
    const bool moved = join(call, list, numbers[kind].sent, &out) &&
                       make_lists(&in, numbers[kind].received) &&
                       without_gil(move_lengths, kind, &out, &in, root, call->comm) &&
                       make_room(&in) && without_gil(move_bytes, kind, &out, &in, root, call->comm);
    PyObject *result = moved ? list_of_views(&in) : NULL;
    release(&out);
    release(&in);
    return result;
}

static PyObject *method(const char *name, collective kind, PyObject *self, PyObject *args)
{
    lwpy_call storage, *call = lwpy_open(&storage, name);
    PyObject *list = NULL, *result = NULL;
    int root = 0;
    if (PyArg_ParseTuple(args, "O!|i", &PyList_Type, &list, &root) &&
        lwpy_use_comm(call, self, &call->comm))
        result = run(call, kind, list, root);
    lwpy_close(call);
    return result;
}

#define DEFINE_METHOD(name, kind)                         \
    static PyObject *name(PyObject *self, PyObject *args) \
    {                                                     \
        return method(#name, kind, self, args);           \
    }

DEFINE_METHOD(bcast, BCAST)
DEFINE_METHOD(gather, GATHER)
DEFINE_METHOD(scatter, SCATTER)
DEFINE_METHOD(allgather, ALLGATHER)
DEFINE_METHOD(alltoall, ALLTOALL)

PyMethodDef lwpy_pickle_methods[] = {
    {"_bcast", bcast, METH_VARARGS, NULL},       {"_gather", gather, METH_VARARGS, NULL},
    {"_scatter", scatter, METH_VARARGS, NULL},   {"_allgather", allgather, METH_VARARGS, NULL},
    {"_alltoall", alltoall, METH_VARARGS, NULL}, {NULL, NULL, 0, NULL}};
