/* LWGRP_CHECK's comparison of the members' arguments. */
#ifndef LW_CHECK_AGREE_H
#define LW_CHECK_AGREE_H

#include "base/settings.h"
#include "data/kernels.h"
#include "sched/op.h"

/* A user's operations cannot be told apart across processes, except in whether they commute. */
enum { LW_USER_COMMUTING = LW_OPERATORS, LW_USER_ORDERED };

/* What all members of a call must share. What does not apply is zero. */
typedef struct {
    const char *call;
    lw_algorithm algorithm;
    int root;
    int operation; /* an lw_operator, or one of the two above */
    int bins;
    uint64_t bytes;
    uint64_t digest; /* of an array of sizes */
} lw_call_signature;

/* Fail on every member, with the same message, unless all have the same signature and none has a
 * complaint. The complaint, which may be "", is read when the phase starts. */
lw_phase *lw_agree(lw_op *op, const lw_call_signature *signature, const char *complaint);

#endif
