/* A duplicate knows its members' addresses from its parent, but not the channels that they chose.
 * Until it is indexed again, a collective that sends straight to all members must first gather
 * them. Most duplicates never run one, so only a duplicate that has run several collectives pays
 * for the index. All members count alike, since they make the same calls.
 */
#include "collective/blocking.h"

#include "base/figures.h"
#include "collective/neighbours.h"
#include "comm/real.h"

int run_collective(communicator *comm, const collective_kind *kind, const collective *call)
{
    collective_run run = {.comm = comm, .group = &comm->group};
    if (report_is_on)
        count_own_collective();
    if (kind->flow == TO_NEIGHBOURS) {
        const int result = find_neighbourhood(comm, &run.group);
        return result == MPI_SUCCESS ? kind->launch(call, &run) : result;
    }
    int result = need_group(comm);
    if (result != MPI_SUCCESS)
        return result;
    result = kind->launch(call, &run);
    if (comm->collectives_before_index > 0 && result == MPI_SUCCESS &&
        --comm->collectives_before_index == 0)
        result = lwgrp_comm_index(&comm->group);
    return result;
}
