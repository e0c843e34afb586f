/* The report waits for the end of the process. Until then the program may still free groups: in
 * the attribute callbacks that MPI_Finalize runs, or in C++ destructors after it.
 */
#include "base/leaks.h"

#include <stdio.h>

atomic_long lw_alive[LW_RESOURCES];

static int process;
static bool report_is_due; /* false in a job that stops before MPI_Finalize */

__attribute__((destructor)) static void report(void)
{
    static const char *const what[LW_RESOURCES][2] = {
        [LW_GROUPS] = {"group", "lwgrp_comm_free"},
        [LW_LOG_LISTS] = {"log list", "lwgrp_logring_free or lwgrp_logchain_free"},
        [LW_REQUESTS] = {"request", "lwgrp_wait or lwgrp_test"},
    };
    for (lw_resource resource = 0; report_is_due && resource < LW_RESOURCES; resource++) {
        const long left = atomic_load(&lw_alive[resource]);
        if (left > 0)
            fprintf(stderr,
                    "lwgrp: LWGRP_CHECK: process %d has %ld %s%s left at its end; each needs %s\n",
                    process, left, what[resource][0], left == 1 ? "" : "s", what[resource][1]);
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
    MPI_Comm_rank(lw_world_running() ? MPI_COMM_WORLD : comm, &process);
    if (!lw_world_running()) {
        report_is_due = true;
        return;
    }
    /* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF. */
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note_finalize, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
}
