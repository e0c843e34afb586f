/* The last of three ranks disagrees with the others in one collective after the other. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static MPI_Comm comm;
static int in[12], out[12];

/* Every member hears of it, and the communicator still works. */
static void expect_error(int code)
{
    int class = MPI_SUCCESS;
    int members = 1;
    MPI_Error_class(code, &class);
    MPI_Allreduce(MPI_IN_PLACE, &members, 1, MPI_INT, MPI_SUM, comm);
    if (class != MPI_ERR_OTHER || members != 3)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    static const int ones[] = {1, 1, 1}, places[] = {0, 4, 8};
    int rank = 0;
    MPI_Comm made;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_name(comm, "ocean");
    if (argc == 1)
        MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    const int odd = rank == 2;
    const int counts[] = {1, 1 + odd, 1};
    if (odd)
        expect_error(MPI_Comm_dup(comm, &made)); /* @dup */
    else
        expect_error(MPI_Barrier(comm));                /* @barrier */
    expect_error(MPI_Bcast(in, 1, MPI_INT, odd, comm)); /* @bcast */
    expect_error(MPI_Scan(in, out, 1, MPI_INT, odd ? MPI_MAX : MPI_SUM, comm));
    expect_error(MPI_Gather(in, 1 + odd, MPI_INT, out, 1, MPI_INT, 0, comm));
    expect_error(MPI_Allgatherv(in, 1, MPI_INT, out, counts, places, MPI_INT, comm));
    expect_error(MPI_Alltoallv(in, counts, places, MPI_INT, out, ones, places, MPI_INT, comm));
    /* Room to spare is no reason to stop a job. */
    if (MPI_Gatherv(in, 1, MPI_INT, out, (const int[]){1, 2, 3}, places, MPI_INT, 0, comm))
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    MPI_Finalize();
    puts("ran to its end");
    return EXIT_SUCCESS;
}
