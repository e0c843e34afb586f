/* Between a caller's buffers and the algorithms, which work on one packed vector.
 *
 * Packing takes a copy of the vector, and the butterfly up to three more. So there a long vector
 * goes in several slabs, each made of a part of every block.
 */
#include "coll/allgather/directory.h"
#include "coll/pattern/reduction.h"
#include "coll/reduce_scatter/reduce_scatter.h"

typedef struct {
    lw_phase phase;
    const lw_reduce_scatter_call *call;
    int slabs;
    char *result; /* where the next slab's goes */
    lw_scratch mark;
} slabbed;

lw_phase *lw_reduce_scatter_best(lw_task *task, const lw_reduce_scatter_args *args)
{
    if (!args->fold->commutes)
        return lw_reduce_scatter_butterfly(task, args);
    if (lw_prefers_direct(task->view, &args->blocks))
        return lw_reduce_scatter_direct(task, args);
    /* Radix 4 may hold three copies of a block at once, and on long vectors gains nothing. */
    return lw_reduce_scatter_halving(
        task, args, args->blocks.total <= lw_limit(LW_SLAB) ? LW_RADIX_4 : LW_RADIX_2);
}

static lw_phase *run(lw_task *task, const lw_reduce_scatter_args *args,
                     const lw_reduce_scatter_call *call)
{
    const lw_algorithm algorithm = call->algorithm;
    if (lw_failed(task))
        return NULL;
    if (task->view->size == 1) {
        lw_copy_bytes(args->result, args->in, args->blocks.total);
        return NULL;
    }
    if (algorithm == LW_AUTO)
        return call->automatic(task, args);
    if (algorithm == LW_BUTTERFLY || !args->fold->commutes)
        return lw_reduce_scatter_butterfly(task, args);
    if (algorithm == LW_DIRECT)
        return lw_reduce_scatter_direct(task, args);
    if (algorithm == LW_RING)
        return lw_reduce_scatter_ring(task, args);
    return lw_reduce_scatter_halving(task, args, algorithm == LW_HALVING ? LW_RADIX_2 : LW_RADIX_4);
}

/* Pack a slab of the caller's vector, and note where its blocks start. */
static void pack_slab(lw_task *task, const slabbed *s, int slab, char *packed, size_t *starts)
{
    const lw_layout *send = &s->call->send;
    MPI_Count first = 0;
    starts[0] = 0;
    for (int rank = 0; rank < task->view->size; rank++) {
        const MPI_Count count = lw_block_count(send, rank);
        const MPI_Count from = count * slab / s->slabs;
        const lw_data part =
            lw_elements(send->buf, &send->type, first + from, count * (slab + 1) / s->slabs - from);
        lw_pack(task, packed + starts[rank], &part);
        starts[rank + 1] = starts[rank] + lw_bytes(&part);
        first += count;
    }
}

static lw_next step(lw_task *task, void *state, int slab)
{
    slabbed *s = state;
    const int size = task->view->size;
    if (slab == 0)
        s->mark = task->scratch;
    lw_rewind(task, s->mark);

    size_t most = 0;
    for (int rank = 0; rank < size; rank++)
        most += (size_t)((lw_block_count(&s->call->send, rank) + s->slabs - 1) / s->slabs) *
                s->call->send.type.size;
    char *packed = lw_alloc(task, most);
    size_t *starts = lw_alloc(task, ((size_t)size + 1) * sizeof *starts);
    if (!starts)
        return LW_DONE;
    pack_slab(task, s, slab, packed, starts);
    const lw_reduce_scatter_args args = {{.count = size, .total = starts[size], .starts = starts},
                                         packed,
                                         s->result,
                                         packed,
                                         &s->call->fold};
    s->result = lw_displace(s->result, (MPI_Aint)lw_run_bytes(&args.blocks, task->view->rank, 1));
    return lw_run(s, run(task, &args, s->call), slab + 1 < s->slabs ? LW_MORE : LW_DONE);
}

lw_phase *lw_reduce_scatter_buffers(lw_task *task, lw_reduce_scatter_call *call)
{
    const lw_type *type = &call->fold.type;
    const lw_data *recv = &call->recv;
    lw_reduce_scatter_args args = {.blocks = lw_blocks_of(task, &call->send), .fold = &call->fold};
    if (args.blocks.total == 0)
        return NULL;
    const lw_data all = {call->send.buf, (MPI_Count)(args.blocks.total / type->size), *type};
    lw_fold_prepare(task, &call->fold, all.count);

    /* Members must agree on this. Under a user's operation, their types' layouts may differ. */
    const int slabs = call->fold.kernel && type->dense && call->algorithm != LW_BUTTERFLY &&
                              !lw_limit(LW_REPRODUCIBLE)
                          ? 1
                          : lw_slabs(args.blocks.total);
    if (slabs > 1) {
        /* In place, the result must wait until the last slab has been read. */
        char *result =
            recv->buf == all.buf ? lw_alloc(task, lw_bytes(recv)) : lw_packed_room(task, recv);
        return lw_then_unpack(
            task, LW_PHASE(task, slabbed, step, .call = call, .slabs = slabs, .result = result),
            recv, result);
    }

    char *packed = lw_packed_copy(task, &all);
    args.in = packed;
    args.whole = type->dense ? NULL : packed;
    args.result =
        type->dense ? recv->buf
                    : lw_displace(packed, (MPI_Aint)lw_block_start(&args.blocks, task->view->rank));
    return lw_then_unpack(task, run(task, &args, call), recv, args.result);
}
