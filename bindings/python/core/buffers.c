#include "buffers.h"

#include "../../common/reach.h"
#include "dlpack.h"
#include "typecodes.h"

/* The parts of a description. Each is NULL where it is left out or is None. */
typedef struct {
    PyObject *memory, *counts, *displs, *types;
} parts;

static bool refuse(const lwpy_call *call, PyObject *exception, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    PyObject *text = PyUnicode_FromFormatV(format, values);
    va_end(values);
    if (text)
        PyErr_Format(exception, "%s: %U", call->method, text);
    Py_XDECREF(text);
    return false;
}

static PyObject *item(PyObject *tuple, Py_ssize_t i)
{
    PyObject *value = PyTuple_GET_ITEM(tuple, i);
    return value == Py_None ? NULL : value;
}

/* A NumPy array is a number too, and only one without dimensions has no length. */
static bool is_one_number(PyObject *object)
{
    if (!PyNumber_Check(object))
        return false;
    if (!PySequence_Check(object))
        return true;
    const bool has_length = PyObject_Length(object) >= 0;
    PyErr_Clear();
    return !has_length;
}

/* Whether the middle item of a description holds both the counts and the displacements. */
static bool is_pair(PyObject *middle, lwpy_layout layout)
{
    if (PyTuple_Check(middle))
        return true;
    if (layout != LWPY_TYPED)
        return layout != LWPY_VECTOR && PyList_Check(middle);
    PyObject *first = PySequence_Check(middle) ? PySequence_GetItem(middle, 0) : NULL;
    const bool nested = first && !is_one_number(first);
    Py_XDECREF(first);
    PyErr_Clear();
    return nested;
}

/* The call keeps a copy of a pair that is not a tuple, so that its items stay alive. */
static bool split_pair(lwpy_call *call, const char *name, lwpy_layout layout, parts *spec)
{
    PyObject *pair = spec->counts;
    if (!PyTuple_Check(pair)) {
        pair = PySequence_Tuple(pair);
        const bool kept = pair && lwpy_keep(call, pair);
        Py_XDECREF(pair);
        if (!kept)
            return false;
    }
    if (PyTuple_GET_SIZE(pair) != 2)
        return refuse(call, PyExc_ValueError,
                      layout == LWPY_ONE || layout == LWPY_EACH
                          ? "the second item of %s must be a count, or (count, displacement)"
                          : "a tuple in %s must be (counts, displacements); give counts as a list",
                      name);
    spec->counts = item(pair, 0);
    spec->displs = item(pair, 1);
    return true;
}

static bool take_apart(lwpy_call *call, const char *name, PyObject *items, lwpy_layout layout,
                       parts *spec)
{
    const Py_ssize_t n = PyTuple_GET_SIZE(items);
    if (n < 2 || n > 4)
        return refuse(call, PyExc_ValueError,
                      "%s is a list of %zd items, but must be a buffer, or a list of a buffer and "
                      "1 to 3 items that describe it",
                      name, n);
    PyObject *last = item(items, n - 1);
    const bool typed = n > 2 || layout == LWPY_TYPED ||
                       (last && (lwpy_is(&lwpy_mpi.datatype, last) || PyUnicode_Check(last)));
    *spec = (parts){item(items, 0), n > 2 || !typed ? item(items, 1) : NULL,
                    n == 4 ? item(items, 2) : NULL, typed ? last : NULL};
    return n == 4 || !spec->counts || !is_pair(spec->counts, layout) ||
           split_pair(call, name, layout, spec);
}

static bool read_memory(const lwpy_call *call, lwpy_buffer *buffer, const parts *spec,
                        bool writable)
{
    buffer->view.len = 0;
    if (!spec->memory || spec->memory == lwpy_mpi.bottom) {
        buffer->data = spec->memory ? MPI_BOTTOM : NULL;
        return true;
    }
    const int flags =
        PyBUF_ANY_CONTIGUOUS | (writable ? PyBUF_WRITABLE : 0) | (spec->types ? 0 : PyBUF_FORMAT);
    if (PyObject_CheckBuffer(spec->memory)) {
        if (PyObject_GetBuffer(spec->memory, &buffer->view, flags) != 0)
            return false;
    } else if (!lwpy_has_dlpack(spec->memory)) {
        return refuse(call, PyExc_TypeError, "%s must be a buffer, such as an array, but it is %s",
                      buffer->name, Py_TYPE(spec->memory)->tp_name);
    } else if (!lwpy_read_dlpack(call, buffer, spec->memory, writable)) {
        return false;
    }
    buffer->data = buffer->view.buf;
    return true;
}

static bool read_type(const lwpy_call *call, lwpy_buffer *buffer, PyObject *type, MPI_Count *extent)
{
    *extent = 1;
    if (type) {
        if (!lwpy_datatype(type, &buffer->type))
            return false;
        *extent = lwb_extent(buffer->type);
    } else if (buffer->view.obj) {
        if (!lwpy_datatype_of_view(&buffer->view, &buffer->type))
            return refuse(call, PyExc_ValueError,
                          "%s has elements of the format '%s', which has no MPI datatype; give "
                          "one, as in [array, datatype]",
                          buffer->name, buffer->view.format);
        *extent = buffer->view.itemsize;
    }
    buffer->has_type = type || buffer->view.obj;
    return true;
}

/* How many elements fill `bytes`, in `blocks` equal blocks. */
static bool infer_count(const lwpy_call *call, const lwpy_buffer *buffer, MPI_Count bytes,
                        MPI_Count extent, int blocks, MPI_Count *count)
{
    *count = 0;
    if (bytes == 0)
        return true;
    if (buffer->type == MPI_DATATYPE_NULL)
        return lwpy_raise(MPI_ERR_TYPE, "%s: the datatype of %s is null, so its count must be 0",
                          call->method, buffer->name);
    if (extent <= 0 || bytes % extent != 0)
        return refuse(call, PyExc_ValueError,
                      "%s has %lld bytes, which is not a multiple of its datatype's extent, %lld",
                      buffer->name, (long long)bytes, (long long)extent);
    *count = bytes / extent;
    if (blocks == 1)
        return true;
    if (*count % blocks != 0)
        return refuse(call, PyExc_ValueError,
                      "%s has %lld elements, which is not a multiple of the group's size, %d",
                      buffer->name, (long long)*count, blocks);
    *count /= blocks;
    return true;
}

static bool check_reach(const lwpy_call *call, const lwpy_buffer *buffer, const parts *spec,
                        lwb_reach reach)
{
    if (spec->memory == lwpy_mpi.bottom || lwb_within(reach, (size_t)buffer->view.len))
        return true;
    char used[128];
    snprintf(used, sizeof used, "from offset %.0Lf up to %.0Lf", reach.first, reach.end);
    return refuse(call, PyExc_ValueError, "%s has %zd bytes, but the call would use those %s",
                  buffer->name, buffer->view.len, used);
}

static bool read_blocks(const lwpy_call *call, lwpy_buffer *buffer, const parts *spec, int blocks)
{
    MPI_Count extent = 0, displ = 0, offset = 0;
    if (!read_type(call, buffer, spec->types, &extent) ||
        (spec->displs && !lwpy_count(spec->displs, &displ)))
        return false;
    if (__builtin_mul_overflow(displ, extent, &offset) || offset < 0 || offset > buffer->view.len)
        return refuse(call, PyExc_ValueError, "the displacement %lld lies outside %s",
                      (long long)displ, buffer->name);
    buffer->has_count = true;
    if (spec->counts
            ? !lwpy_count(spec->counts, &buffer->count)
            : !infer_count(call, buffer, buffer->view.len - offset, extent, blocks, &buffer->count))
        return false;
    if (offset > 0)
        buffer->data = (char *)buffer->data + offset;
    if (!spec->counts && !spec->types)
        return true;
    lwb_reach reach = {0, 0};
    lwb_include(&reach, (long double)offset, (long double)buffer->count * blocks, buffer->type);
    return check_reach(call, buffer, spec, reach);
}

/* The items of a list that has one for each member. */
static PyObject *one_for_each(const lwpy_call *call, const lwpy_buffer *buffer, const char *what,
                              PyObject *list)
{
    int n = 0;
    PyObject *items = lwpy_tuple(list, &n);
    if (items && n != lwpy_size(call)) {
        refuse(call, PyExc_ValueError, "there are %d %s for %s, but the group has %d members", n,
               what, buffer->name, lwpy_size(call));
        Py_CLEAR(items);
    }
    return items;
}

static bool make_lists(const lwpy_call *call, lwpy_buffer *buffer)
{
    const size_t size = (size_t)lwpy_size(call);
    return ((buffer->counts = PyMem_Calloc(size, sizeof(MPI_Count))) &&
            (buffer->displs = PyMem_Calloc(size, sizeof(MPI_Aint))) &&
            (buffer->types = PyMem_Calloc(size, sizeof(MPI_Datatype)))) ||
           PyErr_NoMemory();
}

/* Read a list of counts or displacements. A single number n stands for n, n, n, ... as counts, and
 * for 0, n, 2n, ... as displacements.
 */
static bool read_numbers(const lwpy_call *call, lwpy_buffer *buffer, PyObject *list, bool displs)
{
    const bool single = is_one_number(list);
    PyObject *items = single
                          ? Py_NewRef(list)
                          : one_for_each(call, buffer, displs ? "displacements" : "counts", list);
    bool read = items;
    for (int r = 0; read && r < lwpy_size(call); r++) {
        MPI_Count value = 0;
        read = lwpy_count(single ? list : PyTuple_GET_ITEM(items, r), &value);
        if (!displs)
            buffer->counts[r] = value;
        else if (read && __builtin_mul_overflow(value, single ? r : 1, &buffer->displs[r]))
            read = refuse(call, PyExc_OverflowError, "a displacement is too large");
    }
    Py_XDECREF(items);
    return read;
}

/* None stands for MPI.BOTTOM if the blocks can be at absolute addresses, which are never small. */
static bool check_lists(const lwpy_call *call, const lwpy_buffer *buffer, const parts *spec,
                        MPI_Count unit)
{
    enum { LOWEST_ADDRESS = 4096 };
    lwb_reach reach = {spec->memory ? 0 : LOWEST_ADDRESS, 0};
    for (int r = 0; r < lwpy_size(call); r++)
        lwb_include(&reach, (long double)buffer->displs[r] * (long double)unit,
                    (long double)buffer->counts[r], buffer->types[r]);
    return reach.first >= LOWEST_ADDRESS || check_reach(call, buffer, spec, reach);
}

/* Without counts, the elements are shared out evenly. Without displacements, blocks are adjacent.
 */
static bool read_vector(const lwpy_call *call, lwpy_buffer *buffer, const parts *spec)
{
    const int size = lwpy_size(call);
    MPI_Count extent = 0, elements = 0;
    if (!read_type(call, buffer, spec->types, &extent) || !make_lists(call, buffer) ||
        !(spec->counts ? read_numbers(call, buffer, spec->counts, false)
                       : infer_count(call, buffer, buffer->view.len, extent, 1, &elements)))
        return false;
    for (int r = 0; r < size; r++) {
        buffer->types[r] = buffer->type;
        if (!spec->counts)
            buffer->counts[r] = elements / size + (r < elements % size);
        if (!spec->displs && r > 0 &&
            __builtin_add_overflow(buffer->displs[r - 1], buffer->counts[r - 1],
                                   &buffer->displs[r]))
            return refuse(call, PyExc_OverflowError, "the sum of the counts is too large");
    }
    return (!spec->displs || read_numbers(call, buffer, spec->displs, true)) &&
           check_lists(call, buffer, spec, extent);
}

/* Without counts, each block is one element. Without displacements, each starts at 0. */
static bool read_typed(const lwpy_call *call, lwpy_buffer *buffer, const parts *spec)
{
    if (!spec->types)
        return refuse(call, PyExc_TypeError, "%s must be [buffer, counts, displacements, types]",
                      buffer->name);
    PyObject *types = one_for_each(call, buffer, "datatypes", spec->types);
    bool read = types && make_lists(call, buffer);
    for (int r = 0; read && r < lwpy_size(call); r++) {
        buffer->counts[r] = 1;
        read = lwpy_datatype(PyTuple_GET_ITEM(types, r), &buffer->types[r]);
    }
    Py_XDECREF(types);
    return read && (!spec->counts || read_numbers(call, buffer, spec->counts, false)) &&
           (!spec->displs || read_numbers(call, buffer, spec->displs, true)) &&
           check_lists(call, buffer, spec, 1);
}

static bool read_parts(const lwpy_call *call, lwpy_buffer *buffer, const parts *spec,
                       lwpy_layout layout, bool writable)
{
    if (spec->memory == lwpy_mpi.in_place) {
        buffer->data = MPI_IN_PLACE;
        return true;
    }
    if (!read_memory(call, buffer, spec, writable))
        return false;
    if (layout == LWPY_ONE || layout == LWPY_EACH)
        return read_blocks(call, buffer, spec, layout == LWPY_ONE ? 1 : lwpy_size(call));
    return (layout == LWPY_VECTOR ? read_vector : read_typed)(call, buffer, spec);
}

bool lwpy_read(lwpy_call *call, lwpy_buffer *buffer, PyObject *spec, lwpy_layout layout,
               bool writable)
{
    parts found = {spec == Py_None ? NULL : spec, NULL, NULL, NULL};
    if (lwpy_size(call) == 0)
        return true;
    if (!spec || !(PyList_Check(spec) || PyTuple_Check(spec)))
        return read_parts(call, buffer, &found, layout, writable);
    /* Reading a number can run Python code, which could change a list. */
    PyObject *items = PySequence_Tuple(spec);
    const bool read = items && take_apart(call, buffer->name, items, layout, &found) &&
                      read_parts(call, buffer, &found, layout, writable);
    Py_XDECREF(items);
    return read;
}

static bool is_empty(const lwpy_call *call, const lwpy_buffer *buffer)
{
    if (buffer->has_count)
        return buffer->count == 0;
    for (int r = 0; buffer->counts && r < lwpy_size(call); r++)
        if (buffer->counts[r] != 0)
            return false;
    return true;
}

bool lwpy_settle_none(lwpy_call *call, lwpy_buffer *send, const lwpy_buffer *recv)
{
    if (!send->was_none || !recv->counts || recv->counts[call->comm->ring.group_rank] != 0)
        return true;
    if (!make_lists(call, send))
        return false;
    send->data = NULL;
    for (int r = 0; r < lwpy_size(call); r++)
        send->types[r] = MPI_BYTE;
    return is_empty(call, recv) ||
           PyErr_WarnFormat(PyExc_RuntimeWarning, 1,
                            "%s: sendbuf is None and this member expects nothing from itself, so "
                            "it sends nothing. Say which is meant: MPI.IN_PLACE or an empty buffer",
                            call->method) == 0;
}

bool lwpy_read_counts(lwpy_call *call, lwpy_buffer *recv, PyObject *counts)
{
    if (lwpy_size(call) == 0)
        return true;
    if (!make_lists(call, recv))
        return false;
    if (counts && counts != Py_None)
        return read_numbers(call, recv, counts, false);
    const lwpy_buffer *send = &call->buffers[0];
    if (send->data == MPI_IN_PLACE && !(send->was_none && recv->count == 0))
        return refuse(call, PyExc_ValueError, "recvcounts must be given with MPI.IN_PLACE");
    PyThreadState *thread = PyEval_SaveThread();
    const int code = lwgrp_comm_allgather(&recv->count, recv->counts, 1, MPI_COUNT, call->comm);
    PyEval_RestoreThread(thread);
    return lwpy_check(code);
}

bool lwpy_share_type(lwpy_call *call)
{
    const lwpy_buffer *first = NULL;
    for (const lwpy_buffer *b = call->buffers; b < call->buffers + call->n_buffers; b++) {
        if (!b->has_type || (first && b->type == first->type))
            continue;
        if (!first || (is_empty(call, first) && b->type != MPI_DATATYPE_NULL))
            first = b;
        else if (!is_empty(call, b) && !lwpy_same_integers(b->type, first->type))
            return refuse(call, PyExc_ValueError,
                          "%s and %s have different datatypes, but the call takes one for both",
                          first->name, b->name);
    }
    for (int i = 0; first && i < call->n_buffers; i++)
        call->buffers[i].type = first->type;
    return true;
}

bool lwpy_share_count(lwpy_call *call)
{
    const lwpy_buffer *first = NULL;
    for (const lwpy_buffer *b = call->buffers; b < call->buffers + call->n_buffers; b++) {
        if (b->has_count && !first)
            first = b;
        else if (b->has_count && b->count != first->count)
            return refuse(call, PyExc_ValueError,
                          "%s has %lld elements for a member, but %s has %lld", first->name,
                          (long long)first->count, b->name, (long long)b->count);
    }
    for (int i = 0; first && i < call->n_buffers; i++)
        call->buffers[i].count = first->count;
    return true;
}

static bool holds(const lwpy_call *call, const lwpy_buffer *buffer, MPI_Count count)
{
    return !buffer->has_count || buffer->count == count ||
           refuse(call, PyExc_ValueError, "%s has %lld elements, but the counts say %lld",
                  buffer->name, (long long)buffer->count, (long long)count);
}

bool lwpy_holds_own(const lwpy_call *call, const lwpy_buffer *buffer, const MPI_Count counts[])
{
    return !counts || holds(call, buffer, counts[call->comm->ring.group_rank]);
}

bool lwpy_holds_total(const lwpy_call *call, const lwpy_buffer *buffer, const MPI_Count counts[])
{
    MPI_Count total = 0;
    for (int r = 0; r < lwpy_size(call); r++)
        if (__builtin_add_overflow(total, counts[r], &total))
            return refuse(call, PyExc_OverflowError, "the sum of the counts is too large");
    return holds(call, buffer, total);
}
