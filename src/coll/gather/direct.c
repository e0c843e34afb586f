/* Gather or scatter with each block going straight between its member and the root.
 *
 * Cost: P - 1 messages at the root, many in flight at once; no copies.
 */
#include "coll/allgather/directory.h"
#include "coll/gather/gather.h"

enum { IN_FLIGHT = LW_MOST_REQUESTS - 1 };

typedef struct {
    lw_phase phase;
    const lw_gather_args *a;
} direct;

static void post(lw_op *op, bool receive, int rank, const lw_data *block)
{
    (receive ? lw_recv_data : lw_send_data)(op, lw_member(op, rank), block);
}

static lw_next member_step(lw_op *op, void *state, int turn)
{
    const direct *s = state;
    (void)turn;
    post(op, !s->a->gathers, s->a->root, &s->a->own);
    return LW_DONE;
}

static lw_next root_step(lw_op *op, void *state, int turn)
{
    const direct *s = state;
    const lw_gather_args *a = s->a;
    const int others = op->view->size - 1;
    if (turn < others) {
        const int rank = lw_rank_by(op->view, turn + 1);
        const lw_data block = lw_block_of(op->error, &a->all, rank);
        post(op, a->gathers, rank, &block);
        op->lag = IN_FLIGHT;
    } else if (turn == others && !a->in_place) {
        const lw_data block = lw_block_of(op->error, &a->all, a->root);
        lw_copy(op, a->gathers ? &block : &a->own, a->gathers ? &a->own : &block);
    }
    return turn <= others ? LW_MORE : LW_DONE;
}

lw_phase *lw_gather_or_scatter_direct(lw_op *op, const lw_gather_args *a)
{
    lw_step *step = op->view->rank == a->root ? root_step : member_step;
    return lw_with_directory(op, LW_PHASE(op, direct, step, .a = a));
}
