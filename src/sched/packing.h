/* Between a caller's layout and packed data, within a task. */
#ifndef LW_SCHED_PACKING_H
#define LW_SCHED_PACKING_H

#include "sched/task.h"

void lw_copy_with_holes(lw_task *task, lw_data to, lw_data from);

/* Copy between two layouts of one signature. */
static inline void lw_copy(lw_task *task, const lw_data *to, const lw_data *from)
{
    if (!to->type.dense || !from->type.dense)
        lw_copy_with_holes(task, *to, *from);
    else if (!lw_failed(task))
        lw_copy_bytes(to->buf, from->buf, lw_bytes(from));
}

void lw_pack(lw_task *task, void *packed, const lw_data *from);
void lw_unpack(lw_task *task, const lw_data *to, const void *packed);

/* Unpack into the start of `room`, and leave the rest of it unwritten. */
void lw_unpack_into_room(lw_task *task, const lw_data *room, const void *packed, size_t bytes);

/* Room for data's packed form: its own buffer if it is dense, and otherwise scratch memory. */
static inline void *lw_packed_room(lw_task *task, const lw_data *data)
{
    return data->type.dense ? data->buf : lw_alloc(task, lw_bytes(data));
}

/* That room, with the data in it. */
static inline void *lw_packed_copy(lw_task *task, const lw_data *data)
{
    void *packed = lw_packed_room(task, data);
    if (!data->type.dense)
        lw_pack(task, packed, data);
    return packed;
}

/* As lw_copy(), but `room` may be larger than the data. */
static inline void lw_copy_into_room(lw_task *task, const lw_data *room, const lw_data *from)
{
    if (lw_bytes(room) == lw_bytes(from))
        lw_copy(task, room, from);
    else if (lw_bytes(from) > 0)
        lw_unpack_into_room(task, room, lw_packed_copy(task, from), lw_bytes(from));
}

lw_phase *lw_unpacking(lw_task *task, const lw_data *to, const void *packed);

/* A phase that runs `filler` and then unpacks what it left in the packed room of `to`. */
static inline lw_phase *lw_then_unpack(lw_task *task, lw_phase *filler, const lw_data *to,
                                       const void *packed)
{
    if (to->type.dense && to->buf == packed)
        return filler;
    return lw_sequence(task, filler, lw_unpacking(task, to, packed));
}

#endif
