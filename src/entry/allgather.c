#include "coll/allgather/allgather.h"
#include "coll/allgather/buffers.h"
#include "entry/collectives.h"
#include "levels/collectives.h"
#include "logring/logring.h"

#include <lwgrp/algorithms.h>

static lw_phase *begin(lw_task *task, void *args)
{
    lw_allgather_args *a = args;
    const lw_blocks blocks = lw_blocks_of(task, &a->recv);
    if (blocks.total == 0)
        return NULL;
    if (lw_bytes(&a->mine) < lw_one_block(&blocks, task->view->rank).bytes) {
        const lw_data place = lw_block_of(&task->error, &a->recv, task->view->rank);
        lw_copy_into_room(task, &place, &a->mine);
        a->mine = place;
        a->in_place = true;
    }
    return lw_tries_levels(task, a->algorithm, blocks.total, false)
               ? lw_allgather_buffers_by_levels(task, a, &blocks)
               : lw_allgather_flat(task, a, &blocks);
}

/* `mine` is the caller's place in the result at first. As MPI's libraries allow, it may send less.
 */
static bool check_own(lw_call *call, const MPI_Count *count, lw_types types, lw_data *mine)
{
    const size_t room = lw_bytes(mine);
    if (count && (*count != mine->count || types.send != types.recv)) {
        mine->count = *count;
        if (!lw_check_type(call, lw_type_for_count(*count, types.send), &mine->type) ||
            !lw_check_count(call, "sendcount", *count, 1, &mine->type))
            return false;
    }
    return lw_check_bytes(call, "send", mine->buf, lw_bytes(mine), mine->type.true_lb) &&
           (lw_bytes(mine) <= room ||
            LW_REFUSE(call, MPI_ERR_TRUNCATE, "the caller sends %zu bytes, but its block has %zu",
                      lw_bytes(mine), room));
}

int lw_allgather_from(lw_call *call, const void *send, const MPI_Count *count, lw_layout *recv,
                      lw_types types, lw_algorithm named)
{
    static const lw_names names = {"recv", "counts", "displs", NULL};
    const lw_kind kind = recv->varied ? LW_ALLGATHERV : LW_ALLGATHER;
    lw_call_signature signature = {.call = lw_kind_name(kind), .algorithm = lw_wanted(kind, named)};
    if (!lw_live(call) ||
        !lw_check_type(call, lw_type_for_layout(call, recv, types.recv), &recv->type) ||
        !lw_check_layout(call, recv, &names, &signature))
        return lw_close(call);

    lw_allgather_args a = {lw_block_of(&call->task.error, recv, call->task.whole.rank), *recv,
                           signature.algorithm, send == MPI_IN_PLACE};
    if (!a.in_place)
        a.mine.buf = (void *)send;
    if (a.in_place || check_own(call, count, types, &a.mine))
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
