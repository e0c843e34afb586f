/* Reduce-scatter of long blocks, for commutative operations: each block goes straight to its
 * member, which folds the blocks of rank - 1, rank - 2, ... while later ones are on their way.
 *
 * Cost: P - 1 messages of one block, many in flight at once.
 */
#include "coll/allgather/directory.h"
#include "coll/reduce_scatter/reduce_scatter.h"

typedef struct {
    lw_phase phase;
    lw_reduce_scatter_args args;
    size_t bytes; /* of the caller's block */
    int window;
    char *arrivals; /* a block for each step in flight */
    char *partial;
} direct;

static lw_next step(lw_op *op, void *state, int turn)
{
    const direct *s = state;
    const lw_view *view = op->view;
    const lw_blocks *blocks = &s->args.blocks;
    const int steps = view->size - 1;
    const int arrived = turn - s->window;
    char *slot = s->arrivals + (size_t)(turn % s->window) * s->bytes;
    if (arrived >= 0)
        lw_combine(op, s->args.fold, s->partial, slot,
                   arrived == 0 ? s->args.in + lw_block_start(blocks, view->rank) : s->partial,
                   s->bytes);
    if (arrived + 1 == steps) {
        lw_copy_bytes(s->args.result, s->partial, s->bytes);
        return LW_DONE;
    }

    /* Empty blocks are sent too, so that a step is always two messages. */
    if (turn < steps) {
        const int to = lw_rank_by(view, turn + 1);
        lw_recv(op, lw_member(op, lw_rank_by(view, -turn - 1)), slot, s->bytes);
        lw_send(op, lw_member(op, to), s->args.in + lw_block_start(blocks, to),
                lw_run_bytes(blocks, to, 1));
    }
    op->lag = 2 * (unsigned)((turn < steps ? turn : steps - 1) - (arrived + 1));
    return LW_MORE;
}

lw_phase *lw_reduce_scatter_direct(lw_op *op, const lw_reduce_scatter_args *args)
{
    const size_t bytes = lw_run_bytes(&args->blocks, op->view->rank, 1);
    size_t window = (size_t)op->view->size - 1;
    if (window > lw_limit(LW_WINDOW))
        window = lw_limit(LW_WINDOW);
    if (bytes > 0 && window > args->blocks.total / bytes)
        window = args->blocks.total / bytes;
    return lw_with_directory(
        op, LW_PHASE(op, direct, step, .args = *args, .bytes = bytes, .window = (int)window,
                     .arrivals = lw_alloc(op, window * bytes),
                     .partial = args->result == args->in ? lw_alloc(op, bytes) : args->result));
}
