#include "coll/bcast/bcast.h"
#include "entry/collectives.h"
#include "levels/collectives.h"

typedef struct {
    lw_data data;
    int root;
    lw_algorithm algorithm;
} arguments;

/* NULL if the caller needs a packed copy. */
static lw_phase *begin_with_holes(lw_task *task, const arguments *a, size_t bytes)
{
    const lw_algorithm algorithm =
        a->algorithm == LW_AUTO ? lw_choose_bcast(task->view, bytes) : a->algorithm;
    return algorithm == LW_BINOMIAL || algorithm == LW_RADIX4
               ? lw_bcast_at_end_of_tree(task, &a->data, a->root, lw_shape_of(algorithm))
               : NULL;
}

static lw_phase *begin(lw_task *task, void *args)
{
    const arguments *a = args;
    const size_t bytes = lw_bytes(&a->data);
    const bool is_root = task->view->rank == a->root;
    if (bytes == 0 || task->view->size == 1)
        return NULL;
    const bool by_levels = lw_tries_levels(task, a->algorithm, bytes, false);
    lw_phase *phase = a->data.type.dense || by_levels ? NULL : begin_with_holes(task, a, bytes);
    if (phase)
        return phase;
    void *packed = is_root ? lw_packed_copy(task, &a->data) : lw_packed_room(task, &a->data);
    if (!packed)
        return NULL;
    phase = by_levels ? lw_bcast_by_levels(task, packed, bytes, a->root)
                      : lw_bcast_flat(task, packed, bytes, a->root, a->algorithm);
    return is_root ? phase : lw_then_unpack(task, phase, &a->data, packed);
}

int lw_bcast(lw_call *call, void *buf, MPI_Count count, MPI_Datatype type, int root,
             lw_algorithm named)
{
    arguments a = {.data = {.buf = buf, .count = count},
                   .root = root,
                   .algorithm = lw_wanted(LW_BCAST, named)};
    if (!lw_live(call) || !lw_check_root(call, root) ||
        !lw_check_type(call, lw_type_for_count(count, type), &a.data.type) ||
        !lw_check_count(call, "count", count, 1, &a.data.type) ||
        !lw_check_bytes(call, "buf", buf, lw_bytes(&a.data), a.data.type.true_lb))
        return lw_close(call);

    const lw_call_signature signature = {
        .call = "bcast", .algorithm = a.algorithm, .root = root, .bytes = lw_bytes(&a.data)};
    lw_launch(call, &signature, begin, &a, sizeof a);
    return lw_close(call);
}
