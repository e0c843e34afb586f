#include "solver.h"

int tidy_solve(MPI_Comm comm)
{
    MPI_Comm own;
    const int result = MPI_Comm_dup(comm, &own); /* @tidy */
    return result == MPI_SUCCESS ? MPI_Comm_free(&own) : result;
}

int leaky_solve(MPI_Comm comm)
{
    MPI_Comm own;
    return MPI_Comm_dup(comm, &own); /* @leak */
}
