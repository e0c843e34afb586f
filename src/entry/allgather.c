#include "coll/allgather/allgather.h"
#include "coll/allgather/directory.h"
#include "entry/collectives.h"
#include "levels/collectives.h"
#include "logring/logring.h"

#include <lwgrp/algorithms.h>

typedef struct {
    lw_data mine;
    lw_layout recv;
    lw_algorithm algorithm;
    bool in_place;
} arguments;

typedef struct {
    lw_phase phase;
    const arguments *a;
    lw_block_buffer packed;
} placing;

static lw_next place_step(lw_task *task, void *state, int turn)
{
    const placing *s = state;
    (void)turn;
    for (int rank = 0; rank < task->view->size; rank++) {
        const lw_data block = lw_block_of(&task->error, &s->a->recv, rank);
        if (rank != task->view->rank || !s->a->in_place)
            lw_unpack(task, &block, lw_block_at(&s->packed, rank));
    }
    return LW_DONE;
}

/* Where the blocks begin if they lie packed, in rank order, in the caller's buffer; or NULL. */
static char *packed_in_place(lw_task *task, const lw_layout *layout, const lw_blocks *blocks)
{
    if (!layout->type.dense || !layout->varied)
        return layout->type.dense ? layout->buf : NULL;
    char *base = NULL;
    for (int rank = 0; rank < blocks->count; rank++) {
        const lw_data block = lw_block_of(&task->error, layout, rank);
        if (block.count > 0 && !base)
            base = block.buf;
        if (block.count > 0 &&
            block.buf != lw_displace(base, (MPI_Aint)lw_block_start(blocks, rank)))
            return NULL;
    }
    return base;
}

static lw_phase *run(lw_task *task, const lw_blocks *blocks, const void *mine, void *all,
                     lw_algorithm algorithm)
{
    if (lw_tries_levels(task, algorithm, blocks->total, false))
        return lw_allgather_by_levels(task, blocks, mine, all);
    if (algorithm == LW_AUTO)
        return lw_allgather_best(task, blocks, mine, all);
    if (algorithm == LW_DIRECT)
        return lw_allgather_direct(task, blocks, mine, all, LW_NO_HOLDER);
    return lw_allgather_brucks(task, blocks, mine, all,
                               algorithm == LW_BRUCKS ? LW_RADIX_2 : LW_RADIX_4);
}

static lw_phase *begin(lw_task *task, void *args)
{
    const arguments *a = args;
    const lw_blocks blocks = lw_blocks_of(task, &a->recv);
    if (blocks.total == 0)
        return NULL;
    const void *mine = lw_packed_copy(task, &a->mine);
    char *all = packed_in_place(task, &a->recv, &blocks);
    if (all)
        return run(task, &blocks, mine, all, a->algorithm);

    all = lw_alloc(task, blocks.total);
    lw_phase *gather = run(task, &blocks, mine, all, a->algorithm);
    return lw_sequence(
        task, gather,
        LW_PHASE(task, placing, place_step, .a = a, .packed = lw_whole_buffer(&blocks, all)));
}

int lw_allgather(lw_call *call, const void *send, lw_layout *recv, MPI_Datatype type,
                 lw_algorithm named)
{
    static const lw_names names = {"recv", "counts", "displs", NULL};
    const lw_kind kind = recv->varied ? LW_ALLGATHERV : LW_ALLGATHER;
    lw_call_signature signature = {.call = lw_kind_name(kind), .algorithm = lw_wanted(kind, named)};
    if (!lw_live(call) || !lw_check_type(call, type, &recv->type) ||
        !lw_check_layout(call, recv, &names, &signature))
        return lw_close(call);

    arguments a = {lw_block_of(&call->task.error, recv, call->task.whole.rank), *recv,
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
