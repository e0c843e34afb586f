/* Allreduce or scan of short vectors: gather them all, and fold locally.
 *
 * Members that fold the same vectors do so in the same way, so their bits agree.
 *
 * Cost: ceil(log4 P) rounds; P - 1 vectors sent, and up to that many folded.
 */
#include "coll/allgather/allgather.h"
#include "coll/pattern/reduction.h"

/* Beyond this, a call to MPI_Reduce_local for each member costs more than the rounds saved. */
enum { MOST_SLOW_FOLDS = 64 };

typedef struct {
    lw_phase phase;
    lw_reduce_args vector;
    int count;
    char *all;
} gathered;

/* Fold one half into the other, which takes few calls, each on long vectors. */
static const char *fold_by_halves(lw_op *op, const lw_reduce_args *vector, char *first,
                                  size_t count)
{
    while (count > 1) {
        const size_t half = count / 2;
        char *tail = first + (count - half) * vector->bytes;
        lw_combine(op, vector->fold, tail, first, tail, half * vector->bytes);
        first += half * vector->bytes;
        count -= half;
    }
    return first;
}

static const char *fold_in_order(lw_op *op, const lw_reduce_args *vector, char *first, size_t count)
{
    const bool rising = vector->from == LW_LEFT;
    char *result = first + (rising ? count - 1 : 0) * vector->bytes;
    for (size_t i = 1; i < count; i++)
        lw_combine(op, vector->fold, result, first + (rising ? count - 1 - i : i) * vector->bytes,
                   result, vector->bytes);
    return result;
}

static lw_next step(lw_op *op, void *state, int turn)
{
    gathered *s = state;
    const lw_reduce_args *vector = &s->vector;
    const int size = op->view->size;
    if (turn == 0) {
        const lw_blocks blocks = lw_equal_blocks(size, vector->bytes);
        return lw_run(s, lw_allgather_brucks(op, &blocks, vector->in, s->all, LW_RADIX_4), LW_MORE);
    }
    if (s->count > 0) {
        char *first =
            s->all + (size_t)(vector->from == LW_LEFT ? 0 : size - s->count) * vector->bytes;
        memcpy(vector->out,
               (vector->fold->commutes ? fold_by_halves : fold_in_order)(op, vector, first,
                                                                         (size_t)s->count),
               vector->bytes);
    }
    return LW_DONE;
}

lw_phase *lw_gathered(lw_op *op, const lw_reduce_args *vector, int count)
{
    return LW_PHASE(op, gathered, step, .vector = *vector, .count = count,
                    .all = lw_alloc(op, (size_t)op->view->size * vector->bytes));
}

bool lw_prefers_gathered(const lw_view *view, const lw_fold *fold, size_t bytes)
{
    return view->size > 2 && bytes <= lw_limit(LW_GATHERED_MOST) / (size_t)view->size &&
           (fold->kernel || view->size <= MOST_SLOW_FOLDS);
}
