#include "coll/barrier/barrier.h"
#include "coll/allgather/allgather.h"
#include "entry/collectives.h"
#include "levels/collectives.h"

static lw_phase *begin(lw_task *task, void *args)
{
    const lw_algorithm *algorithm = args;
    if (!task->view->wraps)
        return lw_allgather_chain(task, NULL, 0);
    if (lw_tries_levels(task, *algorithm, 0, false))
        return lw_barrier_by_levels(task);
    return lw_barrier_dissemination(task, *algorithm == LW_DISSEMINATION ? LW_RADIX_2 : LW_RADIX_4);
}

int lw_barrier(lw_call *call, lw_algorithm named)
{
    lw_algorithm algorithm = lw_wanted(LW_BARRIER, named);
    const lw_call_signature signature = {.call = "barrier", .algorithm = algorithm};
    if (lw_live(call))
        lw_launch(call, &signature, begin, &algorithm, sizeof algorithm);
    return lw_close(call);
}
