/* The pending operations of all groups, and their progress. */
#ifndef LW_SCHED_ENGINE_H
#define LW_SCHED_ENGINE_H

#include "call/runtime.h"
#include "sched/job.h"

typedef struct lwgrp_task {
    struct lwgrp_task *next; /* in its group's queue */
    atomic_bool finished;    /* from then on the engine leaves it alone */
    lw_job job;
    max_align_t args[];
} lw_task;

extern atomic_int lw_busy_groups;

/* Whether any operation is pending. */
static inline bool lw_engine_busy(void)
{
    return atomic_load_explicit(&lw_busy_groups, memory_order_acquire) > 0;
}

/* Whether the caller may block in MPI: nothing is pending, and no other thread can change that. */
static inline bool lw_alone(void)
{
    return !lw_threaded && !lw_engine_busy();
}

static inline bool lw_task_finished(const lw_task *task)
{
    return atomic_load_explicit(&task->finished, memory_order_acquire);
}

/* Queue a task, and start it if it is first. On false it has been concluded, with an error. */
bool lw_engine_submit(lw_task *task);

/* Advance everything as far as it goes without waiting. Returns whether anything moved. */
bool lw_engine_poll(void);

/* Wait a while, for a caller that loops until some pending operation has finished. */
void lw_engine_turn(void);

/* Wait until a group has nothing pending. */
void lw_engine_drain(const lw_group *group);

/* MPI_Wait for an active request, with pending operations advancing meanwhile. */
int lw_engine_wait(MPI_Request *request, MPI_Status *status);

#endif
