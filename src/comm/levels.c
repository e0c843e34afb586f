/* Groups in two levels: local groups, and the group of their leaders. */
#include "comm/comm.h"
#include "comm/naming.h"
#include "request/wait.h"
#include "sched/driver.h"
#include "split/split.h"

/* Make both outputs null, as lw_clear_output() does one. */
static bool clear_outputs(lw_call *call, const char *name1, lwgrp_comm *out1, const char *name2,
                          lwgrp_comm *out2)
{
    lw_clear_output(call, name1, out1);
    return lw_clear_output(call, name2, out2);
}

int lwgrp_comm_split_levels(const lwgrp_comm *comm, const char *place, lwgrp_comm *lev1,
                            lwgrp_comm *lev2)
{
    lw_call call;
    char host[MPI_MAX_PROCESSOR_NAME] = "";
    int length = 0;
    if (!clear_outputs(lw_on_comm(&call, __func__, comm), "lev1", lev1, "lev2", lev2) ||
        (!place && !lw_mpi(&call.task.error, MPI_Get_processor_name(host, &length),
                           "MPI_Get_processor_name")))
        return lw_close(&call);
    lw_split_by_string(&call, place ? place : host, 0, lev1);
    lw_split_by_colour(&call, lev1->ring.group_rank == 0 ? 0 : MPI_UNDEFINED, 0, lev2);
    if (!lw_ok(&call))
        lwgrp_comm_free(lev1);
    return lw_close(&call);
}

/* The operation runs on level 1, so level 2 must be brought to the same point by hand. */
static lw_call *idle(lw_call *leaders)
{
    if (lw_live(leaders)) {
        lw_wait_for_group(leaders->task.group);
        lw_check_not_broken(&leaders->task);
    }
    return leaders;
}

/* The new groups descend from level 2, which alone joins the local groups. */
static void propose_context(lw_call *leaders, lw_context *context)
{
    const lw_group *group = leaders->task.group;
    if (!lw_live(leaders) || !group->family)
        *context = lw_fresh_context(leaders->task.whole.self.address);
    else if (lw_is_made_locally(group))
        lw_agree_on_context(leaders, context);
    else
        *context = lw_next_context(group);
}

int lwgrp_comm_split_bin_2level(const lwgrp_comm *lev1, const lwgrp_comm *lev2, int bins, int bin,
                                lwgrp_comm *new_lev1, lwgrp_comm *new_lev2)
{
    lw_call call;
    lw_call second;
    const bool leads = lw_live(lw_on_comm(&call, __func__, lev1)) && call.task.whole.rank == 0;
    lw_call *leaders = leads ? idle(lw_on_comm(&second, __func__, lev2)) : NULL;
    lw_pending_group pending[2];
    if (!clear_outputs(&call, "new_lev1", new_lev1, "new_lev2", new_lev2) || bins <= 0 ||
        !lw_reserve_channel(&call, &pending[0], new_lev1))
        return lw_close(&call);

    const int reserved = lw_reserve_channel(&call, &pending[1], new_lev2) ? 2 : 1;
    lw_context context = {0};
    lw_two_levels levels = {.self = {pending[0].self, pending[1].self},
                            .context = pending[0].family ? &context : NULL};
    if (reserved == 2 && leaders && levels.context)
        propose_context(leaders, &context);
    const bool ran = reserved == 2 && lw_run_2level(&call, leaders, bins, bin, &levels);
    const bool broken = !ran && call.task.group->broken;
    if (broken && leaders && leaders->task.group)
        leaders->task.group->broken = true;
    if (ran && leaders && leaders->task.group)
        lw_settle_context(leaders->task.group, &context);
    for (int i = 0; i < reserved; i++) {
        pending[i].context = lw_child_context(context, (uint64_t)i);
        lw_finish_group(&call.task.error, &call.task.whole, &pending[i], &levels.place[i], NULL,
                        !broken && levels.place[i].size == 0);
    }
    if (!lw_ok(&call))
        lwgrp_comm_free(new_lev1);
    return lw_close(&call);
}
