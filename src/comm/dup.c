/* A group on a new channel: each member tells its neighbours the one it has chosen, in one round.
 */
#include "comm/comm.h"
#include "sched/message.h"

#include <lwgrp/nonblocking.h>

typedef struct {
    lw_pending_group pending;
    lw_place place;
} arguments;

typedef struct {
    lw_phase phase;
    arguments *a;
} announcement;

static lw_next step(lw_task *task, void *state, int turn)
{
    arguments *a = ((announcement *)state)->a;
    const int levels = lw_levels(task->view->size);
    (void)turn;
    for (int level = 0; level < levels; level++)
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
            lw_recv_from(task, side, level, &a->place.far[side][level], sizeof(lw_peer));
    for (int level = 0; level < levels; level++)
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
            lw_send_to(task, side, level, &a->pending.self, sizeof(lw_peer));
    return LW_DONE;
}

static lw_phase *begin(lw_task *task, void *args)
{
    return LW_PHASE(task, announcement, step, .a = args);
}

static void conclude(lw_error *error, const lw_view *view, void *args, bool quiet)
{
    const arguments *a = args;
    lw_index index = lw_index_range(view->index, 0, 1);
    lw_finish_group(error, view, &a->pending, &a->place, &index,
                    quiet && error->code != LWGRP_SUCCESS);
}

static int duplicate(lw_call *call, lwgrp_comm *out)
{
    arguments a = {.place = {.size = call->task.whole.size, .rank = call->task.whole.rank}};
    call->task.conclude = conclude;
    if (lw_clear_output(call, "out", out) && lw_reserve_channel(call, &a.pending, out))
        lw_launch(call, &(lw_call_signature){.call = "dup"}, begin, &a, sizeof a);
    return lw_close(call);
}

int lwgrp_comm_dup(const lwgrp_comm *comm, lwgrp_comm *out)
{
    lw_call call;
    const bool borrowed = lw_live(lw_on_comm(&call, __func__, comm)) && !call.task.group->family;
    return borrowed ? lw_copy_comm(&call, comm, out) : duplicate(&call, out);
}

int lwgrp_comm_idup(const lwgrp_comm *comm, lwgrp_comm *out, lwgrp_request *request)
{
    lw_call call;
    return duplicate(lw_start_on_comm(&call, __func__, comm, request), out);
}
