/* The handles are found with mpi4py's _addressof(), not through its C header. So building needs no
 * mpi4py, and one build serves mpi4py 3 and 4, whose structs differ.
 */
#include "mpi4py.h"

lwpy_mpi_names lwpy_mpi;

static PyObject *error_class;

static bool find(PyObject *module, const char *name, PyObject **value)
{
    *value = PyObject_GetAttrString(module, name);
    return *value;
}

static bool integer_from(PyObject *mpi, const char *function, PyObject *argument, size_t *value)
{
    PyObject *result = PyObject_CallMethod(mpi, function, "O", argument);
    if (!result)
        return false;
    *value = PyLong_AsSize_t(result);
    Py_DECREF(result);
    return !PyErr_Occurred();
}

static bool find_class(PyObject *mpi, const char *name, lwpy_class *found)
{
    PyObject *type = NULL;
    if (!find(mpi, name, &type))
        return false;
    PyObject *sample = PyObject_CallNoArgs(type);
    size_t address = 0;
    const bool known = sample && integer_from(mpi, "_addressof", sample, &address);
    *found = (lwpy_class){(PyTypeObject *)type, (Py_ssize_t)(address - (size_t)sample)};
    Py_XDECREF(sample);
    return known;
}

/* Families differ in their handles. Two libraries of one family differ in their version, or else in
 * whether MPI_Init has been called.
 */
static bool uses_our_library(PyObject *mpi)
{
    /* The loader may have bound this call to mpi4py's library, which may expect more room. */
    char ours[MPI_MAX_LIBRARY_VERSION_STRING + (8 << 10)] = "";
    int length = 0, initialized = 0;
    MPI_Get_library_version(ours, &length);
    MPI_Initialized(&initialized);

    PyObject *world = NULL, *version = NULL, *started = NULL;
    size_t handle_size = 0;
    bool same = false;
    if (find(mpi, "COMM_WORLD", &world) && integer_from(mpi, "_sizeof", world, &handle_size) &&
        (version = PyObject_CallMethod(mpi, "Get_library_version", NULL)) &&
        (started = PyObject_CallMethod(mpi, "Is_initialized", NULL))) {
        const char *theirs = PyUnicode_AsUTF8(version);
        same = theirs && handle_size == sizeof(MPI_Comm) &&
               *(MPI_Comm *)lwpy_unwrap(&lwpy_mpi.comm, world) == MPI_COMM_WORLD &&
               strcmp(ours, theirs) == 0 && (started == Py_True) == (initialized != 0);
        if (theirs && !same) {
            snprintf(ours, sizeof ours, "%.*s", (int)strcspn(theirs, ",\n"), theirs);
            PyErr_Format(
                PyExc_ImportError,
                "lwgrp was built with %s, but mpi4py uses another MPI library: %s. Install "
                "lwgrp again, with MPICC set to the mpicc of mpi4py's library.",
                LWPY_BUILT_WITH, ours);
        }
    }
    Py_XDECREF(world);
    Py_XDECREF(version);
    Py_XDECREF(started);
    return same;
}

bool lwpy_import_mpi4py(void)
{
    PyObject *mpi = PyImport_ImportModule("mpi4py.MPI");
    PyObject *errors = mpi ? PyImport_ImportModule("lwgrp._error") : NULL;
    const bool usable =
        errors && find(errors, "Error", &error_class) && find_class(mpi, "Comm", &lwpy_mpi.comm) &&
        uses_our_library(mpi) && find_class(mpi, "Datatype", &lwpy_mpi.datatype) &&
        find_class(mpi, "Op", &lwpy_mpi.op) && find_class(mpi, "Request", &lwpy_mpi.request) &&
        find_class(mpi, "Status", &lwpy_mpi.status) && find_class(mpi, "Info", &lwpy_mpi.info) &&
        find_class(mpi, "Errhandler", &lwpy_mpi.errhandler) &&
        find(mpi, "Intracomm", &lwpy_mpi.intracomm) && find(mpi, "IN_PLACE", &lwpy_mpi.in_place) &&
        find(mpi, "Prequest", &lwpy_mpi.persistent_request) &&
        find(mpi, "BOTTOM", &lwpy_mpi.bottom) && find(mpi, "_typedict", &lwpy_mpi.typecodes);
    Py_XDECREF(mpi);
    Py_XDECREF(errors);
    return usable;
}

void *lwpy_unwrap(const lwpy_class *expected, PyObject *object)
{
    if (lwpy_is(expected, object))
        return (char *)object + expected->offset;
    PyErr_Format(PyExc_TypeError, "expected %s, but got %s", expected->type->tp_name,
                 Py_TYPE(object)->tp_name);
    return NULL;
}

PyObject *lwpy_new_mpi_comm(MPI_Comm comm)
{
    PyObject *object = PyObject_CallNoArgs(lwpy_mpi.intracomm);
    if (object)
        *(MPI_Comm *)lwpy_unwrap(&lwpy_mpi.comm, object) = comm;
    return object;
}

bool lwpy_raise(int code, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    PyObject *message = PyUnicode_FromFormatV(format, values);
    va_end(values);
    PyObject *error = message ? PyObject_CallFunction(error_class, "i", code) : NULL;
    if (error && PyObject_SetAttrString(error, "error_string", message) == 0)
        PyErr_SetObject(error_class, error);
    Py_XDECREF(error);
    Py_XDECREF(message);
    return false;
}

bool lwpy_raise_last_error(int code)
{
    return lwpy_raise(code, "%s", lwgrp_last_error());
}
