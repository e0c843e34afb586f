/* Naming every member: the index, and translation by it. */
#include "comm/comm.h"
#include "comm/indexing.h"
#include "group/peers.h"

static lw_phase *begin(lw_task *task, void *index)
{
    return lw_complete_index(task, index);
}

bool lw_check_indexed(lw_call *call)
{
    return lw_is_indexed(&call->task.whole) ||
           LW_REFUSE(call, MPI_ERR_GROUP,
                     "comm is not indexed; have its members call lwgrp_comm_index first");
}

int lwgrp_comm_index(lwgrp_comm *comm)
{
    lw_call call;
    const lw_view *view = &call.task.whole;
    if (!lw_live(lw_on_comm(&call, __func__, comm)) || lw_index_is_full(view))
        return lw_close(&call);

    /* A dup of an indexed group has the addresses already, and lacks only the channels. */
    lw_index index = lw_index_range(view->index, 0, 1);
    if (lw_launch(&call, &(lw_call_signature){.call = "index"}, begin, &index, sizeof index))
        lw_replace_index(comm->group, &index);
    else
        lw_index_release(&index);
    return lw_close(&call);
}

static bool find_address(lw_call *call, int rank, int *address)
{
    const lw_view *view = &call->task.whole;
    if (lw_live(call) && !lw_check_indexed(call))
        return false;
    if (rank < 0 || rank >= view->size)
        return LW_REFUSE(call, MPI_ERR_RANK, "rank is %d, but the group's size is %d", rank,
                         view->size);
    *address = lw_index_address(view->index, rank);
    return true;
}

int lwgrp_comm_address(const lwgrp_comm *comm, int rank, int *address)
{
    lw_call call;
    if (lw_ok(lw_on_comm(&call, __func__, comm)) && lw_given(&call, "address", address))
        find_address(&call, rank, address);
    return lw_close(&call);
}

int lwgrp_comm_shares_memory(const lwgrp_comm *comm, int rank, int *flag)
{
    lw_call call;
    const lw_view *view = &lw_on_comm(&call, __func__, comm)->task.whole;
    int address = 0;
    if (lw_ok(&call) && lw_given(&call, "flag", flag) && find_address(&call, rank, &address))
        *flag = rank == view->rank ||
                (call.task.group->family && lw_pipe_to(view->endpoint->node, address));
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
