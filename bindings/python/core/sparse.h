/* The sparse exchange of bytes. */
#ifndef LWPY_SPARSE_H
#define LWPY_SPARSE_H

#include "call.h"

/* What a finished exchange has received, as a list of (rank, bytearray). */
PyObject *lwpy_received_parcels(const lwpy_call *call);

#endif
