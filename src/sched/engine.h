/* The pending tasks of all groups, their progress, and the one wait loop. */
#ifndef LW_SCHED_ENGINE_H
#define LW_SCHED_ENGINE_H

#include "sched/task.h"

extern atomic_size_t lw_busy_groups, lw_finished_tasks;

/* While this stays the same, no task finishes. */
static inline size_t lw_finished_so_far(void)
{
    return atomic_load_explicit(&lw_finished_tasks, memory_order_acquire);
}

/* Whether any task is pending. */
static inline bool lw_engine_busy(void)
{
    return atomic_load_explicit(&lw_busy_groups, memory_order_acquire) > 0;
}

static inline bool lw_task_finished(const lw_task *task)
{
    return atomic_load_explicit(&task->finished, memory_order_acquire);
}

/* Queue a task, and start it if it is first. On false it has been concluded, with an error. */
bool lw_engine_submit(lw_task *task);

/* What a caller is waiting for. That is tested first, and fails if the transport does. */
typedef struct {
    lw_task *task; /* a blocking call's, with its transfer; or else */
    lw_transfer *transfer;
    const lw_group *group; /* one with pending tasks; or neither */
    bool must_return;      /* the caller waits for something that the engine does not know */
    unsigned turns, idle_polls;
} lw_wait;

/* One turn of the wait loop, for a caller that repeats it until its condition holds. A turn costs
 * O(1), besides the work that it gets done. */
void lw_engine_turn(lw_wait *wait);

/* Turn until a blocking task's transfer is done, or until a pending task has finished. */
void lw_engine_wait(lw_task *task, lw_transfer *transfer);
void lw_engine_wait_for_task(const lw_task *task);

/* Advance a pending task as far as it goes without waiting, and a share of the others. */
void lw_engine_test(const lw_task *task);

/* Advance all pending tasks as far as they go without waiting. */
void lw_engine_test_all(void);

/* Wait until a group, which may be NULL, has nothing pending. All tasks get at least one turn. */
void lw_engine_drain(const lw_group *group);

/* MPI_Wait, with pending tasks advancing meanwhile. */
int lw_engine_wait_mpi(MPI_Request *request, MPI_Status *status);

#endif
