#include "coll/allgather/allgather.h"
#include "coll/allgather/buffers.h"
#include "entry/collectives.h"
#include "levels/collectives.h"
#include "logring/logring.h"

#include <lwgrp/algorithms.h>

static lw_phase *begin(lw_task *task, void *args)
{
    const lw_allgather_args *a = args;
    const lw_blocks blocks = lw_blocks_of(task, &a->recv);
    if (blocks.total == 0)
        return NULL;
    return lw_tries_levels(task, a->algorithm, blocks.total, false)
               ? lw_allgather_buffers_by_levels(task, a, &blocks)
               : lw_allgather_flat(task, a, &blocks);
}

int lw_allgather(lw_call *call, const void *send, lw_layout *recv, MPI_Datatype type,
                 lw_algorithm named)
{
    static const lw_names names = {"recv", "counts", "displs", NULL};
    const lw_kind kind = recv->varied ? LW_ALLGATHERV : LW_ALLGATHER;
    lw_call_signature signature = {.call = lw_kind_name(kind), .algorithm = lw_wanted(kind, named)};
    if (!lw_live(call) || !lw_check_type(call, lw_type_for_layout(call, recv, type), &recv->type) ||
        !lw_check_layout(call, recv, &names, &signature))
        return lw_close(call);

    lw_allgather_args a = {lw_block_of(&call->task.error, recv, call->task.whole.rank), *recv,
                           signature.algorithm, send == MPI_IN_PLACE};
    if (!a.in_place)
        a.mine.buf = (void *)send;
    if (a.in_place || lw_check_bytes(call, "send", send, lw_bytes(&a.mine), recv->type.true_lb))
        lw_launch(call, &signature, begin, &a, sizeof a);
    return lw_close(call);
}

static lw_phase *begin_chain(lw_task *task, void *recv)
{
    return lw_allgather_chain(task, recv, sizeof(int));
}

int lwgrp_chain_allgather_brucks_int(int value, int recv[], const lwgrp_chain *chain)
{
    lw_call call;
    if (lw_live(lw_on_chain(&call, __func__, chain)) &&
        (recv || LW_REFUSE(&call, MPI_ERR_BUFFER, "recv is NULL"))) {
        recv[chain->group_rank] = value;
        lw_launch(&call, &(lw_call_signature){.call = "allgather_brucks_int"}, begin_chain, recv,
                  0);
    }
    return lw_close(&call);
}

int lwgrp_logring_allgather(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                            const lwgrp_ring *ring, const lwgrp_logring *logring)
{
    lw_call call;
    return lw_allgather(lw_on_logring(&call, __func__, ring, logring), send,
                        LW_REGULAR(recv, count), type, LW_AUTO);
}

int lwgrp_logring_allgather_brucks(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                                   const lwgrp_ring *ring, const lwgrp_logring *logring)
{
    lw_call call;
    return lw_allgather(lw_on_logring(&call, __func__, ring, logring), send,
                        LW_REGULAR(recv, count), type, LW_BRUCKS);
}

int lwgrp_logring_allgatherv(const void *send, void *recv, const int counts[], const int displs[],
                             MPI_Datatype type, const lwgrp_ring *ring,
                             const lwgrp_logring *logring)
{
    lw_call call;
    return lw_allgather(lw_on_logring(&call, __func__, ring, logring), send,
                        LW_VARIED(recv, lw_ints(counts, displs)), type, LW_AUTO);
}

int lwgrp_logring_allgatherv_brucks(const void *send, void *recv, const int counts[],
                                    const int displs[], MPI_Datatype type, const lwgrp_ring *ring,
                                    const lwgrp_logring *logring)
{
    lw_call call;
    return lw_allgather(lw_on_logring(&call, __func__, ring, logring), send,
                        LW_VARIED(recv, lw_ints(counts, displs)), type, LW_BRUCKS);
}
