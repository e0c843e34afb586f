/* Naming every member: the index, and translation by it. */
#include "coll/allgather/directory.h"

#include "comm/comm.h"

/* Where to put the members' addresses and, unless that is NULL, their channels. */
typedef struct {
    lw_phase phase;
    int *addresses, *channels;

} listing;

static lw_next step(lw_task *task, void *state, int turn)
{
    listing *s = state;
    const lw_view *view = task->view;
    (void)turn;
    for (int rank = 0; rank < view->size; rank++) {
        const lw_peer peer = lw_member(task, rank);
        s->addresses[rank] = peer.address;
        if (s->channels)
            s->channels[rank] = peer.channel;
    }
    return LW_DONE;
}

static lw_phase *begin(lw_task *task, void *args)
{
    listing *s = args;
    s->phase = (lw_phase){.step = step, .view = task->view};
    return lw_with_directory(task, &s->phase);
}

bool lw_check_indexed(lw_call *call)
{
    return call->task.whole.index->stride != 0 ||
           LW_REFUSE(call, MPI_ERR_GROUP,
                     "comm is not indexed; have its members call lwgrp_comm_index first");
}

int lwgrp_comm_index(lwgrp_comm *comm)
{
    lw_call call;
    lw_error *error = &call.task.error;
    const lw_view *view = &call.task.whole;
    lw_index index;
    if (!lw_live(lw_on_comm(&call, __func__, comm)) || lw_index_is_full(view) ||
        !lw_index_list(error, view->size, &index))
        return lw_close(&call);

    if (view->channels[LW_LEFT])
        index.channels = lw_malloc(error, (size_t)view->size * sizeof *index.channels);
    listing s = {.addresses = index.table->addresses, .channels = index.channels};
    if (lw_ok(&call) &&
        lw_launch(&call, &(lw_call_signature){.call = "index"}, begin, &s, sizeof s)) {
        lw_index_sort(&index);
        lw_replace_index(comm->group, &index);
    } else {
        lw_index_release(&index);
    }
    return lw_close(&call);
}

int lwgrp_comm_address(const lwgrp_comm *comm, int rank, int *address)
{
    lw_call call;
    const lw_view *view = &lw_on_comm(&call, __func__, comm)->task.whole;
    if (!lw_ok(&call) || !lw_given(&call, "address", address) ||
        (lw_live(&call) && !lw_check_indexed(&call)))
        return lw_close(&call);
    if (rank >= 0 && rank < view->size)
        *address = lw_index_address(view->index, rank);
    else
        lw_record(&call.task.error, MPI_ERR_RANK, "rank is %d, but the group's size is %d", rank,
                  view->size);
    return lw_close(&call);
}

int lwgrp_comm_rank_of(const lwgrp_comm *comm, int address, int *rank)
{
    lw_call call;
    const lw_view *view = &lw_on_comm(&call, __func__, comm)->task.whole;
    if (lw_ok(&call) && lw_given(&call, "rank", rank))
        *rank = lw_live(&call) && lw_check_indexed(&call)
                    ? lw_index_rank(view->index, view->size, address)
                    : MPI_UNDEFINED;
    return lw_close(&call);
}
