#include "sched/packing.h"

void lw_copy_with_holes(lw_task *task, lw_data to, lw_data from)
{
    const lw_view *view = &task->whole;
    const lw_loopback self =
        view->scope && view->scope->endpoint
            ? lw_endpoint_loopback(view->scope->endpoint)
            : (lw_loopback){view->comm, view->self.address, view->self.channel};
    lw_copy_data(&task->error, self, &to, &from);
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
