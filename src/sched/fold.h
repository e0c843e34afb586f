/* Applying a reduction operation to packed data. */
#ifndef LW_SCHED_FOLD_H
#define LW_SCHED_FOLD_H

#include "sched/packing.h"

typedef struct {
    lw_kernel *kernel; /* NULL where MPI_Reduce_local does the work */
    lw_type type;
    MPI_Op op;
    bool commutes;
    bool streams; /* the kernel may be applied to each piece of a message as it comes */
    /* For MPI_Reduce_local: two buffers, each of `chunk` elements in the type's own layout. */
    MPI_Count chunk;
    void *room[2];
} lw_fold;

void lw_fold_make_room(lw_task *task, lw_fold *fold, MPI_Count count);

/* Get ready for vectors of up to `count` elements. A user's function is never handed more. */
static inline void lw_fold_prepare(lw_task *task, lw_fold *fold, MPI_Count count)
{
    if (!fold->kernel)
        lw_fold_make_room(task, fold, count);
}

void lw_fold_through_mpi(lw_task *task, const lw_fold *fold, char *out, const char *left,
                         const char *right, size_t bytes);

/* out = left op right. out may be either operand; they are never swapped, so that two members
 * that fold the same values get the same bits. */
static inline void lw_combine(lw_task *task, const lw_fold *fold, void *out, const void *left,
                              const void *right, size_t bytes)
{
    if (fold->kernel)
        fold->kernel(out, left, right, bytes);
    else
        lw_fold_through_mpi(task, fold, out, left, right, bytes);
}

/* out = mine op theirs, or theirs op mine if that came from the left. */
static inline void lw_combine_from(lw_task *task, const lw_fold *fold, lw_side side, void *out,
                                   const void *mine, const void *theirs, size_t bytes)
{
    lw_combine(task, fold, out, side == LW_LEFT ? theirs : mine, side == LW_LEFT ? mine : theirs,
               bytes);
}

#endif
