/* Scan by an up-sweep and a down-sweep.
 *
 * Going up, the last rank of each aligned run of 2, 4, 8, ... ranks takes the fold of the run's
 * first half. Going down, a rank that has its whole prefix hands it to the rank half a run on.
 *
 *     P = 7:  up 0->1 2->3 4->5, 1->3;  down 3->5, 1->2 3->4 5->6
 *
 * Cost: under 2 log2 P rounds, and under 2P messages in all.
 */
#include "coll/scan/scan.h"

typedef struct {
    lw_phase phase;
    lw_reduce_args vector;
    const char *value;
    char *arrived;
    bool expecting;
} scan;

static lw_next step(lw_task *task, void *state, int turn)
{
    scan *s = state;
    const lw_view *view = task->view;
    const lw_reduce_args *vector = &s->vector;
    if (s->expecting) {
        lw_combine(task, vector->fold, vector->out, s->arrived, s->value, vector->bytes);
        s->value = vector->out;
    }
    const int scales = lw_floor_log2(view->size);
    if (turn == 2 * scales) {
        lw_copy_bytes(vector->out, s->value, vector->bytes);
        return LW_DONE;
    }

    const bool up = turn < scales;
    const int scale = up ? turn : 2 * scales - 1 - turn;
    /* The longest aligned run that ends with this rank has 2^height ranks. */
    const int height = __builtin_ctz((unsigned)view->rank + 1);
    s->expecting = (up ? height > scale : height == scale) && lw_within(view, LW_LEFT, scale);
    if (s->expecting)
        lw_recv_from(task, LW_LEFT, scale, s->arrived, vector->bytes);
    if ((up ? height == scale : height > scale) && lw_within(view, LW_RIGHT, scale))
        lw_send_to(task, LW_RIGHT, scale, s->value, vector->bytes);
    return LW_MORE;
}

lw_phase *lw_scan_tree(lw_task *task, const lw_reduce_args *vector)
{
    return LW_PHASE(task, scan, step, .vector = *vector, .value = vector->in,
                    .arrived = lw_alloc(task, vector->bytes));
}
