#include "comm.h"

#include "ending.h"
#include "garbage.h"
#include "message.h"

static void hold(lwpy_call *call, lwpy_group *group)
{
    group->holders++;
    call->groups[call->n_groups++] = group;
}

/* NULL, with an exception, if the Comm is the result of an operation that is still pending. */
static const lwpy_comm *finished(PyObject *object)
{
    const lwpy_comm *self = (lwpy_comm *)object;
    if (!self->group || !self->group->being_made)
        return self;
    lwpy_raise(MPI_ERR_COMM, "the group is still being made; complete its request first");
    return NULL;
}

bool lwpy_use_comm(lwpy_call *call, PyObject *object, lwgrp_comm **comm)
{
    if (!PyObject_TypeCheck(object, &lwpy_comm_type)) {
        PyErr_Format(PyExc_TypeError, "expected lwgrp.Comm, but got %s", Py_TYPE(object)->tp_name);
        return false;
    }
    const lwpy_comm *self = finished(object);
    if (!self)
        return false;
    if (!self->group)
        return lwpy_raise(MPI_ERR_COMM, "%s: the group has been freed", call->method);
    hold(call, self->group);
    *comm = &self->group->comm;
    return true;
}

bool lwpy_make_comm(lwpy_call *call, PyTypeObject *type, PyObject **made)
{
    lwpy_comm *self = (lwpy_comm *)type->tp_alloc(type, 0);
    if (!self)
        return false;
    /* Not Python's allocator, since MPI_Finalize may free it after the interpreter has ended. */
    self->group = malloc(sizeof *self->group);
    if (self->group) {
        *self->group = (lwpy_group){.holders = 1, .being_made = true};
        lwgrp_comm_free(&self->group->comm);
        hold(call, self->group);
    }
    *made = (PyObject *)self;
    const bool kept = self->group ? lwpy_keep(call, *made) : PyErr_NoMemory() != NULL;
    Py_DECREF(self);
    return kept;
}

/* A Comm that `function` makes from an MPI.Comm, or a null one if there is none. */
static PyObject *from_mpi(PyTypeObject *type, PyObject *communicator,
                          int (*function)(MPI_Comm, lwgrp_comm *))
{
    lwpy_call storage, *call = lwpy_open(&storage, "Comm");
    PyObject *made = NULL, *result = NULL;
    const MPI_Comm *handle = communicator ? lwpy_unwrap(&lwpy_mpi.comm, communicator) : NULL;
    if ((handle || !communicator) && lwpy_make_comm(call, type, &made)) {
        PyThreadState *thread = PyEval_SaveThread();
        const int code = handle ? function(*handle, lwpy_handle_of(made)) : LWGRP_SUCCESS;
        PyEval_RestoreThread(thread);
        if (lwpy_check(code))
            result = Py_NewRef(made);
        if (result && lwpy_handle_of(made)->group)
            lwpy_watch_finalize(function == lwgrp_comm_create ? LWPY_CREATED : LWPY_BORROWED);
    }
    lwpy_close(call);
    return result;
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"comm", NULL};
    PyObject *communicator = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:Comm", names, &communicator))
        return NULL;
    return from_mpi(type, communicator == Py_None ? NULL : communicator, lwgrp_comm_create);
}

static PyObject *borrow(PyObject *type, PyObject *communicator)
{
    return from_mpi((PyTypeObject *)type, communicator, lwgrp_comm_build_from_mpicomm);
}

static void let_go(PyObject *object)
{
    lwpy_comm *self = (lwpy_comm *)object;
    if (self->group)
        lwpy_release_group(self->group);
    self->group = NULL;
}

static void destroy(PyObject *self)
{
    let_go(self);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *free_now(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    let_go(self);
    lwpy_collect_garbage();
    Py_RETURN_NONE;
}

static PyObject *abort_job(PyObject *object, PyObject *const *args, Py_ssize_t count,
                           PyObject *keywords)
{
    static const char *const names[] = {"errorcode", NULL};
    PyObject *given[1] = {NULL};
    int code = 0;
    if (!lwpy_match("Abort", names, 0, args, count, keywords, given) || !lwpy_int(given[0], &code))
        return NULL;
    const lwpy_group *group = ((lwpy_comm *)object)->group;
    const bool has_members = group && !group->being_made && group->comm.ring.group_size > 0;
    lwpy_raise(MPI_Abort(has_members ? group->comm.ring.comm : MPI_COMM_WORLD, code),
               "Abort: MPI_Abort did not end the job");
    return NULL;
}

static PyObject *rank_property(PyObject *object, void *Py_UNUSED(closure))
{
    const lwpy_comm *self = finished(object);
    return self ? PyLong_FromLong(self->group ? self->group->comm.ring.group_rank : -1) : NULL;
}

static PyObject *size_property(PyObject *object, void *Py_UNUSED(closure))
{
    const lwpy_comm *self = finished(object);
    return self ? PyLong_FromLong(self->group ? self->group->comm.ring.group_size : 0) : NULL;
}

static PyMethodDef methods[] = {
    {"Free", free_now, METH_NOARGS, "Free($self, /)\n--\n\nLet go of the group. Local."},
    {"Abort", (PyCFunction)(void (*)(void))abort_job, METH_FASTCALL | METH_KEYWORDS,
     "Abort($self, /, errorcode=0)\n--\n\nEnd the job, with MPI_Abort. Local."},
    {"Build_from_mpicomm", borrow, METH_O | METH_CLASS,
     "Build_from_mpicomm($type, comm, /)\n--\n\n"
     "Make a borrowed group of all of a communicator's processes. Local."},
    {NULL, NULL, 0, NULL}};

static PyGetSetDef properties[] = {
    {"rank", rank_property, NULL, "The caller's rank, or -1 in the null group.", NULL},
    {"size", size_property, NULL, "The number of members, or 0 in the null group.", NULL},
    {NULL, NULL, NULL, NULL, NULL}};

PyTypeObject lwpy_comm_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "lwgrp._core.Comm",
    .tp_basicsize = sizeof(lwpy_comm),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = create,
    .tp_dealloc = destroy,
    .tp_methods = methods,
    .tp_getset = properties,
};

static bool add_methods(PyMethodDef *method)
{
    bool added = true;
    for (; added && method->ml_name; method++) {
        PyObject *value = PyDescr_NewMethod(&lwpy_comm_type, method);
        added = value && PyDict_SetItemString(lwpy_comm_type.tp_dict, method->ml_name, value) == 0;
        Py_XDECREF(value);
    }
    PyType_Modified(&lwpy_comm_type);
    return added;
}

bool lwpy_prepare_comm_type(void)
{
    return PyType_Ready(&lwpy_comm_type) == 0 && add_methods(lwpy_generated_methods) &&
           add_methods(lwpy_sparse_methods) && add_methods(lwpy_pickle_methods) &&
           add_methods(lwpy_matched_probe_methods);
}
