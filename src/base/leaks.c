/* The report waits for the end of the process. Until then the program may still free groups: in
 * the attribute callbacks that MPI_Finalize runs, or in C++ destructors after it.
 */
#include "base/leaks.h"

#include <stdio.h>

atomic_long lw_alive[LW_RESOURCES];

int lw_process;
static bool report_is_due; /* false in a job that stops before MPI_Finalize */

static void list_leaked_groups(void)
{
    static lw_site_list list;
    lw_list_sites(LW_ALIVE, &list);
    for (int i = 0; i < list.length; i++)
        fprintf(stderr, "lwgrp: LWGRP_CHECK: process %d:   %ld %s\n", lw_process,
                list.lines[i].count, list.lines[i].text);
}

__attribute__((destructor)) static void report(void)
{
    static const char *const what[LW_RESOURCES][2] = {
        [LW_GROUPS] = {"group", "lwgrp_comm_free"},
        [LW_LOG_LISTS] = {"log list", "lwgrp_logring_free or lwgrp_logchain_free"},
        [LW_REQUESTS] = {"request", "lwgrp_wait or lwgrp_test"},
        [LW_PARCEL_ARRAYS] = {"parcel array", "lwgrp_parcels_free"},
        [LW_MATCHED_MESSAGES] = {"matched message", "lwgrp_mrecv or lwgrp_imrecv"},
    };
    for (lw_resource resource = 0; report_is_due && resource < LW_RESOURCES; resource++) {
        const long left = atomic_load(&lw_alive[resource]);
        if (left > 0)
            fprintf(stderr,
                    "lwgrp: LWGRP_CHECK: process %d has %ld %s%s left at its end; each needs %s\n",
                    lw_process, left, what[resource][0], left == 1 ? "" : "s", what[resource][1]);
        if (left > 0 && resource == LW_GROUPS)
            list_leaked_groups();
    }
}

static int note_finalize(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm;
    (void)key;
    (void)value;
    (void)extra;
    report_is_due = true;
    return MPI_SUCCESS;
}

void lw_watch_for_leaks(MPI_Comm comm)
{
    if (lw_world_running()) {
        MPI_Comm_rank(MPI_COMM_WORLD, &lw_process);
        lw_at_finalize(MPI_COMM_SELF, note_finalize);
        return;
    }
    if (comm != MPI_COMM_NULL)
        MPI_Comm_rank(comm, &lw_process);
    report_is_due = true;
}
