#include "coll/reduce/reduce.h"
#include "entry/collectives.h"
#include "levels/collectives.h"

int lw_reduce(lw_call *call, const void *send, void *recv, MPI_Count count, MPI_Datatype type,
              MPI_Op op, int root, lw_algorithm named)
{
    lw_call_signature signature = {
        .call = "reduce", .algorithm = lw_wanted(LW_REDUCE, named), .root = root};
    lw_reduce_buffers buffers = lw_send_and_recv(send, recv, call->task.whole.rank == root);
    lw_reduction r;
    if (!buffers.receives) {
        buffers.home = send;
        buffers.home_name = "send";
    }
    if (!lw_check_reduction(call, &r, count, type, op, &signature) || !lw_check_root(call, root) ||
        !lw_add_vector(call, &r, buffers, (lw_reduce_args){.root = root}))
        return lw_close(call);

    if (lw_tries_levels(&call->task, signature.algorithm, signature.bytes, true))
        r.algorithm = lw_reduce_by_levels;
    else
        r.algorithm = lw_reduce_algorithm_of(
            signature.algorithm == LW_AUTO ? lw_choose_reduce(&call->task.whole, signature.bytes)
                                           : signature.algorithm);
    lw_launch_reduction(call, &signature, &r);
    return lw_close(call);
}
