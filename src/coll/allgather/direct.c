/* Allgather of long blocks: each member sends its own straight to every other.
 *
 * Cost: P - 1 messages of one block, many in flight at once.
 */
#include "coll/allgather/allgather.h"
#include "coll/allgather/directory.h"

typedef struct {
    lw_phase phase;
    lw_blocks blocks;
    const void *mine;
    char *all;
} direct;

static lw_next step(lw_op *op, void *state, int turn)
{
    const direct *s = state;
    const lw_view *view = op->view;
    const size_t bytes = lw_run_bytes(&s->blocks, view->rank, 1);
    if (turn == view->size)
        return LW_DONE;
    /* This round has no lag, so it also waits for all that is still in flight. */
    if (turn == view->size - 1) {
        lw_copy_bytes(s->all + lw_block_start(&s->blocks, view->rank), s->mine, bytes);
        return LW_MORE;
    }
    const int from = lw_rank_by(view, -turn - 1);
    const int to = lw_rank_by(view, turn + 1);
    const size_t arriving = lw_run_bytes(&s->blocks, from, 1);
    if (arriving > 0)
        lw_recv(op, lw_member(op, from), s->all + lw_block_start(&s->blocks, from), arriving);
    if (bytes > 0)
        lw_send(op, lw_member(op, to), s->mine, bytes);
    op->lag = 2 * ((unsigned)lw_limit(LW_WINDOW) - 1);
    return LW_MORE;
}

lw_phase *lw_allgather_direct(lw_op *op, const lw_blocks *blocks, const void *mine, void *all)
{
    return lw_with_directory(
        op, LW_PHASE(op, direct, step, .blocks = *blocks, .mine = mine, .all = all));
}
