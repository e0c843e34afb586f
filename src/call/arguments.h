/* Checks of a call's arguments. Each names the argument as the public headers do. */
#ifndef LW_CALL_ARGUMENTS_H
#define LW_CALL_ARGUMENTS_H

#include "call/call.h"
#include "data/builtin.h"
#include "data/describe.h"
#include "sched/fold.h"

static inline bool lw_given(lw_call *call, const char *name, const void *pointer)
{
    return pointer || LW_REFUSE(call, MPI_ERR_ARG, "%s is NULL", name);
}

static inline bool lw_check_root(lw_call *call, int root)
{
    const int size = call->task.whole.size;
    return (root >= 0 && root < size) ||
           LW_REFUSE(call, MPI_ERR_ROOT, "root is %d, but the group's ranks are 0 to %d", root,
                     size - 1);
}

/* Sets the view's channel to LWGRP_MSG_TAG_0. */
bool lw_use_public_tag(lw_call *call);

/* Checks that comm, which is not null, is an intracommunicator, and makes it the view. */
bool lw_check_comm(lw_call *call, MPI_Comm comm);

/* No elements need no datatype, so MPI_BYTE then stands in for MPI_DATATYPE_NULL. */
static inline MPI_Datatype lw_type_for_count(MPI_Count count, MPI_Datatype type)
{
    return count == 0 && type == MPI_DATATYPE_NULL ? MPI_BYTE : type;
}

bool lw_check_other_type(lw_call *call, MPI_Datatype handle, lw_type *type);

/* Describes a type whose data is only moved. A non-blocking call keeps it alive. */
static inline bool lw_check_type(lw_call *call, MPI_Datatype handle, lw_type *type)
{
    const lw_type *builtin = lw_builtin_type(handle);
    if (!builtin)
        return lw_check_other_type(call, handle, type);
    *type = *builtin;
    return true;
}

/* The same, where the handle is often that of a type which the call has described already. */
static inline bool lw_check_second_type(lw_call *call, MPI_Datatype handle, lw_type *type,
                                        MPI_Datatype first_handle, const lw_type *first)
{
    if (handle != first_handle)
        return lw_check_type(call, handle, type);
    *type = *first;
    return true;
}

bool lw_check_other_fold(lw_call *call, MPI_Datatype type, MPI_Op op, lw_fold *fold,
                         lw_call_signature *signature);

static inline void lw_use_builtin_operator(lw_fold *fold, lw_operator which,
                                           lw_call_signature *signature)
{
    fold->kernel = lw_kernels[fold->type.scalar][which];
    fold->commutes = true;
    fold->streams = fold->kernel && fold->type.fits_pieces;
    signature->operation = (int)which;
}

/* Describes an operation and the type that it is applied to, and names it in the signature. */
static inline bool lw_check_fold(lw_call *call, MPI_Datatype type, MPI_Op op, lw_fold *fold,
                                 lw_call_signature *signature)
{
    const lw_type *builtin = lw_builtin_type(type);
    const lw_operator which = lw_builtin_operator(op);
    if (!builtin || !(builtin->operators & 1 << which))
        return lw_check_other_fold(call, type, op, fold, signature);
    fold->type = *builtin;
    fold->op = op;
    lw_use_builtin_operator(fold, which, signature);
    return true;
}

/* Whether `blocks` times `count` elements have a size that fits. */
static inline bool lw_count_fits(MPI_Count count, int blocks, const lw_type *type)
{
    MPI_Count elements = 0;
    ptrdiff_t bytes = 0;
    return count >= 0 && !__builtin_mul_overflow(count, blocks, &elements) &&
           !__builtin_mul_overflow(elements, type->size, &bytes) &&
           !__builtin_mul_overflow(elements, type->extent, &bytes);
}

/* `entry` is the place in an array, or -1. Returns false. */
bool lw_refuse_count(lw_call *call, const char *name, int entry, MPI_Count count);

static inline bool lw_check_count(lw_call *call, const char *name, MPI_Count count, int blocks,
                                  const lw_type *type)
{
    return lw_count_fits(count, blocks, type) || lw_refuse_count(call, name, -1, count);
}

/* Checks a buffer that is read or written, in a place where MPI_IN_PLACE has no meaning. */
static inline bool lw_check_bytes(lw_call *call, const char *name, const void *buf, size_t bytes,
                                  MPI_Aint true_lb)
{
    if (buf == MPI_IN_PLACE)
        return LW_REFUSE(call, MPI_ERR_BUFFER,
                         "%s is MPI_IN_PLACE, which rank %d may not pass there", name,
                         call->task.whole.rank);
    /* NULL may be MPI_BOTTOM, but then the type holds addresses, and those are past page 0. */
    if (!buf && bytes > 0 && true_lb < 4096)
        return LW_REFUSE(call, MPI_ERR_BUFFER, "%s is NULL, but must hold %zu bytes", name, bytes);
    return true;
}

/* Checks a list of ranks of the view. */
bool lw_check_ranks(lw_call *call, const char *count_name, int count, const char *name,
                    const int ranks[]);

/* Checks a list of distinct ranks of the view, and makes the index of their addresses, which the
 * parent's index gives. An empty list has none. */
bool lw_check_list(lw_call *call, const char *count_name, int count, const char *name,
                   const int ranks[], const lw_index *parent, lw_index *index);

bool lw_check_bins(lw_call *call, int bins, int most);

/* Record that a member's bin was invalid, if it was. It takes part first, as if it had opted out.
 */
void lw_report_bad_bin(lw_error *error, int bins, int bin);

#endif
