/* Barrier by dissemination: an allgather of nothing.
 *
 * Cost: ceil(log2 P) rounds of one message, or ceil(log4 P) rounds of three.
 */
#include "coll/barrier/barrier.h"
#include "sched/message.h"

typedef struct {
    lw_phase phase;
    lw_radix radix;
} barrier;

static lw_next step(lw_op *op, void *state, int round)
{
    const barrier *s = state;
    lw_piece pieces[LW_MOST_PIECES];
    const int n = lw_pieces(op->view->size, s->radix, round, pieces);
    for (int i = 0; i < n; i++) {
        lw_send_to(op, lw_opposite(pieces[i].side), pieces[i].level, NULL, 0);
        lw_recv_from(op, pieces[i].side, pieces[i].level, NULL, 0);
    }
    return round + 1 < lw_rounds(op->view->size, s->radix) ? LW_MORE : LW_DONE;
}

lw_phase *lw_barrier_dissemination(lw_op *op, lw_radix radix)
{
    return op->view->size > 1 ? LW_PHASE(op, barrier, step, .radix = radix) : NULL;
}
