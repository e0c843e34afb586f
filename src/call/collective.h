/* A collective or split as a request. */
#ifndef LW_CALL_COLLECTIVE_H
#define LW_CALL_COLLECTIVE_H

#include "request/request.h"
#include "sched/task.h"

/* Run a task to its end where it stands. Returns whether it has succeeded. */
bool lw_run_task(lw_task *task);

/* Submit a copy of a task, with `size` bytes of its arguments. The request is null if it has failed
 * at once, with the error in the original. Under LWGRP_CHECK this ends the use of the group's id.
 */
lwgrp_request lw_submit_task(lw_task *task, size_t size);

#endif
