/* Allreduce by recursive doubling, in one association for all members.
 *
 * With 2^k <= P < 2^(k+1), the ranks from 2^k up hand their vector to rank - 2^k. The rest run a
 * butterfly, and hand the result back. Where order matters, the guests' vectors go through the
 * butterfly apart, as `high`, and are folded in last. No message wraps, so it runs on a chain.
 *
 *     P = 6:  4 -> 0, 5 -> 1;  pairs (0 1)(2 3);  pairs (0 2)(1 3);  0 -> 4, 1 -> 5
 *
 * Cost: k rounds of the whole vector, and two more unless P is 2^k.
 */
#include "coll/allreduce/allreduce.h"

typedef struct {
    lw_phase phase;
    lw_reduce_args vector;
    int levels, guests;
    const char *low;
    char *arrived;
    char *high, *arrived_high; /* NULL unless the guests are kept apart */
} allreduce;

/* Whether the 2^level ranks round this one have a guest among them. */
static bool hosts(const allreduce *s, int rank, int level)
{
    return s->high && rank >> level << level < s->guests;
}

static lw_side partner_side(int rank, int level)
{
    return rank >> level & 1 ? LW_LEFT : LW_RIGHT;
}

static void fold_low(lw_op *op, allreduce *s, lw_side side)
{
    lw_combine_from(op, s->vector.fold, side, s->vector.out, s->low, s->arrived, s->vector.bytes);
    s->low = s->vector.out;
}

static void exchange(lw_op *op, const allreduce *s, int level)
{
    const int rank = op->view->rank;
    const lw_side side = partner_side(rank, level);
    lw_recv_from(op, side, level, s->arrived, s->vector.bytes);
    lw_send_to(op, side, level, s->low, s->vector.bytes);
    if (hosts(s, rank ^ 1 << level, level))
        lw_recv_from(op, side, level, s->arrived_high, s->vector.bytes);
    if (hosts(s, rank, level))
        lw_send_to(op, side, level, s->high, s->vector.bytes);
}

static void absorb(lw_op *op, allreduce *s, int level)
{
    const int rank = op->view->rank;
    const lw_side side = partner_side(rank, level);
    fold_low(op, s, side);
    if (!hosts(s, rank ^ 1 << level, level))
        return;
    if (hosts(s, rank, level))
        lw_combine_from(op, s->vector.fold, side, s->high, s->high, s->arrived_high,
                        s->vector.bytes);
    else
        memcpy(s->high, s->arrived_high, s->vector.bytes);
}

static lw_next host_step(lw_op *op, void *state, int turn)
{
    allreduce *s = state;
    const lw_reduce_args *vector = &s->vector;
    const bool has_guest = op->view->rank < s->guests;
    const int level = turn - has_guest;
    if (level < 0) {
        lw_recv_from(op, LW_RIGHT, s->levels, s->high ? s->high : s->arrived, vector->bytes);
        return LW_MORE;
    }
    if (level > 0)
        absorb(op, s, level - 1);
    else if (has_guest && !s->high)
        fold_low(op, s, LW_RIGHT);
    if (level < s->levels) {
        exchange(op, s, level);
        return LW_MORE;
    }
    if (s->high)
        lw_combine(op, vector->fold, vector->out, vector->out, s->high, vector->bytes);
    if (has_guest)
        lw_send_to(op, LW_RIGHT, s->levels, vector->out, vector->bytes);
    return LW_DONE;
}

static lw_next guest_step(lw_op *op, void *state, int turn)
{
    const allreduce *s = state;
    if (turn == 0)
        lw_send_to(op, LW_LEFT, s->levels, s->vector.in, s->vector.bytes);
    else
        lw_recv_from(op, LW_LEFT, s->levels, s->vector.out, s->vector.bytes);
    return turn == 0 ? LW_MORE : LW_DONE;
}

lw_phase *lw_allreduce_recursive(lw_op *op, const lw_reduce_args *vector)
{
    const int levels = lw_floor_log2(op->view->size);
    const int guests = op->view->size - (1 << levels);
    if (op->view->rank >> levels > 0)
        return LW_PHASE(op, allreduce, guest_step, .vector = *vector, .levels = levels);
    const bool apart = guests > 0 && !vector->fold->commutes;
    return LW_PHASE(op, allreduce, host_step, .vector = *vector, .levels = levels, .guests = guests,
                    .low = vector->in, .arrived = lw_alloc(op, vector->bytes),
                    .high = apart ? lw_alloc(op, vector->bytes) : NULL,
                    .arrived_high = apart ? lw_alloc(op, vector->bytes) : NULL);
}
