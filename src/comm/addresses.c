/* Naming every member: the index, translation by it, and the MPI communicator of a group. */
#include "coll/allgather/directory.h"
#include "coll/barrier/barrier.h"
#include "comm/comm.h"

#include <lwgrp/settings.h>

#include <stdlib.h>

/* Where to put the members' addresses and, unless that is NULL, their channels. */
typedef struct {
    lw_phase phase;
    int *addresses, *channels;
    int first_channel;
    bool synchronise;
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
    s->first_channel = lw_member(task, 0).channel;
    return LW_DONE;
}

static lw_phase *begin(lw_task *task, void *args)
{
    listing *s = args;
    s->phase = (lw_phase){.step = step, .view = task->view};
    if (s->synchronise && lw_knows_all(task->view))
        return lw_sequence(task, lw_barrier_dissemination(task, LW_RADIX_4), &s->phase);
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
        lw_index_release(&comm->group->index);
        comm->group->index = index;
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

/* Open MPI sends on this tag, so it must not be a channel. Threads need different ones. */
static int creation_tag(int first_channel)
{
    if (first_channel <= LW_MOST_PUBLIC_TAG)
        return first_channel;
    const int tag = first_channel % LW_MOST_PUBLIC_TAG;
    return tag == LWGRP_MSG_TAG_0 ? LW_MOST_PUBLIC_TAG : tag;
}

static void create(lw_error *error, const lw_view *view, const listing *s, MPI_Comm *out)
{
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group members = MPI_GROUP_NULL;
    if (!lw_mpi(error, MPI_Comm_group(view->comm, &all), "MPI_Comm_group"))
        return;
    if (lw_mpi(error, MPI_Group_incl(all, view->size, s->addresses, &members), "MPI_Group_incl")) {
        lw_mpi(error,
               MPI_Comm_create_group(view->comm, members, creation_tag(s->first_channel), out),
               "MPI_Comm_create_group");
        MPI_Group_free(&members);
    }
    MPI_Group_free(&all);
}

int lwgrp_comm_to_mpicomm(const lwgrp_comm *comm, MPI_Comm *out)
{
    lw_call call;
    const lw_view *view = &lw_on_comm(&call, __func__, comm)->task.whole;
    if (lw_given(&call, "out", out))
        *out = MPI_COMM_NULL;
    if (!lw_live(&call))
        return lw_close(&call);
    /* MPI's call blocks without advancing pending operations, so all must have arrived by then. */
    listing s = {.addresses = lw_malloc(&call.task.error, (size_t)view->size * sizeof(int)),
                 .synchronise = true};
    if (s.addresses &&
        lw_launch(&call, &(lw_call_signature){.call = "to_mpicomm"}, begin, &s, sizeof s))
        create(&call.task.error, view, &s, out);
    free(s.addresses);
    return lw_close(&call);
}
