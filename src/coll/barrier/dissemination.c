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

static lw_next step(lw_task *task, void *state, int round)
{
    const barrier *s = state;
    lw_piece pieces[LW_MOST_PIECES];
    const int n = lw_pieces(task->view->size, s->radix, round, pieces);
    for (int i = 0; i < n; i++) {
        lw_send_to(task, lw_opposite(pieces[i].side), pieces[i].scale, NULL, 0);
        lw_recv_from(task, pieces[i].side, pieces[i].scale, NULL, 0);
    }
    return round + 1 < lw_rounds(task->view->size, s->radix) ? LW_MORE : LW_DONE;
}

lw_phase *lw_barrier_dissemination(lw_task *task, lw_radix radix)
{
    return task->view->size > 1 ? LW_PHASE(task, barrier, step, .radix = radix) : NULL;
}
