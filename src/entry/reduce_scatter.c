#include "coll/reduce_scatter/reduce_scatter.h"
#include "entry/collectives.h"
#include "levels/collectives.h"

static lw_phase *begin(lw_task *task, void *call)
{
    return lw_reduce_scatter_buffers(task, call);
}

int lw_reduce_scatter(lw_call *call, lw_layout *send, void *recv, MPI_Datatype type, MPI_Op op,
                      lw_algorithm named)
{
    const bool in_place = send->buf == MPI_IN_PLACE;
    const lw_names names = {in_place ? "recv" : "send", "recvcounts", NULL, NULL};
    const lw_kind kind = send->varied ? LW_REDUCE_SCATTER : LW_REDUCE_SCATTER_BLOCK;
    lw_call_signature signature = {.call = lw_kind_name(kind), .algorithm = lw_wanted(kind, named)};
    lw_fold fold;
    if (!lw_live(call) || !lw_check_fold(call, type, op, &fold, &signature))
        return lw_close(call);
    if ((named == LW_HALVING || named == LW_RING) && !fold.commutes)
        lw_record(&call->task.error, MPI_ERR_OP,
                  "op is not commutative, which this algorithm needs; the butterfly takes any op");

    send->buf = in_place ? recv : send->buf;
    send->type = fold.type;
    if (!lw_ok(call) || !lw_check_layout(call, send, &names, &signature))
        return lw_close(call);
    const MPI_Count count = lw_block_count(send, call->task.whole.rank);
    if (!lw_check_bytes(call, "recv", recv, (size_t)count * fold.type.size, fold.type.true_lb))
        return lw_close(call);
    const size_t bytes = signature.bytes * (size_t)(send->varied ? 1 : call->task.whole.size);
    const bool by_levels = lw_tries_levels(&call->task, signature.algorithm, bytes, true);
    lw_reduce_scatter_call a = {*send,
                                {recv, count, fold.type},
                                fold,
                                signature.algorithm,
                                by_levels ? lw_reduce_scatter_by_levels : lw_reduce_scatter_best};
    lw_launch(call, &signature, begin, &a, sizeof a);
    return lw_close(call);
}
