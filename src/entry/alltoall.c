#include "coll/alltoall/alltoall.h"
#include "coll/alltoall/sizes.h"
#include "entry/collectives.h"
#include "levels/collectives.h"
#include "logring/logring.h"
#include "ring/link.h"

#include <lwgrp/algorithms.h>

typedef struct {
    lw_layout send, recv;
    bool in_place;
    lw_algorithm algorithm;
} arguments;

static lw_phase *begin(lw_task *task, void *args)
{
    const arguments *a = args;
    const lw_layout *send = a->in_place ? &a->recv : &a->send;
    if (a->recv.varied) {
        lw_phase *check = lw_checking ? lw_compare_sizes(task, (lw_block_sizes){.layout = send},
                                                         (lw_block_sizes){.layout = &a->recv})
                                      : NULL;
        return lw_sequence(task, check, lw_alltoall_flat(task, send, &a->recv, a->algorithm));
    }
    const size_t block = (size_t)a->recv.count * a->recv.type.size;
    if (block == 0)
        return NULL;
    if (block < lw_limit(LW_ALLTOALL_LONG) &&
        lw_tries_nodes(task, a->algorithm, block * (size_t)task->view->size))
        return lw_alltoall_by_levels(task, send, &a->recv);
    return lw_alltoall_flat(task, send, &a->recv,
                            a->algorithm == LW_AUTO ? lw_choose_alltoall(task->view, block)
                                                    : a->algorithm);
}

static size_t own_bytes(lw_call *call, const lw_layout *layout)
{
    const lw_data block = lw_block_of(&call->task.error, layout, call->task.whole.rank);
    return lw_bytes(&block);
}

static bool check_own_block(lw_call *call, const lw_layout *send, const lw_layout *recv)
{
    const int rank = call->task.whole.rank;
    const size_t sent = own_bytes(call, send);
    const size_t expected = own_bytes(call, recv);
    return sent <= expected ||
           LW_REFUSE(call, MPI_ERR_TRUNCATE,
                     "sendcounts[%d] gives the caller %zu bytes, but recvcounts[%d] expects %zu",
                     rank, sent, rank, expected);
}

static int launch(lw_call *call, lw_kind kind, lw_layout *given, lw_layout *recv,
                  lw_algorithm named)
{
    static const lw_names names[][2] = {
        {{"send", "sendcounts", "senddispls", NULL}, {"recv", "recvcounts", "recvdispls", NULL}},
        {{"send", "sendcounts", "senddispls", "sendtypes"},
         {"recv", "recvcounts", "recvdispls", "recvtypes"}}};
    const bool typed = kind == LW_ALLTOALLW;
    const bool in_place =
        given->buf == MPI_IN_PLACE || (kind == LW_ALLTOALL && given->buf == recv->buf);
    lw_call_signature signature = {.call = lw_kind_name(kind), .algorithm = lw_wanted(kind, named)};
    if (!lw_check_layout(call, recv, &names[typed][1], kind == LW_ALLTOALL ? &signature : NULL) ||
        (!in_place && !lw_check_layout(call, given, &names[typed][0], NULL)))
        return lw_close(call);

    const lw_layout *send = in_place ? recv : given;
    if (recv->varied && !check_own_block(call, send, recv))
        return lw_close(call);
    arguments a = {*send, *recv, in_place, signature.algorithm};
    if (lw_ok(call->task.whole.place ? lw_linked(call) : call))
        lw_launch(call, &signature, begin, &a, sizeof a);
    return lw_close(call);
}

int lw_alltoall(lw_call *call, lw_layout *send, lw_layout *recv, MPI_Datatype type,
                lw_algorithm named)
{
    if (type == MPI_DATATYPE_NULL && (send->buf == MPI_IN_PLACE || lw_is_empty(call, send)))
        type = lw_type_for_layout(call, recv, type);
    if (!lw_live(call) || !lw_check_type(call, type, &recv->type))
        return lw_close(call);
    send->type = recv->type;
    return launch(call, recv->varied ? LW_ALLTOALLV : LW_ALLTOALL, send, recv, named);
}

int lw_alltoallw(lw_call *call, lw_layout *send, const MPI_Datatype sendtypes[], lw_layout *recv,
                 const MPI_Datatype recvtypes[])
{
    send->types = sendtypes;
    recv->types = recvtypes;
    return lw_live(call) ? launch(call, LW_ALLTOALLW, send, recv, LW_AUTO) : lw_close(call);
}

int lwgrp_logring_alltoall(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                           const lwgrp_ring *ring, const lwgrp_logring *logring)
{
    lw_call call;
    return lw_alltoall(lw_on_logring(&call, __func__, ring, logring), LW_REGULAR(send, count),
                       LW_REGULAR(recv, count), type, LW_AUTO);
}

int lwgrp_logring_alltoall_brucks(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                                  const lwgrp_ring *ring, const lwgrp_logring *logring)
{
    lw_call call;
    return lw_alltoall(lw_on_logring(&call, __func__, ring, logring), LW_REGULAR(send, count),
                       LW_REGULAR(recv, count), type, LW_BRUCKS);
}

int lwgrp_logring_alltoall_pairwise(const void *send, void *recv, MPI_Count count,
                                    MPI_Datatype type, const lwgrp_ring *ring,
                                    const lwgrp_logring *logring)
{
    lw_call call;
    return lw_alltoall(lw_on_logring(&call, __func__, ring, logring), LW_REGULAR(send, count),
                       LW_REGULAR(recv, count), type, LW_PAIRWISE);
}

int lwgrp_logring_alltoall_ring_barrier(const void *send, void *recv, MPI_Count count,
                                        MPI_Datatype type, const lwgrp_ring *ring,
                                        const lwgrp_logring *logring)
{
    lw_call call;
    return lw_alltoall(lw_on_logring(&call, __func__, ring, logring), LW_REGULAR(send, count),
                       LW_REGULAR(recv, count), type, LW_RING_BARRIER);
}

int lwgrp_logring_alltoallv(const void *send, const int sendcounts[], const int senddispls[],
                            void *recv, const int recvcounts[], const int recvdispls[],
                            MPI_Datatype type, const lwgrp_ring *ring, const lwgrp_logring *logring)
{
    lw_call call;
    return lw_alltoall(lw_on_logring(&call, __func__, ring, logring),
                       LW_VARIED(send, lw_ints(sendcounts, senddispls)),
                       LW_VARIED(recv, lw_ints(recvcounts, recvdispls)), type, LW_AUTO);
}

int lwgrp_logring_alltoallv_linear(const void *send, const int sendcounts[], const int senddispls[],
                                   void *recv, const int recvcounts[], const int recvdispls[],
                                   MPI_Datatype type, const lwgrp_ring *ring,
                                   const lwgrp_logring *logring)
{
    lw_call call;
    return lw_alltoall(lw_on_logring(&call, __func__, ring, logring),
                       LW_VARIED(send, lw_ints(sendcounts, senddispls)),
                       LW_VARIED(recv, lw_ints(recvcounts, recvdispls)), type, LW_WINDOWED);
}

int lwgrp_ring_alltoallv_linear(const void *send, const int sendcounts[], const int senddispls[],
                                void *recv, const int recvcounts[], const int recvdispls[],
                                MPI_Datatype type, const lwgrp_ring *ring)
{
    lw_call call;
    return lw_alltoall(lw_on_ring(&call, __func__, ring),
                       LW_VARIED(send, lw_ints(sendcounts, senddispls)),
                       LW_VARIED(recv, lw_ints(recvcounts, recvdispls)), type, LW_WINDOWED);
}
