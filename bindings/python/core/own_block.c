#include "own_block.h"

static MPI_Count size_of(MPI_Datatype type)
{
    MPI_Count size = 0;
    MPI_Type_size_x(type, &size);
    return size;
}

/* Whether the datatype is a predefined one of more than a byte. */
static bool is_number(MPI_Datatype type)
{
    int integers = 0, addresses = 0, types = 0, combiner = 0;
    MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    return combiner == MPI_COMBINER_NAMED && size_of(type) > 1;
}

static bool has_data(const lwpy_buffer *buffer)
{
    return buffer->type != MPI_DATATYPE_NULL && (buffer->counts || buffer->count > 0);
}

bool lwpy_has_two_types(const lwpy_buffer *send, const lwpy_buffer *recv)
{
    return send->type != recv->type && send->has_type && recv->has_type && has_data(send) &&
           has_data(recv) && !(is_number(send->type) && is_number(recv->type));
}

/* The product cannot overflow if the block lies inside the buffer. */
static long long own_bytes(const lwpy_call *call, const lwpy_buffer *buffer)
{
    const MPI_Count count =
        buffer->counts ? buffer->counts[call->comm->ring.group_rank] : buffer->count;
    return count * size_of(buffer->type);
}

bool lwpy_check_own_block(const lwpy_call *call, const lwpy_buffer *send, const lwpy_buffer *recv,
                          bool may_leave_room)
{
    const long long from = own_bytes(call, send), to = own_bytes(call, recv);
    if (may_leave_room ? from <= to : from == to)
        return true;
    PyErr_Format(PyExc_ValueError, "%s: %s has %lld bytes for a member, but %s has %lld",
                 call->method, send->name, from, recv->name, to);
    return false;
}
