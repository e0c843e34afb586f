/* Posting a round's messages, and copying between layouts, at any size.
 *
 * Two members may be neighbours at several distances, and their messages match in order. So both
 * ends post in one order.
 */
#ifndef LW_SCHED_MESSAGE_H
#define LW_SCHED_MESSAGE_H

#include "data/type.h"
#include "sched/op.h"

void lw_send(lw_op *op, lw_peer to, const void *packed, size_t bytes);
void lw_recv(lw_op *op, lw_peer from, void *packed, size_t bytes);

/* Receive from any member, on a channel kept for that. */
void lw_recv_any(lw_op *op, int channel, void *packed, size_t bytes);

/* These skip empty data, as the other end does. */
void lw_send_data(lw_op *op, lw_peer to, const lw_data *data);
void lw_recv_data(lw_op *op, lw_peer from, const lw_data *data);

static inline void lw_send_to(lw_op *op, lw_side side, int level, const void *packed, size_t bytes)
{
    lw_send(op, lw_neighbour(op->view, side, level), packed, bytes);
}

static inline void lw_recv_from(lw_op *op, lw_side side, int level, void *packed, size_t bytes)
{
    lw_recv(op, lw_neighbour(op->view, side, level), packed, bytes);
}

/* Up to this size glibc's memcpy is a plain loop. */
enum { LW_SHORT_COPY = 2048 };

void lw_copy_long(void *to, const void *from, size_t bytes);

/* memcpy that accepts no bytes, and a buffer as its own source. */
static inline void lw_copy_bytes(void *to, const void *from, size_t bytes)
{
    if (bytes == 0 || to == from)
        return;
    if (bytes > LW_SHORT_COPY)
        lw_copy_long(to, from, bytes);
    else
        memcpy(to, from, bytes); /* NOLINT(clang-analyzer-core.NonNullParamChecker): has bytes */
}

/* Copy between two layouts of one signature. */
void lw_copy(lw_op *op, const lw_data *to, const lw_data *from);

void lw_pack(lw_op *op, void *packed, const lw_data *from);
void lw_unpack(lw_op *op, const lw_data *to, const void *packed);

/* Room for data's packed form: its own buffer if it is dense, and otherwise scratch memory. */
static inline void *lw_packed_room(lw_op *op, const lw_data *data)
{
    return data->type.dense ? data->buf : lw_alloc(op, lw_bytes(data));
}

/* That room, with the data in it. */
static inline void *lw_packed_copy(lw_op *op, const lw_data *data)
{
    void *packed = lw_packed_room(op, data);
    if (!data->type.dense)
        lw_pack(op, packed, data);
    return packed;
}

/* A phase that runs `filler` and then unpacks what it left in the packed room of `to`. */
lw_phase *lw_then_unpack(lw_op *op, lw_phase *filler, const lw_data *to, const void *packed);

#endif
