/* Scan by recursive doubling.
 *
 * Before round d a member has the fold of the 2^d ranks that end with its own. It sends that 2^d
 * places on, and puts what it receives in front. An exclusive scan keeps a second fold, without the
 * member's own operand.
 *
 * Cost: ceil(log2 P) rounds of the whole vector.
 */
#include "coll/scan/scan.h"
#include "ring/link.h"

typedef struct {
    lw_phase phase;
    lw_reduce_args vector;
    const char *outgoing;
    char *partial; /* in an exclusive scan, the fold with the member's own operand */
    char *arrivals;
} scan;

/* The first vector can arrive where the result will be. */
static char *landing(const scan *s, int scale)
{
    return scale == 0 && s->vector.out != s->vector.in ? s->vector.out : s->arrivals;
}

/* In an exclusive scan, what has arrived goes into both folds. */
static void absorb(lw_task *task, scan *s, int scale)
{
    const lw_reduce_args *vector = &s->vector;
    const char *arrived = landing(s, scale);
    if (lw_within(task->view, lw_opposite(vector->from), scale + 1)) {
        lw_combine(task, vector->fold, s->partial, arrived, s->outgoing, vector->bytes);
        s->outgoing = s->partial;
    }
    if (scale == 0)
        lw_copy_bytes(vector->out, arrived, vector->bytes);
    else
        lw_combine(task, vector->fold, vector->out, arrived, vector->out, vector->bytes);
}

static void receive(lw_task *task, scan *s, int scale)
{
    const lw_reduce_args *vector = &s->vector;
    const lw_peer from = lw_neighbour(task->view, vector->from, scale);
    if (!vector->inclusive) {
        lw_recv(task, from, landing(s, scale), vector->bytes);
        return;
    }
    lw_recv_fold(task, from,
                 &(lw_folding){vector->fold, LW_LEFT, vector->out, s->outgoing, landing(s, scale)},
                 vector->bytes);
    s->outgoing = vector->out;
}

static lw_next step(lw_task *task, void *state, int scale)
{
    scan *s = state;
    const lw_view *view = task->view;
    const lw_reduce_args *vector = &s->vector;
    const lw_side onward = lw_opposite(vector->from);
    const int scales = lw_scales(view->size);
    if (!vector->inclusive && scale > 0 && lw_within(view, vector->from, scale - 1))
        absorb(task, s, scale - 1);
    if (scale == scales)
        return LW_DONE;

    if (view->place)
        lw_link_round(task, scale);
    if (lw_within(view, onward, scale))
        lw_send_to(task, onward, scale, s->outgoing, vector->bytes);
    const bool receives = lw_within(view, vector->from, scale);
    if (receives)
        receive(task, s, scale);
    else if (scale == 0 && vector->inclusive)
        lw_copy_bytes(vector->out, vector->in, vector->bytes);
    return scale + 1 < scales || (receives && !vector->inclusive) ? LW_MORE : LW_DONE;
}

lw_phase *lw_scan_recursive(lw_task *task, const lw_reduce_args *vector)
{
    const lw_view *view = task->view;
    const bool receives = lw_within(view, vector->from, 0);
    const bool relays =
        !vector->inclusive && receives && lw_within(view, lw_opposite(vector->from), 1);
    const bool indirect = lw_within(view, vector->from, vector->out == vector->in ? 0 : 1);
    return LW_PHASE(task, scan, step, .vector = *vector, .outgoing = vector->in,
                    .partial = relays ? lw_alloc(task, vector->bytes) : NULL,
                    .arrivals = indirect ? lw_alloc(task, vector->bytes) : NULL);
}
