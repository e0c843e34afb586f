/* The collectives that have at most one datatype, and so are lwgrp's as they stand. */
#include "collective/collective.h"

static int barrier(const collective *call, collective_run *run)
{
    (void)call;
    return run->parts ? lwgrp_comm_ibarrier(run->group, run->parts)
                      : lwgrp_comm_barrier(run->group);
}

static int bcast(const collective *call, collective_run *run)
{
    return LAUNCH(run, bcast, call->recv.buf, call->recv.count, call->recv.type, call->root);
}

#define OPERANDS(call) (call)->send.buf, (call)->recv.buf, (call)->recv.count, (call)->recv.type

/* MPI forbids one buffer on both sides. Some MPI libraries let that pass for a single element. */
static bool is_aliased(const collective *call)
{
    return call->send.buf == call->recv.buf && call->send.buf != MPI_BOTTOM && call->recv.count > 1;
}

static int refuse_alias(void)
{
    return REFUSE(MPI_ERR_BUFFER, "sendbuf and recvbuf are the same; pass MPI_IN_PLACE as sendbuf");
}

static int reduce(const collective *call, collective_run *run)
{
    if (is_aliased(call) && rank_in(run->comm) == call->root)
        return refuse_alias();
    return LAUNCH(run, reduce, OPERANDS(call), call->op, call->root);
}

static int allreduce(const collective *call, collective_run *run)
{
    if (is_aliased(call))
        return refuse_alias();
    return LAUNCH(run, allreduce, OPERANDS(call), call->op);
}

static int scan(const collective *call, collective_run *run)
{
    return LAUNCH(run, scan, OPERANDS(call), call->op);
}

static int exscan(const collective *call, collective_run *run)
{
    return LAUNCH(run, exscan, OPERANDS(call), call->op);
}

static int reduce_scatter_block(const collective *call, collective_run *run)
{
    return LAUNCH(run, reduce_scatter_block, OPERANDS(call), call->op);
}

static int reduce_scatter(const collective *call, collective_run *run)
{
    const blocks *recv = &call->recv;
    return LAUNCH_BY_WIDTH(run, recv, reduce_scatter, call->send.buf, recv->buf, recv->counts,
                           recv->type, call->op);
}

const collective_kind barrier_kind = {.launch = barrier};
const collective_kind bcast_kind = {.launch = bcast};
const collective_kind reduce_kind = {.launch = reduce, .reduces = true};
const collective_kind allreduce_kind = {.launch = allreduce, .reduces = true};
const collective_kind scan_kind = {.launch = scan, .reduces = true};
const collective_kind exscan_kind = {.launch = exscan, .reduces = true};
const collective_kind reduce_scatter_block_kind = {.launch = reduce_scatter_block, .reduces = true};
const collective_kind reduce_scatter_kind = {.launch = reduce_scatter, .reduces = true};
