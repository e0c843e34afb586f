/* mpi4py's ways to describe a buffer, such as `array` and `[array, counts, displs, datatype]`. */
#ifndef LWPY_BUFFERS_H
#define LWPY_BUFFERS_H

#include "call.h"

/* bindings/generator/buffers.py explains these. */
typedef enum { LWPY_ONE, LWPY_EACH, LWPY_VECTOR, LWPY_TYPED } lwpy_layout;

/* A new buffer of the call, which stays empty unless it is read. */
static inline lwpy_buffer *lwpy_add_buffer(lwpy_call *call, const char *name)
{
    lwpy_buffer *buffer = &call->buffers[call->n_buffers++];
    buffer->name = name;
    buffer->view.obj = NULL;
    buffer->data = NULL;
    buffer->count = 0;
    buffer->type = MPI_BYTE;
    buffer->has_count = buffer->has_type = buffer->was_none = false;
    buffer->counts = NULL;
    buffer->displs = NULL;
    buffer->types = NULL;
    return buffer;
}

/* Fill a buffer in from its description, and check that the data lies inside its memory. */
bool lwpy_read(lwpy_call *call, lwpy_buffer *buffer, PyObject *spec, lwpy_layout layout,
               bool writable);

/* lwpy_read() where MPI allows MPI_IN_PLACE. There, None stands for it too. */
static inline bool lwpy_read_or_in_place(lwpy_call *call, lwpy_buffer *buffer, PyObject *spec,
                                         lwpy_layout layout, bool writable)
{
    if (spec != Py_None)
        return lwpy_read(call, buffer, spec, layout, writable);
    buffer->was_none = true;
    return lwpy_read(call, buffer, lwpy_mpi.in_place, layout, writable);
}

/* In Alltoallv and Alltoallw, None is also how a member says that it sends nothing. It has that
 * meaning if the member expects nothing from itself.
 */
bool lwpy_settle_none(lwpy_call *call, lwpy_buffer *send, const lwpy_buffer *recv);

/* Read Reduce_scatter's list of counts into recv->counts. Without one, the members gather them. */
bool lwpy_read_counts(lwpy_call *call, lwpy_buffer *recv, PyObject *counts);

/* The library takes one datatype, and often one count, for all of a call's buffers. Each of these
 * checks that the buffers agree, and gives the value to those that have none. The datatype of a
 * buffer without elements does not matter.
 */
bool lwpy_share_type(lwpy_call *call);
bool lwpy_share_count(lwpy_call *call);

/* Check that a buffer has the caller's own count, or the sum of all the counts. */
bool lwpy_holds_own(const lwpy_call *call, const lwpy_buffer *buffer, const MPI_Count counts[]);
bool lwpy_holds_total(const lwpy_call *call, const lwpy_buffer *buffer, const MPI_Count counts[]);

#endif
