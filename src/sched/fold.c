#include "sched/fold.h"

enum { CHUNK_BYTES = 32 << 10, MOST_MARGIN = 256, ALIGNMENT = alignof(max_align_t) };

/* The buffer argument for scratch memory that holds `count` elements in a type's own layout. */
static void *lay_out(lw_task *task, const lw_type *type, MPI_Count count)
{
    if (type->dense)
        return lw_alloc(task, (size_t)count * type->size);
    /* A user's function may assign whole structs, with the padding round their values. */
    const MPI_Aint stride = type->extent < 0 ? -type->extent : type->extent;
    const MPI_Aint margin = stride < MOST_MARGIN ? stride : MOST_MARGIN;
    const MPI_Aint reach = (MPI_Aint)(count - 1) * type->extent;
    const MPI_Aint low = (type->true_lb + (reach < 0 ? reach : 0) - margin) & -(MPI_Aint)ALIGNMENT;
    const MPI_Aint high = type->true_lb + type->true_extent + (reach > 0 ? reach : 0) + margin;
    return lw_displace(lw_alloc(task, (size_t)(high - low)), -low);
}

void lw_fold_make_room(lw_task *task, lw_fold *fold, MPI_Count count)
{
    const lw_type *type = &fold->type;
    const size_t stride = (size_t)(type->extent < 0 ? -type->extent : type->extent);
    const MPI_Count fitting =
        (MPI_Count)(CHUNK_BYTES / (stride > type->size ? stride : type->size)) + 1;
    fold->chunk = count < fitting ? count : fitting;
    fold->room[0] = type->dense ? NULL : lay_out(task, type, fold->chunk);
    fold->room[1] = lay_out(task, type, fold->chunk);
}

static void fold_chunk(lw_task *task, const lw_fold *fold, char *out, const char *left,
                       const char *right, MPI_Count count)
{
    const bool dense = fold->type.dense;
    const lw_data in = {dense ? (void *)left : fold->room[0], count, fold->type};
    const lw_data inout = {dense && out != left ? out : fold->room[1], count, fold->type};
    lw_unpack(task, &in, left);
    lw_unpack(task, &inout, right);
    if (!lw_failed(task))
        lw_mpi(&task->error,
               MPI_Reduce_local(in.buf, inout.buf, (int)count, fold->type.handle, fold->op),
               "MPI_Reduce_local");
    lw_pack(task, out, &inout);
}

void lw_fold_through_mpi(lw_task *task, const lw_fold *fold, char *out, const char *left,
                         const char *right, size_t bytes)
{
    const size_t most = (size_t)fold->chunk * fold->type.size;
    for (size_t at = 0; at < bytes; at += most) {
        const size_t length = bytes - at < most ? bytes - at : most;
        fold_chunk(task, fold, out + at, left + at, right + at,
                   (MPI_Count)(length / fold->type.size));
    }
}
