#include "transport/mpi_rules.h"

#include "data/narrow.h"

#include <stdlib.h>

enum { MEAN_GAP = 256 << 10 };

atomic_size_t lw_bytes_until_synchronous = MEAN_GAP;

/* The gaps vary, so that no pattern of calls can keep one receiver from ever getting such a send.
 */
void lw_draw_next_synchronous(void)
{
    static atomic_uint state;
    const unsigned draw = atomic_fetch_add(&state, 0x9e3779b9U) >> 8;
    lw_bytes_until_synchronous = MEAN_GAP / 2 + draw % MEAN_GAP;
}

bool lw_must_probe(MPI_Comm comm)
{
    const lw_handler_kind kind = lw_handler_of(comm);
    if (kind != LW_RETURNS)
        return kind == LW_USERS_OWN;
    return !lw_world_running() || lw_handler_of(MPI_COMM_WORLD) != LW_RETURNS ||
           lw_handler_of(MPI_COMM_SELF) != LW_RETURNS;
}

size_t lw_length_of(const MPI_Status *status)
{
    MPI_Count bytes = 0;
    MPI_Get_elements_x(status, MPI_PACKED, &bytes);
    return (size_t)bytes;
}

static void drop_message(MPI_Comm comm, const MPI_Status *status)
{
    const size_t bytes = lw_length_of(status);
    lw_error error = {0};
    void *bin = lw_malloc(&error, bytes);
    lw_narrow n = lw_narrow_count(&error, (MPI_Count)bytes, MPI_PACKED);
    if (error.code == LWGRP_SUCCESS)
        MPI_Recv(bin, n.count, n.type, status->MPI_SOURCE, status->MPI_TAG, comm,
                 MPI_STATUS_IGNORE);
    lw_narrow_release(&n);
    free(bin);
}

lw_probed lw_probe(MPI_Comm comm, int address, int tag, size_t room, bool blocks)
{
    MPI_Status status;
    int found = 1;
    const int result = blocks ? MPI_Probe(address, tag, comm, &status)
                              : MPI_Iprobe(address, tag, comm, &found, &status);
    if (result != MPI_SUCCESS || !found)
        return (lw_probed){result, result == MPI_SUCCESS ? LW_NOT_YET : LW_CANNOT_RECEIVE, address,
                           0};
    const size_t length = lw_length_of(&status);
    if (length > room)
        drop_message(comm, &status);
    return (lw_probed){result, length > room ? LW_CANNOT_RECEIVE : LW_FITS, status.MPI_SOURCE,
                       length};
}
