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
