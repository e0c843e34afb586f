#include "coll/allgather/buffers.h"

#include "coll/allgather/allgather.h"

typedef struct {
    lw_phase phase;
    const lw_allgather_args *a;
    const char *packed;
} placing;

void lw_place_blocks(lw_task *task, const lw_allgather_args *a, const char *packed,
                     const int ranks[])
{
    for (int place = 0; place < task->view->size; place++) {
        const int rank = ranks ? ranks[place] : place;
        const lw_data block = lw_block_of(&task->error, &a->recv, rank);
        if (rank != task->view->rank || !a->in_place)
            lw_unpack(task, &block, packed);
        packed += lw_bytes(&block);
    }
}

static lw_next place_step(lw_task *task, void *state, int turn)
{
    const placing *s = state;
    (void)turn;
    lw_place_blocks(task, s->a, s->packed, NULL);
    return LW_DONE;
}

char *lw_packed_in_place(lw_task *task, const lw_layout *layout, const lw_blocks *blocks)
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

lw_phase *lw_allgather_flat(lw_task *task, const lw_allgather_args *a, const lw_blocks *blocks)
{
    const lw_algorithm algorithm =
        a->algorithm == LW_AUTO ? lw_choose_allgather(task->view, blocks) : a->algorithm;
    char *all = lw_packed_in_place(task, &a->recv, blocks);
    if (!all && algorithm == LW_DIRECT)
        return lw_allgather_direct_in_layouts(task, blocks, a);
    const void *mine = lw_packed_copy(task, &a->mine);
    if (all)
        return lw_allgather_by(task, algorithm, blocks, mine, all);
    all = lw_alloc(task, blocks->total);
    lw_phase *gather = lw_allgather_by(task, algorithm, blocks, mine, all);
    return lw_sequence(task, gather, LW_PHASE(task, placing, place_step, .a = a, .packed = all));
}
