#include "sched/packing.h"

static lw_loopback loopback_of(const lw_task *task)
{
    const lw_view *view = &task->whole;
    return view->endpoint ? lw_endpoint_loopback(view->endpoint)
                          : (lw_loopback){view->comm, view->self.address, view->self.channel};
}

void lw_copy_with_holes(lw_task *task, lw_data to, lw_data from)
{
    lw_copy_data(&task->error, loopback_of(task), &to, &from);
}

void lw_unpack_into_room(lw_task *task, const lw_data *room, const void *packed, size_t bytes)
{
    if (bytes == 0 || lw_failed(task))
        return;
    if (room->type.dense) {
        lw_copy_bytes(room->buf, packed, bytes);
        return;
    }
    char *spare = bytes % room->type.size > 0 ? lw_alloc(task, room->type.size) : NULL;
    if (!lw_failed(task))
        lw_unpack_prefix(&task->error, loopback_of(task), room, packed, bytes, spare);
}

void lw_pack(lw_task *task, void *packed, const lw_data *from)
{
    const lw_data to = lw_packed(packed, lw_bytes(from));
    lw_copy(task, &to, from);
}

void lw_unpack(lw_task *task, const lw_data *to, const void *packed)
{
    const lw_data from = lw_packed(packed, lw_bytes(to));
    lw_copy(task, to, &from);
}

typedef struct {
    lw_phase phase;
    lw_data to;
    const void *packed;
} unpacking;

static lw_next step(lw_task *task, void *state, int turn)
{
    const unpacking *s = state;
    (void)turn;
    lw_unpack(task, &s->to, s->packed);
    return LW_DONE;
}

lw_phase *lw_unpacking(lw_task *task, const lw_data *to, const void *packed)
{
    return LW_PHASE(task, unpacking, step, .to = *to, .packed = packed);
}
