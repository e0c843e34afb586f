/* Allreduce by recursive doubling, in one association for all members.
 *
 * With 2^k <= P < 2^(k+1), the *extra* ranks from 2^k up hand their vector to rank - 2^k. The rest
 * run a butterfly, and hand the result back. Where order matters, the extra vectors go through the
 * butterfly apart, as `high`, and are folded in last. No message wraps, so it runs on a chain.
 *
 *     P = 6:  4 -> 0, 5 -> 1;  pairs (0 1)(2 3);  pairs (0 2)(1 3);  0 -> 4, 1 -> 5
 *
 * Cost: k rounds of the whole vector, and two more unless P is 2^k.
 */
#include "coll/allreduce/allreduce.h"

typedef struct {
    lw_phase phase;
    const lw_reduce_args *vector;
    int scales, extras;
    const char *low;
    char *arrived;
    char *high, *arrived_high; /* NULL unless the extra vectors are kept apart */
} allreduce;

/* Whether the 2^scale ranks round this one have a `high` among them. */
static bool has_high(const allreduce *s, int rank, int scale)
{
    return s->high && rank >> scale << scale < s->extras;
}

static inline void recv_low(lw_task *task, allreduce *s, lw_side side, int scale)
{
    const lw_reduce_args *vector = s->vector;
    char *landing = s->low != vector->out ? vector->out : s->arrived;
    lw_recv_fold(task, lw_neighbour(task->view, side, scale),
                 &(lw_folding){vector->fold, side, vector->out, s->low, landing}, vector->bytes);
    s->low = vector->out;
}

static void exchange(lw_task *task, allreduce *s, int scale)
{
    const int rank = task->view->rank;
    const size_t bytes = s->vector->bytes;
    const lw_side side = rank >> scale & 1 ? LW_LEFT : LW_RIGHT;
    const lw_peer partner = lw_neighbour(task->view, side, scale);
    lw_send(task, partner, s->low, bytes);
    if (has_high(s, rank, scale))
        lw_send(task, partner, s->high, bytes);
    recv_low(task, s, side, scale);
    if (!has_high(s, rank ^ 1 << scale, scale))
        return;
    if (has_high(s, rank, scale))
        lw_recv_fold(task, partner,
                     &(lw_folding){s->vector->fold, side, s->high, s->high, s->arrived_high},
                     bytes);
    else
        lw_recv(task, partner, s->high, bytes);
}

static lw_next butterfly_step(lw_task *task, void *state, int turn)
{
    allreduce *s = state;
    const lw_reduce_args *vector = s->vector;
    const bool has_extra = task->view->rank < s->extras;
    const int scale = turn - has_extra;
    if (scale < 0) {
        if (s->high)
            lw_recv_from(task, LW_RIGHT, s->scales, s->high, vector->bytes);
        else
            recv_low(task, s, LW_RIGHT, s->scales);
        return LW_MORE;
    }
    if (scale < s->scales) {
        exchange(task, s, scale);
        return scale + 1 < s->scales || s->extras > 0 ? LW_MORE : LW_DONE;
    }
    if (s->high)
        lw_combine(task, vector->fold, vector->out, vector->out, s->high, vector->bytes);
    if (has_extra)
        lw_send_to(task, LW_RIGHT, s->scales, vector->out, vector->bytes);
    return LW_DONE;
}

static lw_next extra_step(lw_task *task, void *state, int turn)
{
    const allreduce *s = state;
    if (turn == 0)
        lw_send_to(task, LW_LEFT, s->scales, s->vector->in, s->vector->bytes);
    else
        lw_recv_from(task, LW_LEFT, s->scales, s->vector->out, s->vector->bytes);
    return turn == 0 ? LW_MORE : LW_DONE;
}

lw_phase *lw_allreduce_recursive(lw_task *task, const lw_reduce_args *vector)
{
    const int scales = lw_floor_log2(task->view->size);
    const int extras = task->view->size - (1 << scales);
    if (task->view->rank >> scales > 0)
        return LW_PHASE(task, allreduce, extra_step, .vector = vector, .scales = scales);
    const bool apart = extras > 0 && !vector->fold->commutes;
    const int folds = scales + (task->view->rank < extras);
    const bool indirect = folds > (vector->in != vector->out);
    return LW_PHASE(task, allreduce, butterfly_step, .vector = vector, .scales = scales,
                    .extras = extras, .low = vector->in,
                    .arrived = indirect ? lw_alloc(task, vector->bytes) : NULL,
                    .high = apart ? lw_alloc(task, vector->bytes) : NULL,
                    .arrived_high = apart ? lw_alloc(task, vector->bytes) : NULL);
}
