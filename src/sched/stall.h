/* LWGRP_CHECK's report of a wait that has gone on for too long. */
#ifndef LW_SCHED_STALL_H
#define LW_SCHED_STALL_H

#include "sched/light.h"
#include "sched/task.h"

/* All zeros is its state at the start of a wait. */
typedef struct {
    double began;
    bool reported;
} lw_stall_clock;

/* Look at the clock. Returns true, once, when the wait has passed the limit. */
bool lw_has_stalled(lw_stall_clock *clock);

/* Print what is being waited for: a task's transfer, a light request, or an MPI request. */
void lw_report_stalled_task(const lw_task *task, const lw_transfer *transfer);
void lw_report_stalled_light(const lw_light_request *request);
void lw_report_stalled_mpi(const char *function);

#endif
