/* The pending tasks of all groups and the light requests, their progress, and the one wait loop. */
#ifndef LW_SCHED_ENGINE_H
#define LW_SCHED_ENGINE_H

#include "base/settings.h"
#include "sched/light.h"
#include "sched/stall.h"
#include "sched/task.h"

/* The first counts the groups that have pending tasks, and the pending light requests. */
extern atomic_size_t lw_busy_count, lw_finished_count;

/* While this stays the same, no request finishes. */
static inline size_t lw_finished_so_far(void)
{
    return atomic_load_explicit(&lw_finished_count, memory_order_acquire);
}

/* Whether any request is pending. */
static inline bool lw_engine_busy(void)
{
    return atomic_load_explicit(&lw_busy_count, memory_order_acquire) > 0;
}

/* Whether a wait may block inside MPI. That would shut out the requests that another thread starts
 * meanwhile, and LWGRP_CHECK could not see a stall. */
static inline bool lw_engine_may_block(void)
{
    return !lw_threaded && !lw_checking;
}

static inline bool lw_task_finished(const lw_task *task)
{
    return atomic_load_explicit(&task->finished, memory_order_acquire);
}

static inline bool lw_light_finished(const lw_light_request *request)
{
    return atomic_load_explicit(&request->finished, memory_order_acquire);
}

static inline bool lw_request_finished(lwgrp_request request)
{
    return lw_is_light(request) ? lw_light_finished(lw_light_of(request))
                                : lw_task_finished(request);
}

/* Queue a task, and start it if it is first. On false it has been concluded, with an error. */
bool lw_engine_submit(lw_task *task);

/* Start a light request, and return the program's handle to it. */
lwgrp_request lw_engine_submit_light(lw_light_request *request);

/* Run a light request to its end, for a blocking call. Its kind need not raise or release. */
void lw_engine_run_light(lw_light_request *request);

/* What a caller is waiting for. That is tested first, and fails if the transport does. */
typedef struct {
    lw_transfer *transfer; /* a blocking call's, with its task or its light request; or else */
    lw_task *task;
    lw_light_request *light; /* one that has been submitted; or else */
    const lw_group *group;   /* one with pending tasks; or none of them */
    bool must_return;        /* the caller waits for something that the engine does not know */
    const char *function;    /* a call that waits for an MPI request of its own, or NULL */
    unsigned turns, idle_polls;
    lw_stall_clock clock;
} lw_wait;

static inline lw_wait lw_wait_for(lwgrp_request request)
{
    lw_light_request *light = lw_light_of(request);
    return (lw_wait){.light = light, .group = light ? NULL : request->group};
}

/* One turn of the wait loop, for a caller that repeats it until its condition holds. A turn costs
 * O(1), besides the work that it gets done. */
void lw_engine_turn(lw_wait *wait);

/* Turn until a blocking task's transfer is done, or until a pending request has finished. */
void lw_engine_wait(lw_task *task, lw_transfer *transfer);
void lw_engine_wait_for_request(lwgrp_request request);

/* Make a request fail, and give it a moment to finish. Returns whether it has. */
bool lw_engine_abandon(lwgrp_request request);

/* Advance a pending request as far as it goes without waiting, and a share of the others. */
void lw_engine_test(lwgrp_request request);

/* Advance pending requests as far as they go without waiting: all of them, or at least the next
 * `count` in turn. */
void lw_engine_test_many(size_t count);

/* Give a share of the pending requests, and the messages that nobody awaits yet, one turn. It never
 * blocks or yields. Returns whether anything moved. */
bool lw_engine_poll(void);

/* For the progress thread: whether a thread has been in the wait loop since this was forgotten. */
bool lw_engine_attended(void);
void lw_engine_forget_attendance(void);

/* Sleep until a request is pending, or until `stop` is set and lw_engine_wake() is called. */
void lw_engine_sleep(const atomic_bool *stop);
void lw_engine_wake(void);

/* Wait until a group, which may be NULL, has nothing pending. All tasks get at least one turn. */
void lw_engine_drain(const lw_group *group);

/* MPI_Wait, with pending requests advancing meanwhile. A stall is reported in function's name. */
int lw_engine_wait_mpi(const char *function, MPI_Request *request, MPI_Status *status);

#endif
