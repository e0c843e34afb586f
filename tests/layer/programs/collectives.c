/* Calls five kinds of collective on a dup: 1, 2, 4, 8 and 16 times. So the number that lwgrp has
 * served tells which they were. */
#include <stdlib.h>

#include "suite.h"

int main(void)
{
    start_job(MPI_THREAD_SINGLE);
    MPI_Comm comm = dup_of(MPI_COMM_WORLD);
    static int in[1024], zeros[MAX_RANKS];
    static const int out[1024] = {1};
    MPI_Datatype types[MAX_RANKS];
    for (int i = 0; i < size; i++)
        types[i] = MPI_INT;

    MPI_Allreduce(out, in, 2, MPI_INT, MPI_SUM, comm);
    for (int i = 0; i < 2; i++)
        MPI_Allreduce(out, in, LENGTH(in), MPI_INT, MPI_SUM, comm);
    for (int i = 0; i < 4; i++)
        MPI_Bcast(in, 2, MPI_INT, 0, comm);
    for (int i = 0; i < 8; i++)
        MPI_Barrier(comm);
    for (int i = 0; i < 16; i++)
        MPI_Alltoallw(out, zeros, zeros, types, in, zeros, zeros, types, comm);
    expect_eq(in[0], size);

    MPI_Comm_free(&comm);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
