#include "sched/message.h"

#include <limits.h>

/* A count and a datatype that fit the int arguments of MPI 3.1. */
typedef struct {
    int count;
    MPI_Datatype type;
    bool made;
} narrow;

static narrow make_one_element(lw_op *op, MPI_Count count, MPI_Datatype type, MPI_Aint extent)
{
    const MPI_Count chunk = 1 << 30;
    const int lengths[] = {(int)(count / chunk), (int)(count % chunk)};
    const MPI_Aint displacements[] = {0, (MPI_Aint)(count - count % chunk) * extent};
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, type};
    narrow n = {1, MPI_DATATYPE_NULL, false};
    if (lw_mpi(op->error, MPI_Type_contiguous((int)chunk, type, &parts[0]),
               "MPI_Type_contiguous")) {
        n.made =
            lw_mpi(op->error, MPI_Type_create_struct(2, lengths, displacements, parts, &n.type),
                   "MPI_Type_create_struct");
        MPI_Type_free(&parts[0]);
    }
    if (n.made)
        lw_mpi(op->error, MPI_Type_commit(&n.type), "MPI_Type_commit");
    return n;
}

static inline narrow narrow_count(lw_op *op, MPI_Count count, MPI_Datatype type, MPI_Aint extent)
{
    return count <= INT_MAX ? (narrow){(int)count, type, false}
                            : make_one_element(op, count, type, extent);
}

static inline narrow narrow_bytes(lw_op *op, size_t bytes)
{
    return narrow_count(op, (MPI_Count)bytes, MPI_PACKED, 1);
}

static narrow narrow_data(lw_op *op, const lw_data *data)
{
    if (data->type.dense)
        return narrow_bytes(op, lw_bytes(data));
    return narrow_count(op, data->count, data->type.handle, data->type.extent);
}

static inline void release(narrow *n)
{
    if (n->made)
        MPI_Type_free(&n->type);
}

static inline void post(lw_op *op, bool receive, int address, int channel, void *buf, narrow n)
{
    const unsigned slot = op->posted % LW_MOST_REQUESTS;
    MPI_Request *request = &op->requests[slot];
    if (!lw_failed(op) &&
        (receive
             ? lw_mpi(op->error,
                      MPI_Irecv(buf, n.count, n.type, address, channel, op->view->comm, request),
                      "MPI_Irecv")
             : lw_mpi(op->error,
                      MPI_Isend(buf, n.count, n.type, address, channel, op->view->comm, request),
                      "MPI_Isend"))) {
        op->receives[slot] = receive;
        op->posted++;
        op->settled = false;
    }
    release(&n);
}

void lw_send(lw_op *op, lw_peer to, const void *packed, size_t bytes)
{
    post(op, false, to.address, to.channel, (void *)packed, narrow_bytes(op, bytes));
}

void lw_recv(lw_op *op, lw_peer from, void *packed, size_t bytes)
{
    post(op, true, from.address, op->view->self.channel, packed, narrow_bytes(op, bytes));
}

void lw_recv_any(lw_op *op, int channel, void *packed, size_t bytes)
{
    post(op, true, MPI_ANY_SOURCE, channel, packed, narrow_bytes(op, bytes));
}

void lw_send_data(lw_op *op, lw_peer to, const lw_data *data)
{
    if (lw_bytes(data) > 0)
        post(op, false, to.address, to.channel, data->buf, narrow_data(op, data));
}

void lw_recv_data(lw_op *op, lw_peer from, const lw_data *data)
{
    if (lw_bytes(data) > 0)
        post(op, true, from.address, op->view->self.channel, data->buf, narrow_data(op, data));
}

void lw_copy_long(void *to, const void *from, size_t bytes)
{
    /* A long memcpy is a `rep movsb`, which AMD's Zen 3 runs 17 times slower when the target is 1
     * to 31 bytes further into its page than the source, as two mallocs in a row often are. */
    const bool trails = ((uintptr_t)to - (uintptr_t)from - 1) % 4096 < 31;
    const size_t piece = trails ? LW_SHORT_COPY : bytes;
    for (size_t at = 0; at < bytes; at += piece)
        /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): has bytes */
        memcpy((char *)to + at, (const char *)from + at, bytes - at < piece ? bytes - at : piece);
}

/* The one copy that MPI has for every pair of layouts, at every size. */
static void send_to_self(lw_op *op, const lw_data *to, const lw_data *from)
{
    const lw_peer self = op->view->self;
    narrow out = narrow_data(op, from);
    narrow in = narrow_data(op, to);
    if (!lw_failed(op))
        lw_mpi(op->error,
               MPI_Sendrecv(from->buf, out.count, out.type, self.address, self.channel, to->buf,
                            in.count, in.type, self.address, self.channel, op->view->comm,
                            MPI_STATUS_IGNORE),
               "MPI_Sendrecv");
    release(&out);
    release(&in);
}

void lw_copy(lw_op *op, const lw_data *to, const lw_data *from)
{
    const size_t bytes = lw_bytes(from);
    if (bytes == 0 || lw_failed(op))
        return;
    /* MPI_Pack is several times quicker on short data, but counts in ints and may take a null
     * MPI_BOTTOM for a missing buffer. */
    const bool packable = bytes <= INT_MAX && bytes == lw_bytes(to) && to->buf != MPI_BOTTOM &&
                          from->buf != MPI_BOTTOM;
    int position = 0;
    if (to->type.dense && from->type.dense)
        lw_copy_bytes(to->buf, from->buf, bytes);
    else if (packable && to->type.dense)
        lw_mpi(op->error,
               MPI_Pack(from->buf, (int)from->count, from->type.handle, to->buf, (int)bytes,
                        &position, op->view->comm),
               "MPI_Pack");
    else if (packable && from->type.dense)
        lw_mpi(op->error,
               MPI_Unpack(from->buf, (int)bytes, &position, to->buf, (int)to->count,
                          to->type.handle, op->view->comm),
               "MPI_Unpack");
    else if (to->buf != from->buf || to->type.handle != from->type.handle)
        send_to_self(op, to, from);
}

void lw_pack(lw_op *op, void *packed, const lw_data *from)
{
    const lw_data to = lw_packed(packed, lw_bytes(from));
    lw_copy(op, &to, from);
}

void lw_unpack(lw_op *op, const lw_data *to, const void *packed)
{
    const lw_data from = lw_packed(packed, lw_bytes(to));
    lw_copy(op, to, &from);
}

typedef struct {
    lw_phase phase;
    lw_data to;
    const void *packed;
} unpacking;

static lw_next unpack_step(lw_op *op, void *state, int turn)
{
    const unpacking *s = state;
    (void)turn;
    lw_unpack(op, &s->to, s->packed);
    return LW_DONE;
}

lw_phase *lw_then_unpack(lw_op *op, lw_phase *filler, const lw_data *to, const void *packed)
{
    if (to->type.dense && to->buf == packed)
        return filler;
    return lw_sequence(op, filler,
                       LW_PHASE(op, unpacking, unpack_step, .to = *to, .packed = packed));
}
