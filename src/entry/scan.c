#include "coll/scan/scan.h"

#include "entry/collectives.h"
#include "levels/collectives.h"

/* A pipeline crosses each link once, and two levels pass over the vector several times on a node.
 * So the pipeline wins once it is full for a good part of its time. */
static bool fills_pipeline(const lw_view *view, int directions, size_t bytes)
{
    if (directions == 2) /* then it runs empty after each slab */
        bytes /= (size_t)lw_slabs(bytes);
    const double to_fill = (view->size - 2.0) * (double)lw_scan_segment(view->size, bytes);
    return to_fill <= 1.5 * (double)bytes && lw_limit(LW_LEVELS) != LW_ALWAYS_TWO_LEVELS;
}

static int launch(lw_call *call, const lw_call_signature *signature, lw_reduction *r)
{
    const lw_view *view = &call->task.whole;
    const size_t bytes = signature->bytes;
    const lw_algorithm flat = signature->algorithm == LW_AUTO
                                  ? lw_choose_scan(view, &r->fold, bytes)
                                  : signature->algorithm;
    if (lw_tries_levels(&call->task, signature->algorithm, bytes, true) &&
        !(flat == LW_LINEAR && fills_pipeline(view, r->vectors, bytes))) {
        r->takes_both = r->vectors == 2;
        r->algorithm = r->takes_both ? lw_double_exscan_by_levels : lw_scan_by_levels;
    } else {
        r->algorithm = lw_scan_algorithm_of(flat);
    }
    lw_launch_reduction(call, signature, r);
    return lw_close(call);
}

static int one_way(lw_call *call, lw_kind kind, const void *send, void *recv, MPI_Count count,
                   MPI_Datatype type, MPI_Op op, lw_algorithm named)
{
    const lw_reduce_args vector = {.from = LW_LEFT, .inclusive = kind == LW_SCAN};
    const bool receives = vector.inclusive || call->task.whole.rank > 0;
    lw_call_signature signature = {.call = lw_kind_name(kind), .algorithm = lw_wanted(kind, named)};
    lw_reduction r;
    if (lw_check_reduction(call, &r, count, type, op, &signature) &&
        lw_add_vector(call, &r, lw_send_and_recv(send, recv, receives), vector))
        return launch(call, &signature, &r);
    return lw_close(call);
}

int lw_scan(lw_call *call, const void *send, void *recv, MPI_Count count, MPI_Datatype type,
            MPI_Op op, lw_algorithm named)
{
    return one_way(call, LW_SCAN, send, recv, count, type, op, named);
}

int lw_exscan(lw_call *call, const void *send, void *recv, MPI_Count count, MPI_Datatype type,
              MPI_Op op, lw_algorithm named)
{
    return one_way(call, LW_EXSCAN, send, recv, count, type, op, named);
}

int lw_double_exscan(lw_call *call, const void *sendleft, void *recvright, const void *sendright,
                     void *recvleft, MPI_Count count, MPI_Datatype type, MPI_Op op,
                     lw_algorithm named)
{
    const lw_view *view = &call->task.whole;
    const lw_reduce_buffers rightward = {sendright,  recvleft,    lw_beyond(view, LW_LEFT) > 0,
                                         recvright,  "sendright", "recvleft",
                                         "recvright"};
    const lw_reduce_buffers leftward = {sendleft,  recvright,  lw_beyond(view, LW_RIGHT) > 0,
                                        recvleft,  "sendleft", "recvright",
                                        "recvleft"};
    lw_call_signature signature = {.call = "double_exscan",
                                   .algorithm = lw_wanted(LW_DOUBLE_EXSCAN, named)};
    lw_reduction r;
    if (lw_check_reduction(call, &r, count, type, op, &signature) &&
        lw_add_vector(call, &r, rightward, (lw_reduce_args){.from = LW_LEFT}) &&
        lw_add_vector(call, &r, leftward, (lw_reduce_args){.from = LW_RIGHT}))
        return launch(call, &signature, &r);
    return lw_close(call);
}
