/* Any collective of two members on dense data: at most a message each way, a copy and a fold.
 *
 * A short call between two members takes a few hundred nanoseconds, in which the general
 * algorithms' arithmetic would show. The messages are those that the automatic choice would send,
 * so each member decides for itself, by its own datatype.
 */
#ifndef LW_COLL_PATTERN_PAIR_H
#define LW_COLL_PATTERN_PAIR_H

#include "call/call.h"

typedef struct {
    void *at;
    size_t bytes; /* 0 for none */
} lw_byte_range;

typedef struct {
    lw_byte_range send, recv; /* may be the same */
    lw_byte_range own;        /* is copied to `home` */
    void *home;
    lw_kernel *kernel;   /* if not NULL, folds what arrives, in rank order, with */
    const void *operand; /* this, which may be `recv` */
    bool signal;         /* empty messages go too */
} lw_pair;

static inline bool lw_is_pair(const lw_call *call, const lw_call_signature *signature, bool dense)
{
    return call->job.view.size == 2 && signature->algorithm == LW_AUTO && dense && !lw_checking;
}

/* The same for a reduction, which the other member must not be cutting into slabs. */
static inline bool lw_is_folding_pair(const lw_call *call, const lw_call_signature *signature,
                                      const lw_fold *fold)
{
    return lw_is_pair(call, signature, fold->type.dense) && fold->kernel &&
           signature->bytes <= lw_limit(LW_SLAB);
}

lw_phase *lw_pair_phase(lw_op *op, const lw_pair *pair);

/* Launch it, and close the call. */
int lw_run_pair(lw_call *call, lw_pair *pair);

#endif
