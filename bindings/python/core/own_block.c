#include "own_block.h"

#include "../../common/reach.h"

typedef struct {
    MPI_Count count, bytes;
    MPI_Aint offset;
} block;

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

/* `n` blocks from block `first` on. The products cannot overflow if they lie inside the buffer. */
static block blocks_of(const lwpy_buffer *buffer, int first, int n)
{
    const MPI_Count count = buffer->counts ? buffer->counts[first] : buffer->count * n;
    const MPI_Count start = buffer->counts ? buffer->displs[first] : buffer->count * first;
    return (block){count, count * size_of(buffer->type),
                   count > 0 ? (MPI_Aint)(start * lwb_extent(buffer->type)) : 0};
}

/* A message to oneself could meet one of the program's receives, so the data is packed. */
static bool copy(const lwpy_call *call, const lwpy_buffer *send, block from,
                 const lwpy_buffer *recv, block to)
{
    if (from.bytes == 0)
        return true;
    const MPI_Count size = size_of(recv->type);
    if (from.bytes > INT_MAX || from.bytes % size != 0) {
        PyErr_Format(PyExc_ValueError,
                     "%s: the member's own data has %lld bytes. With two datatypes, it must be "
                     "under 2 GiB and fill whole elements of %s",
                     call->method, (long long)from.bytes, recv->name);
        return false;
    }
    MPI_Comm comm = call->comm->ring.comm;
    int room = 0, packed = 0, unpacked = 0;
    int code = MPI_Pack_size((int)from.count, send->type, comm, &room);
    char *bytes = PyMem_Malloc((size_t)room);
    if (!bytes)
        return PyErr_NoMemory();
    PyThreadState *thread = PyEval_SaveThread();
    if (code == MPI_SUCCESS)
        code = MPI_Pack((char *)send->data + from.offset, (int)from.count, send->type, bytes, room,
                        &packed, comm);
    if (code == MPI_SUCCESS)
        code = MPI_Unpack(bytes, packed, &unpacked, (char *)recv->data + to.offset,
                          (int)(from.bytes / size), recv->type, comm);
    PyEval_RestoreThread(thread);
    PyMem_Free(bytes);
    return code == MPI_SUCCESS || lwpy_raise(code, "%s: MPI cannot copy from %s to %s",
                                             call->method, send->name, recv->name);
}

bool lwpy_copy_own_block(const lwpy_call *call, lwpy_buffer *send, lwpy_buffer *recv,
                         lwpy_pattern pattern)
{
    if (!has_data(send) || !has_data(recv) || (is_number(send->type) && is_number(recv->type)))
        return true;
    const int rank = call->comm->ring.group_rank;
    const int n = pattern == LWPY_ALLTOALL ? lwpy_size(call) : 1;
    const block from = blocks_of(send, pattern == LWPY_SCATTER ? rank : 0, n);
    const block to =
        blocks_of(recv, pattern == LWPY_GATHER || pattern == LWPY_ALLGATHER ? rank : 0, n);
    const bool room_may_be_left = pattern != LWPY_ALLGATHER && (send->counts || recv->counts);
    if (room_may_be_left ? from.bytes > to.bytes : from.bytes != to.bytes) {
        PyErr_Format(PyExc_ValueError, "%s: %s has %lld bytes for a member, but %s has %lld",
                     call->method, send->name, (long long)(from.bytes / n), recv->name,
                     (long long)(to.bytes / n));
        return false;
    }
    if (!copy(call, send, from, recv, to))
        return false;
    lwpy_buffer *copied = pattern == LWPY_SCATTER ? recv : send;
    copied->data = MPI_IN_PLACE;
    copied->has_count = copied->has_type = false;
    return true;
}
