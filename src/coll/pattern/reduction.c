#include "coll/pattern/reduction.h"

typedef struct {
    lw_phase phase;
    const lw_reduction *r;
    MPI_Count slab;
    MPI_Count done;
    lw_scratch mark;
    lw_reduce_args vector[2];
} slabs;

static lw_phase *run(lw_task *task, lw_reduce_algorithm *algorithm, const lw_reduce_args *vector)
{
    if (lw_failed(task))
        return NULL;
    if (task->view->size > 1)
        return algorithm(task, vector);
    if (vector->out)
        lw_copy_bytes(vector->out, vector->in, vector->bytes);
    return NULL;
}

lw_phase *lw_reduce_with(lw_task *task, lw_reduce_algorithm *algorithm,
                         const lw_reduce_args *vector)
{
    return vector->bytes > 0 ? run(task, algorithm, lw_keep(task, vector, sizeof *vector)) : NULL;
}

static lw_phase *run_vectors(lw_task *task, const lw_reduction *r, const lw_reduce_args vector[])
{
    lw_phase *first = run(task, r->algorithm, &vector[0]);
    if (r->vectors == 1 || r->takes_both)
        return first;
    return lw_side_by_side(task, first, run(task, r->algorithm, &vector[1]));
}

/* Whether one vector's result is written over the other's input. */
static bool crossed(const lw_reduction *r, int i)
{
    return r->vectors == 2 && r->receives[1 - i] && r->vector[i].in == r->vector[1 - i].out;
}

static lw_reduce_args stage(lw_task *task, const lw_reduction *r, int i, MPI_Count first,
                            MPI_Count count)
{
    const lw_type *type = &r->fold.type;
    const lw_data in = lw_elements(r->vector[i].in, type, first, count);
    lw_reduce_args vector = r->vector[i];
    vector.bytes = lw_bytes(&in);
    char *packed = in.buf;
    if (!type->dense || crossed(r, i)) {
        packed = lw_alloc(task, vector.bytes);
        lw_pack(task, packed, &in);
    }
    vector.in = packed;
    if (r->receives[i])
        vector.out = type->dense ? lw_elements(vector.out, type, first, count).buf : packed;
    return vector;
}

static lw_next step(lw_task *task, void *state, int turn)
{
    slabs *s = state;
    const lw_reduction *r = s->r;
    if (turn == 0) {
        s->mark = task->scratch;
    } else {
        for (int i = 0; i < r->vectors; i++) {
            const lw_data out = lw_elements(r->vector[i].out, &r->fold.type, s->done, s->slab);
            if (r->receives[i])
                lw_unpack(task, &out, s->vector[i].out);
        }
        lw_rewind(task, s->mark);
        s->done += s->slab;
    }
    if (s->done == r->count)
        return LW_DONE;

    if (s->slab > r->count - s->done)
        s->slab = r->count - s->done;
    for (int i = 0; i < r->vectors; i++)
        s->vector[i] = stage(task, r, i, s->done, s->slab);
    return lw_run(s, run_vectors(task, r, s->vector), LW_MORE);
}

lw_phase *lw_begin_reduction(lw_task *task, void *args)
{
    lw_reduction *r = args;
    const size_t size = r->fold.type.size;
    const size_t bytes = (size_t)r->count * size;
    if (bytes == 0)
        return NULL;
    lw_fold_prepare(task, &r->fold, r->count);
    for (int i = 0; i < r->vectors; i++) {
        r->vector[i].fold = &r->fold;
        r->vector[i].bytes = bytes;
    }

    const int passes = lw_slabs(bytes);
    if (passes == 1 && r->vectors == 1 && r->fold.type.dense)
        return run(task, r->algorithm, &r->vector[0]);
    if (passes == 1 && r->fold.type.dense && !crossed(r, 0) && !crossed(r, 1))
        return run_vectors(task, r, r->vector);
    return LW_PHASE(task, slabs, step, .r = r, .slab = (r->count - 1) / passes + 1);
}
