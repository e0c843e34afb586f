/* Allreduce or scan of short vectors: gather them all, and fold locally.
 *
 * Members that fold the same vectors do so in the same way, so their bits agree.
 *
 * Cost: ceil(log4 P) rounds; P - 1 vectors sent, and up to that many folded.
 */
#include "coll/allgather/allgather.h"
#include "coll/allreduce/allreduce.h"

typedef struct {
    lw_phase phase;
    lw_reduce_args vector;
    int count;
    char *all;
} gathered;

/* Fold one half into the other, which takes few calls, each on long vectors. */
static const char *fold_by_halves(lw_task *task, const lw_reduce_args *vector, char *first,
                                  size_t count)
{
    while (count > 1) {
        const size_t half = count / 2;
        char *tail = first + (count - half) * vector->bytes;
        lw_combine(task, vector->fold, tail, first, tail, half * vector->bytes);
        first += half * vector->bytes;
        count -= half;
    }
    return first;
}

static const char *fold_in_order(lw_task *task, const lw_reduce_args *vector, char *first,
                                 size_t count)
{
    const bool rising = vector->from == LW_LEFT;
    char *result = first + (rising ? count - 1 : 0) * vector->bytes;
    for (size_t i = 1; i < count; i++)
        lw_combine(task, vector->fold, result, first + (rising ? count - 1 - i : i) * vector->bytes,
                   result, vector->bytes);
    return result;
}

static lw_next step(lw_task *task, void *state, int turn)
{
    gathered *s = state;
    const lw_reduce_args *vector = &s->vector;
    const int size = task->view->size;
    if (turn == 0) {
        const lw_blocks blocks = lw_equal_blocks(size, vector->bytes);
        return lw_run(s, lw_allgather_brucks(task, &blocks, vector->in, s->all, LW_RADIX_4),
                      LW_MORE);
    }
    if (s->count > 0) {
        char *first =
            s->all + (size_t)(vector->from == LW_LEFT ? 0 : size - s->count) * vector->bytes;
        memcpy(vector->out,
               (vector->fold->commutes ? fold_by_halves : fold_in_order)(task, vector, first,
                                                                         (size_t)s->count),
               vector->bytes);
    }
    return LW_DONE;
}

lw_phase *lw_gathered(lw_task *task, const lw_reduce_args *vector, int count)
{
    return LW_PHASE(task, gathered, step, .vector = *vector, .count = count,
                    .all = lw_alloc(task, (size_t)task->view->size * vector->bytes));
}
