/* Alltoall, alltoallv and alltoallw. */
#include "collective/staging.h"

static int with_one_type(const collective *call, collective_run *run)
{
    const blocks *send = &call->send;
    const blocks *recv = &call->recv;
    if (recv->shape == EQUAL_BLOCKS)
        return LAUNCH(run, alltoall, send->buf, recv->buf, recv->count, recv->type);
    return LAUNCH_BY_WIDTH(run, recv, alltoallv, send->buf, send->counts, send->displs, recv->buf,
                           recv->counts, recv->displs, recv->type);
}

static int alltoall(const collective *call, collective_run *run)
{
    const blocks *send = &call->send;
    const blocks *recv = &call->recv;
    if (send->buf == MPI_IN_PLACE || recv->buf == MPI_IN_PLACE ||
        (send->type == recv->type && send->count == recv->count))
        return with_one_type(call, run);
    collective packed;
    const int result = begin_staging(call, run, &packed);
    return result == MPI_SUCCESS ? with_one_type(&packed, run) : result;
}

static int with_wide_arrays(const blocks *send, const blocks *recv, collective_run *run)
{
    return LAUNCH(run, alltoallw, send->buf, send->counts, send->displs, send->types, recv->buf,
                  recv->counts, recv->displs, recv->types);
}

/* The forms that do not block have kept their arrays already. A blocking call does so to widen
 * them, and to hold the datatypes against other threads. */
static int alltoallw(const collective *call, collective_run *run)
{
    if (run->parts || (call->recv.has_wide_counts && !has_threads()))
        return with_wide_arrays(&call->send, &call->recv, run);
    const int n = size_of(run->comm);
    blocks send = call->send.buf == MPI_IN_PLACE ? unread_blocks(&call->send) : call->send;
    blocks recv = call->recv;
    int result = keep_blocks(&send, n);
    if (result != MPI_SUCCESS)
        return result;
    result = keep_blocks(&recv, n);
    if (result == MPI_SUCCESS)
        result = with_wide_arrays(&send, &recv, run);
    forget_blocks(&send, n);
    forget_blocks(&recv, n);
    return result;
}

const collective_kind alltoall_kind = {.launch = alltoall};
const collective_kind alltoallw_kind = {.launch = alltoallw};
