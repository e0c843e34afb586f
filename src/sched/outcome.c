#include "sched/outcome.h"

#include <stdio.h>

void lw_refuse_length(lw_task *task, size_t length, size_t room, int address)
{
    const bool too_long = length > room;
    lw_record(&task->error, too_long ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
              "a message of %zu bytes came from address %d, where %s%zu were expected; %sthe "
              "members' counts or datatypes differ, and LWGRP_CHECK=1 says how",
              length, address, too_long ? "only " : "", room,
              too_long ? "" : "its sender's call has failed, or ");
}

/* MPI does not say how long a message was that it has cut. */
void lw_refuse_result(lw_task *task, int result, bool receives, size_t room, int address)
{
    char what[96] = "a send";
    if (receives)
        snprintf(what, sizeof what, "a receive of %zu bytes from address %d", room, address);
    lw_record_mpi(&task->error, result, what, true);
}
