/* Reduce-scatter for commutative operations, in which each block goes straight to its member. That
 * member folds the blocks of rank - 1, rank - 2, ... while later ones are on their way.
 *
 * Cost: P - 1 messages of one block, many in flight at once.
 */
#include "coll/allgather/directory.h"
#include "coll/reduce_scatter/reduce_scatter.h"

typedef struct {
    lw_phase phase;
    lw_reduce_scatter_args args;
    lw_byte_range own;
    int window;
    int distance;   /* of the members that were posted last */
    char *arrivals; /* a block for each step in flight */
    char *partial;
} direct;

static void exchange(lw_task *task, const direct *s)
{
    const int to = lw_rank_by(task->view, s->distance);
    const lw_byte_range block = lw_one_block(&s->args.blocks, to);
    lw_folding folding = {s->args.fold, LW_LEFT, s->partial,
                          s->distance == 1 ? s->args.in + s->own.start : s->partial, s->partial};
    /* The first block can arrive where the result will be, unless the caller's own is there. */
    if (folding.operand == s->partial)
        folding.landing = s->arrivals + (size_t)(s->distance % s->window) * s->own.bytes;
    /* Empty blocks are sent too, so that a step is always two messages. */
    lw_send(task, lw_member(task, to), s->args.in + block.start, block.bytes);
    lw_recv_fold(task, lw_member(task, lw_rank_by(task->view, -s->distance)), &folding,
                 s->own.bytes);
}

static lw_next step(lw_task *task, void *state, int turn)
{
    direct *s = state;
    (void)turn;
    while (s->distance < task->view->size - 1) {
        if (lw_window_is_full(task, 2 * (unsigned)(s->window - 1)))
            return LW_MORE;
        s->distance++;
        exchange(task, s);
    }
    if (s->partial != s->args.result && lw_window_is_full(task, 0))
        return LW_MORE;
    lw_copy_bytes(s->args.result, s->partial, s->own.bytes);
    return LW_DONE;
}

lw_phase *lw_reduce_scatter_direct(lw_task *task, const lw_reduce_scatter_args *args)
{
    const lw_byte_range own = lw_one_block(&args->blocks, task->view->rank);
    size_t window = (size_t)task->view->size - 1;
    if (window > lw_limit(LW_WINDOW))
        window = lw_limit(LW_WINDOW);
    if (window * own.bytes > args->blocks.total)
        window = args->blocks.total / own.bytes;
    char *partial = args->result == args->in ? lw_alloc(task, own.bytes) : args->result;
    const size_t indirect = (size_t)task->view->size - 1 - (partial != args->in + own.start);
    return lw_with_kept_directory(
        task, LW_PHASE(task, direct, step, .args = *args, .own = own, .window = (int)window,
                       .arrivals = lw_alloc(task, indirect > 0 ? window * own.bytes : 0),
                       .partial = partial));
}
