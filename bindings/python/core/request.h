/* The base class of lwgrp.Request. */
#ifndef LWPY_REQUEST_H
#define LWPY_REQUEST_H

#include "call.h"

extern PyTypeObject lwpy_request_type;

/* The module's functions that complete several requests, and set_request_class(). */
extern PyMethodDef lwpy_request_functions[];

/* A Request that takes over a call whose operation has started. *call becomes NULL. */
PyObject *lwpy_new_request(lwpy_call **call);

#endif
