/* Reduce-scatter round a ring, for commutative operations.
 *
 * Block r sets out from rank r + 1 and travels right, taking up each member's operand, until it
 * comes to rank r. The next block's receive is posted before this one is folded.
 *
 * Cost: P - 1 rounds of one block.
 */
#include "coll/reduce_scatter/reduce_scatter.h"

typedef struct {
    lw_phase phase;
    lw_reduce_scatter_args args;
    char *room[2];
} ring;

static lw_next step(lw_task *task, void *state, int turn)
{
    const ring *s = state;
    const lw_blocks *blocks = &s->args.blocks;
    const int block = lw_wrap((int64_t)task->view->rank - 1 - turn, blocks->count);
    const size_t bytes = lw_run_bytes(blocks, block, 1);
    const bool home = block == task->view->rank;
    if (!home)
        lw_recv_from(task, LW_LEFT, 0, s->room[turn % 2], lw_run_bytes(blocks, block - 1, 1));

    const char *partial = s->args.in + lw_block_start(blocks, block);
    if (turn > 0) {
        char *arrived = s->room[(turn - 1) % 2];
        lw_combine(task, s->args.fold, arrived, partial, arrived, bytes);
        partial = arrived;
    }
    if (home)
        lw_copy_bytes(s->args.result, partial, bytes);
    else
        lw_send_to(task, LW_RIGHT, 0, partial, bytes);
    return home ? LW_DONE : LW_MORE;
}

lw_phase *lw_reduce_scatter_ring(lw_task *task, const lw_reduce_scatter_args *args)
{
    size_t most = 0;
    for (int block = 0; block < args->blocks.count; block++) {
        const size_t bytes = lw_run_bytes(&args->blocks, block, 1);
        most = bytes > most ? bytes : most;
    }
    return LW_PHASE(task, ring, step, .args = *args,
                    .room = {lw_alloc(task, most), lw_alloc(task, most)});
}
