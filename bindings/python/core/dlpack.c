/* The structs and numbers are those of DLPack's binary interface, versions 0 and 1.
 *
 * The view holds the capsule and leaves its name as it is. So the capsule's own destructor lets go
 * of the array when the view is released.
 */
#include "dlpack.h"

enum { CPU = 1, CUDA_HOST = 3, ROCM_HOST = 11, CUDA_MANAGED = 13 };
enum { SIGNED = 0, UNSIGNED = 1, REAL = 2, COMPLEX = 5, BOOLEAN = 6 };
enum { READ_ONLY = 1, COPIED = 2 };

/* A capsule of version 0 points to a struct that starts with this one. */
typedef struct {
    char *data;
    int32_t device, device_id, dimensions;
    uint8_t kind, bits;
    uint16_t lanes;
    const int64_t *shape, *strides; /* in elements; no strides means C's order */
    uint64_t offset;
} tensor;

typedef struct {
    uint32_t major, minor;
    void *owner;
    void (*release)(void *);
    uint64_t flags;
    tensor tensor;
} versioned_tensor;

bool lwpy_has_dlpack(PyObject *object)
{
    return PyObject_HasAttrString(object, "__dlpack__");
}

/* A producer of version 0 does not know the keywords. */
static PyObject *capsule_of(PyObject *object)
{
    PyObject *method = PyObject_GetAttrString(object, "__dlpack__");
    PyObject *keywords =
        method ? Py_BuildValue("{s(ii)sO}", "max_version", 1, 0, "copy", Py_False) : NULL;
    PyObject *capsule = keywords ? PyObject_VectorcallDict(method, NULL, 0, keywords) : NULL;
    if (keywords && !capsule && PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        capsule = PyObject_CallNoArgs(method);
    }
    Py_XDECREF(keywords);
    Py_XDECREF(method);
    return capsule;
}

/* NULL if the capsule is of no known version. */
static const tensor *tensor_in(PyObject *capsule, uint64_t *flags)
{
    if (PyCapsule_IsValid(capsule, "dltensor"))
        return PyCapsule_GetPointer(capsule, "dltensor");
    if (!PyCapsule_IsValid(capsule, "dltensor_versioned"))
        return NULL;
    const versioned_tensor *found = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    if (found->major != 1)
        return NULL;
    *flags = found->flags;
    return &found->tensor;
}

static int64_t elements_of(const tensor *t)
{
    int64_t elements = 1;
    for (int i = 0; i < t->dimensions; i++)
        elements *= t->shape[i];
    return elements;
}

static bool is_dense(const tensor *t, bool fortran_order)
{
    int64_t stride = 1;
    for (int i = 0; t->strides && i < t->dimensions; i++) {
        const int axis = fortran_order ? i : t->dimensions - 1 - i;
        if (t->shape[axis] > 1 && t->strides[axis] != stride)
            return false;
        stride *= t->shape[axis];
    }
    return true;
}

/* In the codes of Python's buffer protocol, where "x" is a byte without a type. */
static const char *format_of(const tensor *t)
{
    static const struct {
        uint8_t kind, bits;
        const char *format;
    } formats[] = {{SIGNED, 8, "b"},     {SIGNED, 16, "h"},   {SIGNED, 32, "i"},
                   {SIGNED, 64, "q"},    {UNSIGNED, 8, "B"},  {UNSIGNED, 16, "H"},
                   {UNSIGNED, 32, "I"},  {UNSIGNED, 64, "Q"}, {REAL, 16, "e"},
                   {REAL, 32, "f"},      {REAL, 64, "d"},     {COMPLEX, 64, "Zf"},
                   {COMPLEX, 128, "Zd"}, {BOOLEAN, 8, "?"}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (t->lanes == 1 && t->kind == formats[i].kind && t->bits == formats[i].bits)
            return formats[i].format;
    return "x";
}

static const char *problem_with(const tensor *t, uint64_t flags, bool writable)
{
    if (!t)
        return "gives no DLPack capsule of version 0 or 1";
    if (t->device != CPU && t->device != CUDA_HOST && t->device != ROCM_HOST &&
        t->device != CUDA_MANAGED)
        return "is in a device's memory; copy it to the host first";
    if (t->bits * t->lanes % CHAR_BIT != 0)
        return "has elements that are not whole bytes";
    if (elements_of(t) > 0 && !is_dense(t, false) && !is_dense(t, true))
        return "is not contiguous";
    return writable && flags & (READ_ONLY | COPIED) ? "is not writable" : NULL;
}

bool lwpy_read_dlpack(const lwpy_call *call, lwpy_buffer *buffer, PyObject *object, bool writable)
{
    PyObject *capsule = capsule_of(object);
    if (!capsule)
        return false;
    uint64_t flags = 0;
    const tensor *t = tensor_in(capsule, &flags);
    const char *problem = problem_with(t, flags, writable);
    if (problem) {
        Py_DECREF(capsule);
        PyErr_Format(PyExc_BufferError, "%s: %s %s", call->method, buffer->name, problem);
        return false;
    }
    const Py_ssize_t itemsize = t->bits * t->lanes / CHAR_BIT;
    buffer->view = (Py_buffer){.obj = capsule,
                               .buf = t->data ? t->data + t->offset : NULL,
                               .len = elements_of(t) * itemsize,
                               .itemsize = itemsize,
                               .format = (char *)format_of(t)};
    return true;
}
