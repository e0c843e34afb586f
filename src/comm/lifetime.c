/* Making a first group, copying and freeing handles, and asking for rank and size. */
#include "comm/comm.h"

#include "ring/link.h"
#include "ring/ring.h"
#include "sched/engine.h"

static int duplicate(MPI_Comm comm, MPI_Comm *copy)
{
#ifdef SMPI_H
    /* SimGrid has no MPI_Comm_idup. */
    return MPI_Comm_dup(comm, copy);
#else
    /* Another member may be waiting for one of this member's pending operations. */
    MPI_Request request = MPI_REQUEST_NULL;
    const int result = MPI_Comm_idup(comm, copy, &request);
    return result == MPI_SUCCESS ? lw_engine_wait(&request, MPI_STATUS_IGNORE) : result;
#endif
}

int lwgrp_comm_create(MPI_Comm comm, lwgrp_comm *out)
{
    lw_call call;
    lw_error *error = &call.job.error;
    if (!lw_clear_output(lw_on_mpicomm(&call, __func__, comm), "out", out))
        return lw_close(&call);
    lw_family *family = lw_family_new(error);
    lw_view view = call.job.view;
    if (family && lw_mpi(error, duplicate(comm, &view.comm), "MPI_Comm_idup")) {
        lw_family_adopt(family, view.comm);
        lw_make_comm(error, &view, family, LW_ROOT_CHANNEL, &call.place, &(lw_index){.stride = 1},
                     out);
    }
    lw_family_release(family);
    return lw_close(&call);
}

int lwgrp_comm_build_from_mpicomm(MPI_Comm comm, lwgrp_comm *out)
{
    lw_call call;
    if (lw_clear_output(lw_on_mpicomm(&call, __func__, comm), "out", out))
        lw_make_comm(&call.job.error, &call.job.view, NULL, 0, &call.place,
                     &(lw_index){.stride = 1}, out);
    return lw_close(&call);
}

int lwgrp_comm_build_from_chain(const lwgrp_chain *chain, lwgrp_comm *out)
{
    lw_call call;
    if (lw_clear_output(lw_on_chain(&call, __func__, chain), "out", out)) {
        lw_join_ends(&call);
        lw_make_comm(&call.job.error, &lw_linked(&call)->job.view, NULL, 0, &call.place, NULL, out);
    }
    return lw_close(&call);
}

int lw_copy_comm(lw_call *call, const lwgrp_comm *comm, lwgrp_comm *out)
{
    const lwgrp_comm original = lw_live(call) ? *comm : lw_null_comm();
    if (lw_clear_output(call, "out", out)) {
        lw_group_hold(original.group);
        *out = original;
    }
    return lw_close(call);
}

int lwgrp_comm_copy(const lwgrp_comm *comm, lwgrp_comm *out)
{
    lw_call call;
    return lw_copy_comm(lw_on_comm(&call, __func__, comm), comm, out);
}

int lwgrp_comm_free(lwgrp_comm *comm)
{
    if (!comm)
        return LWGRP_SUCCESS;
    if (comm->group)
        lw_group_release(comm->group);
    *comm = lw_null_comm();
    return LWGRP_SUCCESS;
}

int lwgrp_comm_rank(const lwgrp_comm *comm, int *rank)
{
    lw_call call;
    if (lw_ok(lw_on_comm(&call, __func__, comm)) && lw_given(&call, "rank", rank))
        *rank = lw_live(&call) ? call.job.view.rank : -1;
    return lw_close(&call);
}

int lwgrp_comm_size(const lwgrp_comm *comm, int *size)
{
    lw_call call;
    if (lw_ok(lw_on_comm(&call, __func__, comm)) && lw_given(&call, "size", size))
        *size = call.job.view.size;
    return lw_close(&call);
}
