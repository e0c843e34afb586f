/* C's part of the Fortran program: it takes a communicator from Fortran, and hands one back. */
#include <mpi.h>

MPI_Fint reverse_in_c(MPI_Fint handle);

MPI_Fint reverse_in_c(MPI_Fint handle)
{
    MPI_Comm comm = MPI_Comm_f2c(handle), reversed = MPI_COMM_NULL;
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_split(comm, 0, -rank, &reversed);
    return MPI_Comm_c2f(reversed);
}
