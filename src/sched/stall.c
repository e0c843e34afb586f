#include "sched/stall.h"

#include "base/leaks.h"
#include "sched/idle.h"

#include <stdio.h>

enum { TEXT = 96 };

bool lw_has_stalled(lw_stall_clock *clock)
{
    const double now = lw_seconds();
    if (clock->began == 0)
        clock->began = now;
    if (clock->reported || now - clock->began <= (double)lw_limit(LW_STALL))
        return false;
    clock->reported = true;
    return true;
}

static void report(const char *function, const char *awaited)
{
    fprintf(stderr,
            "lwgrp: LWGRP_CHECK: process %d has waited over %zu s in %s for %s, and goes on "
            "waiting. The other side may not have made its call yet. If it has, and is now blocked "
            "outside this library, it needs lwgrp_progress_thread\n",
            lw_process, lw_limit(LW_STALL), function, awaited);
}

/* MPI_UNDEFINED if the member is neither in an index nor a neighbour. */
static int rank_at_address(const lw_view *view, int address)
{
    if (view->index && view->index->stride != 0)
        return lw_index_rank(view->index, view->size, address);
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        for (int level = 0; level < lw_depth(view, side); level++)
            if ((!view->place || level < view->place->known) &&
                lw_neighbour(view, side, level).address == address)
                return lw_rank_at(view->rank, view->size, side, level);
    return MPI_UNDEFINED;
}

void lw_report_stalled_task(const lw_task *task, const lw_transfer *transfer)
{
    const int address = transfer->address;
    const int rank = address < 0 ? MPI_UNDEFINED : rank_at_address(&task->whole, address);
    char member[TEXT] = "any member";
    if (rank != MPI_UNDEFINED)
        snprintf(member, sizeof member, "rank %d (address %d)", rank, address);
    else if (address >= 0)
        snprintf(member, sizeof member, "the member at address %d", address);
    report(task->function, member);
}

void lw_report_stalled_light(const lw_light_request *request)
{
    char member[TEXT] = "any member";
    if (request->partner == MPI_UNDEFINED) {
        lw_report_stalled_mpi(request->function);
        return;
    }
    if (request->partner != MPI_ANY_SOURCE)
        snprintf(member, sizeof member, "rank %d", request->partner);
    report(request->function, member);
}

void lw_report_stalled_mpi(const char *function)
{
    report(function, "an MPI request");
}
