/* The collectives that are lwgrp's as they stand. */
#include "collective/collective.h"

/* Call lwgrp's collective of that name in the form that the run needs. */
#define LAUNCH(run, name, ...)                                                      \
    ((run)->request ? lwgrp_comm_i##name(__VA_ARGS__, (run)->group, (run)->request) \
                    : lwgrp_comm_##name(__VA_ARGS__, (run)->group))

static int barrier(const collective *call, const collective_run *run)
{
    (void)call;
    return run->request ? lwgrp_comm_ibarrier(run->group, run->request)
                        : lwgrp_comm_barrier(run->group);
}

static int bcast(const collective *call, const collective_run *run)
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

static int reduce(const collective *call, const collective_run *run)
{
    if (is_aliased(call) && rank_in(run->comm) == call->root)
        return refuse_alias();
    return LAUNCH(run, reduce, OPERANDS(call), call->op, call->root);
}

static int allreduce(const collective *call, const collective_run *run)
{
    if (is_aliased(call))
        return refuse_alias();
    return LAUNCH(run, allreduce, OPERANDS(call), call->op);
}

static int scan(const collective *call, const collective_run *run)
{
    return LAUNCH(run, scan, OPERANDS(call), call->op);
}

static int exscan(const collective *call, const collective_run *run)
{
    return LAUNCH(run, exscan, OPERANDS(call), call->op);
}

static int reduce_scatter_block(const collective *call, const collective_run *run)
{
    return LAUNCH(run, reduce_scatter_block, OPERANDS(call), call->op);
}

static int reduce_scatter(const collective *call, const collective_run *run)
{
    const lwgrp_blocks *recv = &call->recv;
    if (recv->counts)
        return LAUNCH(run, reduce_scatter, call->send.buf, recv->buf, recv->counts, recv->type,
                      call->op);
    return LAUNCH(run, reduce_scatter_c, call->send.buf, recv->buf, recv->wide_counts, recv->type,
                  call->op);
}

static int gather(const collective *call, const collective_run *run)
{
    return lwgrp_comm_gather_blocks(&call->send, &call->recv, call->root, run->group, run->request);
}

static int scatter(const collective *call, const collective_run *run)
{
    return lwgrp_comm_scatter_blocks(&call->send, &call->recv, call->root, run->group,
                                     run->request);
}

static int allgather(const collective *call, const collective_run *run)
{
    return lwgrp_comm_allgather_blocks(&call->send, &call->recv, run->group, run->request);
}

/* A blocking call holds an array of datatypes against other threads. */
static int alltoall(const collective *call, const collective_run *run)
{
    if (run->request || !call->recv.types || !has_threads())
        return lwgrp_comm_alltoall_blocks(&call->send, &call->recv, run->group, run->request);
    const int n = size_of(run->comm);
    collective kept = *call;
    int result = keep_blocks(&kept.send, kept.send.buf != MPI_IN_PLACE, n);
    const int second = keep_blocks(&kept.recv, result == MPI_SUCCESS, n);
    if (result == MPI_SUCCESS && (result = second) == MPI_SUCCESS)
        result = lwgrp_comm_alltoall_blocks(&kept.send, &kept.recv, run->group, NULL);
    forget_blocks(&kept.send, n);
    forget_blocks(&kept.recv, n);
    return result;
}

const collective_kind gather_kind = {.launch = gather, .flow = TO_THE_ROOT};
const collective_kind scatter_kind = {.launch = scatter, .flow = FROM_THE_ROOT};
const collective_kind allgather_kind = {.launch = allgather};
const collective_kind alltoall_kind = {.launch = alltoall};
const collective_kind barrier_kind = {.launch = barrier};
const collective_kind bcast_kind = {.launch = bcast};
const collective_kind reduce_kind = {.launch = reduce, .reduces = true};
const collective_kind allreduce_kind = {.launch = allreduce, .reduces = true};
const collective_kind scan_kind = {.launch = scan, .reduces = true};
const collective_kind exscan_kind = {.launch = exscan, .reduces = true};
const collective_kind reduce_scatter_block_kind = {.launch = reduce_scatter_block, .reduces = true};
const collective_kind reduce_scatter_kind = {.launch = reduce_scatter, .reduces = true};
