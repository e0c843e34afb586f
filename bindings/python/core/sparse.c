#include "sparse.h"

#include "comm.h"
#include "request.h"

PyObject *lwpy_received_parcels(const lwpy_call *call)
{
    PyObject *list = PyList_New(call->n_received);
    for (int i = 0; list && i < call->n_received; i++) {
        const lwgrp_parcel *parcel = &call->received[i];
        PyObject *pair =
            Py_BuildValue("iN", parcel->rank,
                          PyByteArray_FromStringAndSize(parcel->data, (Py_ssize_t)parcel->count));
        if (pair)
            PyList_SET_ITEM(list, i, pair);
        else
            Py_CLEAR(list);
    }
    return list;
}

/* The call keeps a memoryview of the data, which stops its owner from moving or freeing it. */
static bool read_parcel(lwpy_call *call, PyObject *pair, lwgrp_parcel *parcel)
{
    PyObject *data = NULL;
    if (!PyArg_Parse(pair, "(iO);a parcel must be a pair of a rank and a buffer", &parcel->rank,
                     &data))
        return false;
    PyObject *view = PyMemoryView_FromObject(data);
    bool read = view && lwpy_keep(call, view);
    if (read) {
        const Py_buffer *memory = PyMemoryView_GET_BUFFER(view);
        parcel->data = memory->buf;
        parcel->count = memory->len;
        read = PyBuffer_IsContiguous(memory, 'A') ||
               PyErr_Format(PyExc_ValueError, "%s: the parcel for rank %d is not contiguous",
                            call->method, parcel->rank);
    }
    Py_XDECREF(view);
    return read;
}

static bool read_parcels(lwpy_call *call, PyObject *pairs, int *n)
{
    PyObject *items = lwpy_tuple(pairs, n);
    if (!items)
        return false;
    lwgrp_parcel *parcels = call->list = PyMem_New(lwgrp_parcel, (size_t)*n);
    bool read = parcels;
    if (!read)
        PyErr_NoMemory();
    for (int i = 0; read && i < *n; i++)
        read = read_parcel(call, PyTuple_GET_ITEM(items, i), &parcels[i]);
    Py_DECREF(items);
    return read;
}

static PyObject *exchange(lwpy_call *call, PyObject *self, PyObject *pairs)
{
    PyObject *result = NULL;
    int n = 0;
    if (call && lwpy_use_comm(call, self, &call->comm) && read_parcels(call, pairs, &n)) {
        PyThreadState *thread = PyEval_SaveThread();
        const int code =
            call->pending ? lwgrp_comm_isparse_alltoall(n, call->list, MPI_BYTE, &call->n_received,
                                                        &call->received, call->comm, &call->request)
                          : lwgrp_comm_sparse_alltoall(n, call->list, MPI_BYTE, &call->n_received,
                                                       &call->received, call->comm);
        PyEval_RestoreThread(thread);
        call->makes_parcels = true;
        if (lwpy_check(code))
            result = call->pending ? lwpy_new_request(&call) : lwpy_received_parcels(call);
    }
    lwpy_close(call);
    return result;
}

static PyObject *blocking(PyObject *self, PyObject *pairs)
{
    lwpy_call storage;
    return exchange(lwpy_open(&storage, "Sparse_alltoall"), self, pairs);
}

static PyObject *nonblocking(PyObject *self, PyObject *pairs)
{
    return exchange(lwpy_open_pending("Isparse_alltoall"), self, pairs);
}

PyMethodDef lwpy_sparse_methods[] = {{"_sparse_alltoall", blocking, METH_O, NULL},
                                     {"_isparse_alltoall", nonblocking, METH_O, NULL},
                                     {NULL, NULL, 0, NULL}};
