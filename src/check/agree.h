/* Comparing the members' arguments and settings, for LWGRP_CHECK and for lwgrp_comm_create. */
#ifndef LW_CHECK_AGREE_H
#define LW_CHECK_AGREE_H

#include "base/settings.h"
#include "sched/task.h"

/* Fail on every member, with the same message, unless all have the same signature and none has a
 * complaint. The complaint, which may be "", is read when the phase starts. */
lw_phase *lw_agree(lw_task *task, const lw_call_signature *signature, const char *complaint);

#endif
