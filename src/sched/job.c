#include "sched/job.h"

#include "data/builtin.h"

#include <stdlib.h>

void lw_job_begin(lw_job *job, void *args, lw_op *op, char *arena, size_t bytes)
{
    lw_op_init(op, &job->view, &job->error, arena, bytes);
    op->phase = NULL;
    if (!lw_job_check_group(job))
        return;
    if (lw_checking)
        op->phase = lw_sequence(op, lw_agree(op, &job->signature, ""), job->begin(op, args));
    else
        op->phase = job->begin(op, args);
}

void lw_job_end(lw_job *job, void *args, const lw_op *op, bool retriable)
{
    const bool settled = !lw_failed(op) || op->settled;
    /* Otherwise the group's next operation would meet this one's messages. */
    if (lw_failed(op) && !(settled && retriable) && job->group)
        job->group->broken = true;
    if (job->settle)
        job->settle(&job->error, &job->view, args, settled);
}

void lw_job_abandon(lw_job *job, void *args)
{
    if (job->settle)
        job->settle(&job->error, &job->view, args, true);
}

MPI_Datatype *lw_job_hold(lw_job *job, int count)
{
    lw_held *held = lw_malloc(&job->error, sizeof *held + (size_t)count * sizeof(MPI_Datatype));
    if (!held)
        return NULL;
    held->next = job->held;
    held->count = count;
    for (int i = 0; i < count; i++)
        held->types[i] = MPI_DATATYPE_NULL;
    job->held = held;
    return held->types;
}

bool lw_job_hold_type(lw_job *job, MPI_Datatype *slot, MPI_Datatype type)
{
    if (!lw_builtin_type(type))
        return lw_mpi(&job->error, MPI_Type_dup(type, slot), "MPI_Type_dup");
    *slot = type;
    return true;
}

void lw_job_release_types(lw_job *job)
{
    while (job->held) {
        lw_held *held = job->held;
        for (int i = 0; i < held->count; i++)
            if (held->types[i] != MPI_DATATYPE_NULL && !lw_builtin_type(held->types[i]))
                MPI_Type_free(&held->types[i]);
        job->held = held->next;
        free(held);
    }
}
