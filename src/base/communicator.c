#include "base/communicator.h"

bool lw_communicator_of(lw_error *error, MPI_Comm comm, int count, const int addresses[], int tag,
                        MPI_Comm *out)
{
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group members = MPI_GROUP_NULL;
    if (!lw_mpi_on_comm(error, MPI_Comm_group(comm, &all), "MPI_Comm_group"))
        return false;
    bool made = lw_mpi(error, MPI_Group_incl(all, count, addresses, &members), "MPI_Group_incl");
    if (made) {
        made = lw_mpi_on_comm(error, MPI_Comm_create_group(comm, members, tag, out),
                              "MPI_Comm_create_group");
        MPI_Group_free(&members);
    }
    MPI_Group_free(&all);
    return made;
}

/* Receiving a longer message could wait for its sender, so that stays. */
enum { LONGEST = 9 << 10 };

void lw_drop_if_short(MPI_Message *message, size_t bytes)
{
    char bin[LONGEST];
    if (bytes <= LONGEST)
        MPI_Mrecv(bin, (int)bytes, MPI_PACKED, message, MPI_STATUS_IGNORE);
}

/* MPICH 5 stops the job if a communicator is freed while it holds a message. Returns whether none
 * is left. */
static bool drop_short_messages(MPI_Comm comm)
{
    /* A probe can miss a message that has come, while it makes MPI notice it. */
    enum { MISSES = 4 };
    char bin[LONGEST];
    for (int misses = 0; misses < MISSES;) {
        int found = 0;
        int bytes = MPI_UNDEFINED;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &found, &status);
        misses = found ? 0 : misses + 1;
        if (!found)
            continue;
        MPI_Get_count(&status, MPI_PACKED, &bytes);
        if (bytes == MPI_UNDEFINED || bytes > LONGEST ||
            MPI_Recv(bin, bytes, MPI_PACKED, status.MPI_SOURCE, status.MPI_TAG, comm,
                     MPI_STATUS_IGNORE) != MPI_SUCCESS)
            return false;
    }
    return true;
}

void lw_free_communicator(MPI_Comm *comm)
{
    if (*comm != MPI_COMM_NULL && drop_short_messages(*comm))
        MPI_Comm_free(comm);
}
