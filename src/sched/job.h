/* A checked call, ready to run: what the blocking driver and the engine have in common. */
#ifndef LW_SCHED_JOB_H
#define LW_SCHED_JOB_H

#include "check/agree.h"
#include "group/group.h"

/* Make the call's phase from its arguments, which stay in place until the operation ends. */
typedef lw_phase *lw_begin(lw_op *op, void *args);

/* Runs once, after the operation, whether that succeeded, failed or never began. `settled` says
 * that no message of it can be on its way. An error that it records leaves the group usable. */
typedef void lw_settle(lw_error *error, const lw_view *view, void *args, bool settled);

/* Datatypes that are kept for a non-blocking call, since the program may free its own. */
typedef struct lw_held {
    struct lw_held *next;
    int count;
    MPI_Datatype types[];
} lw_held;

typedef struct {
    const char *function;
    lw_view view;
    lw_group *group; /* NULL on a descriptor */
    lw_call_signature signature;
    lw_begin *begin;
    lw_settle *settle; /* may be NULL */
    lw_held *held;
    lw_error error;
} lw_job;

static inline bool lw_job_check_group(lw_job *job)
{
    return !job->group || !job->group->broken ||
           LW_FAIL(&job->error, MPI_ERR_OTHER,
                   "an earlier operation on this group failed part-way; it can only be freed");
}

/* Set op to run the job. */
void lw_job_begin(lw_job *job, void *args, lw_op *op, char *arena, size_t bytes);

/* Conclude it. `retriable`: the program hears of a failure before it can start anything else. */
void lw_job_end(lw_job *job, void *args, const lw_op *op, bool retriable);

/* Conclude a job that failed before it could begin. */
void lw_job_abandon(lw_job *job, void *args);

/* Room for count datatypes, all MPI_DATATYPE_NULL, and the way to fill one. */
MPI_Datatype *lw_job_hold(lw_job *job, int count);
bool lw_job_hold_type(lw_job *job, MPI_Datatype *slot, MPI_Datatype type);

void lw_job_release_types(lw_job *job);

#endif
