/* Making a private family: its communicator, its nodes, and the root's levels. */
#include "check/agree.h"
#include "comm/comm.h"
#include "comm/naming.h"
#include "comm/nodes.h"
#include "request/wait.h"
#include "ring/ring.h"

static int duplicate(MPI_Comm comm, int size, MPI_Comm *copy)
{
#ifdef SMPI_H
    /* SimGrid has no MPI_Comm_idup. */
    (void)size;
    return MPI_Comm_dup(comm, copy);
#else
    /* A lone member waits for nobody. In its session, MPICH 4.0 would crash in a test or wait. */
    if (size == 1)
        return MPI_Comm_dup(comm, copy);
    /* Another member may be waiting for one of this member's pending operations. */
    MPI_Request request = MPI_REQUEST_NULL;
    const int result = MPI_Comm_idup(comm, copy, &request);
    return result == MPI_SUCCESS ? lw_wait_for_mpi("lwgrp_comm_create", &request, MPI_STATUS_IGNORE)
                                 : result;
#endif
}

static bool make_communicators(lw_call *call, lw_family *family)
{
    lw_error *error = &call->task.error;
    const lw_view *view = &call->task.whole;
    MPI_Comm copy = MPI_COMM_NULL;
    if (!lw_mpi_on_comm(error, duplicate(view->comm, view->size, &copy), "MPI_Comm_idup"))
        return false;
    family->comm = copy;
    if (lw_needs_own_wire(family->last_tag)) {
        if (!lw_mpi_on_comm(error, duplicate(view->comm, view->size, &copy), "MPI_Comm_idup"))
            return false;
        family->second_comm = copy;
    }
    lw_endpoint_open(&family->endpoint, family->comm, copy, family->last_tag);
    return true;
}

/* Members whose settings differ would run different algorithms, and get wrong results. */
static lw_phase *compare_settings(lw_task *task, void *signature)
{
    return lw_agree(task, signature, "");
}

static void make_root(lw_call *call, lw_family *family, bool verbose, lwgrp_comm *out)
{
    lw_error *error = &call->task.error;
    lw_view *view = &call->task.whole;
    MPI_Comm parent = view->comm;
    lw_context context = {0};
    if (!make_communicators(call, family))
        return;
    view->comm = family->comm;
    view->endpoint = &family->endpoint;
    view->self.channel = LW_ROOT_CHANNEL;
    lw_place_by_index(&call->place, view->size, view->rank, &(lw_index){.stride = 1},
                      LW_ROOT_CHANNEL);
    lw_tiers tiers;
    lw_call_signature signature = {.call = "create"};
    if (lw_launch(call, NULL, compare_settings, &signature, sizeof signature) &&
        lw_agree_on_context(call, &context)) {
        family->endpoint.root = context;
        lw_set_up_nodes(call, verbose, family, &tiers);
    }
    if (lw_make_comm(error, view, LW_ROOT, family, LW_ROOT_CHANNEL, &call->place,
                     &(lw_index){.stride = 1}, out))
        out->group->context = context;
    lw_note_site(out, lw_site_if_checking(call->task.function));
    lw_give_levels(error, &tiers, out);
    /* After an error the family's communicator is freed, so the error is raised on the parent. */
    view->comm = parent;
    view->endpoint = NULL;
}

int lwgrp_comm_create(MPI_Comm comm, lwgrp_comm *out)
{
    lw_call call;
    lw_error *error = &call.task.error;
    if (!lw_clear_output(lw_on_mpicomm(&call, __func__, comm), "out", out))
        return lw_close(&call);
    const bool verbose = lw_read_switch(error, "LWGRP_VERBOSE");
    lw_family *family = lw_ok(&call) ? lw_family_new(error, comm) : NULL;
    if (family)
        make_root(&call, family, verbose, out);
    lw_family_release(family);
    return lw_close(&call);
}
