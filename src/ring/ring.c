#include "ring/ring.h"

bool lw_check_chain(lw_call *call, const lwgrp_chain *chain, bool wraps)
{
    const char *name = wraps ? "ring" : "chain";
    const int size = chain->group_size;
    const int rank = chain->group_rank;
    if (size < 0)
        return LW_REFUSE(call, MPI_ERR_ARG, "the %s's size is %d", name, size);
    if (chain->comm == MPI_COMM_NULL)
        return LW_REFUSE(call, MPI_ERR_COMM, "the %s's size is %d, but its comm is MPI_COMM_NULL",
                         name, size);
    if (rank < 0 || rank >= size)
        return LW_REFUSE(call, MPI_ERR_RANK, "the %s's rank is %d, but its size is %d", name, rank,
                         size);
    if (size > 1 && (wraps || rank > 0) && chain->comm_left == MPI_PROC_NULL)
        return LW_REFUSE(call, MPI_ERR_ARG, "rank %d of the %s has no left neighbour", rank, name);
    if (size > 1 && (wraps || rank < size - 1) && chain->comm_right == MPI_PROC_NULL)
        return LW_REFUSE(call, MPI_ERR_ARG, "rank %d of the %s has no right neighbour", rank, name);
    return true;
}

lw_call *lw_on_descriptor(lw_call *call, const char *function, const lwgrp_chain *chain, bool wraps)
{
    lw_view *view = &call->task.whole;
    if (!lw_open(call, function))
        return call;
    if (!chain) {
        lw_record(&call->task.error, MPI_ERR_COMM, "%s is NULL", wraps ? "ring" : "chain");
        return call;
    }
    if (chain->group_size == 0 ||
        (chain->comm != MPI_COMM_NULL && !lw_ready_for(&call->task.error, chain->comm)))
        return call;
    view->comm = chain->comm;
    view->endpoint = lw_endpoint_of(chain->comm);
    if (!lw_check_chain(call, chain, wraps) || !lw_use_public_tag(call))
        return call;

    const int tag = view->self.channel;
    lw_place_between(&call->place, chain->group_size, chain->group_rank,
                     (lw_peer){chain->comm_left, tag}, (lw_peer){chain->comm_right, tag});
    *view = lw_view_of(&call->place, view, (lw_peer){chain->comm_rank, tag});
    view->wraps = wraps;
    return call;
}

static void place_by(lw_call *call, int size, int rank, const lw_index *index)
{
    lw_view *view = &call->task.whole;
    lw_place_by_index(&call->place, size, rank, index, view->self.channel);
    *view = lw_view_of(&call->place, view, view->self);
}

lw_call *lw_on_mpicomm(lw_call *call, const char *function, MPI_Comm comm)
{
    if (lw_open(call, function) && comm != MPI_COMM_NULL && lw_check_comm(call, comm))
        place_by(call, call->task.whole.size, call->task.whole.rank, &(lw_index){.stride = 1});
    return call;
}

lw_call *lw_on_list(lw_call *call, const char *function, MPI_Comm comm, int size,
                    const int addresses[])
{
    lw_view *view = &call->task.whole;
    lw_index index = {0};
    if (!lw_live(lw_on_mpicomm(call, function, comm)) ||
        !lw_check_list(call, "size", size, "addresses", addresses, &(lw_index){.stride = 1},
                       &index))
        return call;
    const int rank = size > 0 ? lw_index_rank(&index, size, view->self.address) : MPI_UNDEFINED;
    if (rank == MPI_UNDEFINED)
        view->size = 0;
    else
        place_by(call, size, rank, &index);
    lw_index_release(&index);
    return call;
}

lwgrp_chain lw_null_chain(void)
{
    return (lwgrp_chain){MPI_COMM_NULL, MPI_PROC_NULL, MPI_PROC_NULL, MPI_PROC_NULL, 0, -1};
}

static int next_address(const lw_view *view, lw_side side)
{
    if (lw_reaches(view, side, 0))
        return lw_neighbour(view, side, 0).address;
    return view->wraps ? view->self.address : MPI_PROC_NULL;
}

lwgrp_chain lw_chain_of(const lw_view *view)
{
    if (view->size == 0)
        return lw_null_chain();
    return (lwgrp_chain){
        view->comm, view->self.address, next_address(view, LW_LEFT), next_address(view, LW_RIGHT),
        view->size, view->rank};
}

int lw_close_chain(lw_call *call, lwgrp_chain *out)
{
    if (lw_given(call, "out", out))
        *out = lw_ok(call) ? lw_chain_of(&call->task.whole) : lw_null_chain();
    return lw_close(call);
}

void lw_enter(lw_call *call, const lw_place *place)
{
    call->place = *place;
    call->task.whole.place = &call->place;
    call->task.whole.size = place->size;
    call->task.whole.rank = place->rank;
}
