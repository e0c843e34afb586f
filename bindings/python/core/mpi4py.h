/* What this module uses of mpi4py: its constants, and the MPI handles inside its objects. */
#ifndef LWPY_MPI4PY_H
#define LWPY_MPI4PY_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <lwgrp.h>

#include <stdbool.h>

/* One of mpi4py's classes, and where its objects keep their handle. */
typedef struct {
    PyTypeObject *type;
    Py_ssize_t offset;
} lwpy_class;

typedef struct {
    lwpy_class comm, datatype, errhandler, info, op, request, status;
    PyObject *intracomm, *persistent_request, *in_place, *bottom;
    PyObject *typecodes; /* a dict from "d" or "f8" to MPI.DOUBLE */
} lwpy_mpi_names;

extern lwpy_mpi_names lwpy_mpi;

/* Import mpi4py, and refuse it if it runs on another MPI library than this module does. */
bool lwpy_import_mpi4py(void);

static inline bool lwpy_is(const lwpy_class *expected, PyObject *object)
{
    return PyObject_TypeCheck(object, expected->type);
}

/* The address of the object's handle, or NULL with a TypeError. */
void *lwpy_unwrap(const lwpy_class *expected, PyObject *object);

PyObject *lwpy_new_mpi_comm(MPI_Comm comm);

/* Each raises lwgrp.Error and returns false. The first takes the library's latest message. */
bool lwpy_raise_last_error(int code);
bool lwpy_raise(int code, const char *format, ...);

static inline bool lwpy_check(int code)
{
    return code == LWGRP_SUCCESS || lwpy_raise_last_error(code);
}

#endif
