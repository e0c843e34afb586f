/* Arrays that show their memory through DLPack, as PyTorch's tensors do. */
#ifndef LWPY_DLPACK_H
#define LWPY_DLPACK_H

#include "call.h"

bool lwpy_has_dlpack(PyObject *object);

/* Fill in buffer->view, as PyObject_GetBuffer() does for contiguous memory. */
bool lwpy_read_dlpack(const lwpy_call *call, lwpy_buffer *buffer, PyObject *object, bool writable);

#endif
