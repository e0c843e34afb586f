/* The base class of lwgrp.Comm. */
#ifndef LWPY_COMM_H
#define LWPY_COMM_H

#include "call.h"

typedef struct {
    PyObject ob_base;
    lwpy_group *group; /* NULL after Free() */
} lwpy_comm;

extern PyTypeObject lwpy_comm_type;

/* The methods that bindings/generator writes, and those of sparse.c and pickles.c. */
extern PyMethodDef lwpy_generated_methods[];
extern PyMethodDef lwpy_sparse_methods[];
extern PyMethodDef lwpy_pickle_methods[];

bool lwpy_prepare_comm_type(void);

/* The handle in a Comm. The call holds it, so another thread may free the Comm meanwhile. */
bool lwpy_use_comm(lwpy_call *call, PyObject *object, lwgrp_comm **comm);

/* A null Comm for the call to fill in. The call owns the reference. */
bool lwpy_make_comm(lwpy_call *call, PyTypeObject *type, PyObject **made);

static inline lwgrp_comm *lwpy_handle_of(PyObject *made)
{
    return &((lwpy_comm *)made)->group->comm;
}

#endif
