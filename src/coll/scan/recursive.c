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
    char *partial; /* the fold with the member's own operand */
    char *arrivals;
} scan;

/* The first vector can arrive where the result will be. */
static char *landing(const scan *s, int level)
{
    return level == 0 && s->vector.out != s->vector.in ? s->vector.out : s->arrivals;
}

static void absorb(lw_op *op, scan *s, int level)
{
    const lw_reduce_args *vector = &s->vector;
    const char *arrived = landing(s, level);
    if (vector->inclusive || lw_within(op->view, lw_opposite(vector->from), level + 1)) {
        lw_combine(op, vector->fold, s->partial, arrived, s->outgoing, vector->bytes);
        s->outgoing = s->partial;
    }
    if (vector->inclusive)
        return;
    if (level == 0)
        lw_copy_bytes(vector->out, arrived, vector->bytes);
    else
        lw_combine(op, vector->fold, vector->out, arrived, vector->out, vector->bytes);
}

static lw_next step(lw_op *op, void *state, int level)
{
    scan *s = state;
    const lw_view *view = op->view;
    const lw_reduce_args *vector = &s->vector;
    const lw_side onward = lw_opposite(vector->from);
    if (level > 0 && lw_within(view, vector->from, level - 1))
        absorb(op, s, level - 1);
    if (level == lw_levels(view->size))
        return LW_DONE;

    lw_link_round(op, level);
    if (lw_within(view, vector->from, level))
        lw_recv_from(op, vector->from, level, landing(s, level), vector->bytes);
    if (lw_within(view, onward, level))
        lw_send_to(op, onward, level, s->outgoing, vector->bytes);
    if (level == 0 && vector->inclusive && !lw_within(view, vector->from, 0))
        lw_copy_bytes(vector->out, vector->in, vector->bytes);
    return LW_MORE;
}

lw_phase *lw_scan_recursive(lw_op *op, const lw_reduce_args *vector)
{
    const lw_view *view = op->view;
    const bool receives = lw_within(view, vector->from, 0);
    const bool relays = receives && lw_within(view, lw_opposite(vector->from), 1);
    const bool indirect = lw_within(view, vector->from, vector->out == vector->in ? 0 : 1);
    return LW_PHASE(op, scan, step, .vector = *vector, .outgoing = vector->in,
                    .partial =
                        vector->inclusive ? vector->out : lw_alloc(op, relays ? vector->bytes : 0),
                    .arrivals = lw_alloc(op, indirect ? vector->bytes : 0));
}
