/* A plug-in that uses the communicator that it is given. */
#include <mpi.h>

int count_members(MPI_Comm comm);

int count_members(MPI_Comm comm)
{
    int members = 1;
    MPI_Comm copy;
    MPI_Comm_dup(comm, &copy);
    MPI_Allreduce(MPI_IN_PLACE, &members, 1, MPI_INT, MPI_SUM, copy);
    MPI_Comm_free(&copy);
    return members;
}
