#include "coll/allreduce/allreduce.h"
#include "entry/collectives.h"
#include "levels/collectives.h"
#include "ring/link.h"

int lw_allreduce(lw_call *call, const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                 MPI_Op op, lw_algorithm named)
{
    const lw_view *view = &call->task.whole;
    lw_call_signature signature = {.call = "allreduce",
                                   .algorithm = lw_wanted(LW_ALLREDUCE, named)};
    lw_reduction r;
    if (!lw_check_reduction(call, &r, count, type, op, &signature) ||
        !lw_add_vector(call, &r, lw_send_and_recv(send, recv, true), (lw_reduce_args){0}) ||
        (view->place && !lw_ok(lw_linked(call))))
        return lw_close(call);

    if (lw_tries_levels(&call->task, signature.algorithm, signature.bytes, true))
        r.algorithm = lw_allreduce_by_levels;
    else
        r.algorithm = lw_allreduce_algorithm_of(
            signature.algorithm == LW_AUTO ? lw_choose_allreduce(view, &r.fold, signature.bytes)
                                           : signature.algorithm);
    lw_launch_reduction(call, &signature, &r);
    return lw_close(call);
}
