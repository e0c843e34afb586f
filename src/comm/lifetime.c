/* Making a borrowed group, copying and freeing handles, the error handler, and asking for rank and
 * size. */
#include "comm/comm.h"

#include "ring/link.h"
#include "ring/ring.h"

int lwgrp_comm_build_from_mpicomm(MPI_Comm comm, lwgrp_comm *out)
{
    lw_call call;
    if (lw_clear_output(lw_on_mpicomm(&call, __func__, comm), "out", out) &&
        lw_make_comm(&call.task.error, &call.task.whole, LW_ROOT, NULL, 0, &call.place,
                     &(lw_index){.stride = 1}, out))
        lw_note_site(out, lw_site_if_checking(__func__));
    return lw_close(&call);
}

int lwgrp_comm_build_from_chain(const lwgrp_chain *chain, lwgrp_comm *out)
{
    lw_call call;
    if (lw_clear_output(lw_on_chain(&call, __func__, chain), "out", out)) {
        lw_join_ends(&call);
        lw_make_comm(&call.task.error, &lw_linked(&call)->task.whole, LW_ROOT, NULL, 0, &call.place,
                     NULL, out);
        lw_note_site(out, lw_site_if_checking(__func__));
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

int lwgrp_comm_set_errhandler(lwgrp_comm *comm, MPI_Errhandler errhandler)
{
    lw_call call;
    const lw_view *view = &lw_on_comm(&call, __func__, comm)->task.whole;
    if (!lw_live(&call) || !(errhandler != MPI_ERRHANDLER_NULL ||
                             LW_REFUSE(&call, MPI_ERR_ARG, "errhandler is MPI_ERRHANDLER_NULL")))
        return lw_close(&call);
    lw_handler *handler =
        lw_handler_new(&call.task.error, errhandler, view->comm, view->self.address);
    if (handler)
        lw_put_handler(&comm->group->handler, handler);
    return lw_close(&call);
}

int lwgrp_comm_call_errhandler(const lwgrp_comm *comm, int errorcode, const char *text)
{
    lw_call call;
    if (lw_ok(lw_on_comm(&call, __func__, comm)) && lw_given(&call, "text", text) &&
        (errorcode != MPI_SUCCESS || LW_REFUSE(&call, MPI_ERR_ARG, "errorcode is MPI_SUCCESS"))) {
        call.task.function = NULL;
        lw_record(&call.task.error, errorcode, "%s", text);
    }
    return lw_close(&call);
}

int lwgrp_comm_rank(const lwgrp_comm *comm, int *rank)
{
    lw_call call;
    if (lw_ok(lw_on_comm(&call, __func__, comm)) && lw_given(&call, "rank", rank))
        *rank = lw_live(&call) ? call.task.whole.rank : -1;
    return lw_close(&call);
}

int lwgrp_comm_size(const lwgrp_comm *comm, int *size)
{
    lw_call call;
    if (lw_ok(lw_on_comm(&call, __func__, comm)) && lw_given(&call, "size", size))
        *size = call.task.whole.size;
    return lw_close(&call);
}
