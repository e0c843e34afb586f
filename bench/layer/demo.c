/* The plain MPI program that scripts/demo runs with and without lwgrp-run. It has no lwgrp in it.
 *
 * First it does what a library does that wants a communicator for each call. Then it does what one
 * does that keeps a communicator for each object, until MPI has no more to give.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 20000, ENOUGH = 1000000 };

/* Returns the seconds that it took. */
static double split_sum_and_free(int rank, int size)
{
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Comm comm;
        int sum = 0;
        MPI_Comm_split(MPI_COMM_WORLD, 0, (rank + round) % size, &comm);
        MPI_Allreduce(&round, &sum, 1, MPI_INT, MPI_SUM, comm);
        MPI_Comm_free(&comm);
        if (sum != round * size)
            MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    return MPI_Wtime() - start;
}

static int hold_as_many_as_possible(void)
{
    static MPI_Comm held[ENOUGH];
    int count = 0;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    while (count < ENOUGH && MPI_Comm_dup(MPI_COMM_WORLD, &held[count]) == MPI_SUCCESS)
        count++;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    for (int i = 0; i < count; i++)
        MPI_Comm_free(&held[i]);
    return count;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const double seconds = split_sum_and_free(rank, size);
    const int held = hold_as_many_as_possible();
    if (rank == 0) {
        printf("  %d times split, allreduce and free: %.3f s\n", ROUNDS, seconds);
        printf("  communicators held at once: %d, %s\n", held,
               held == ENOUGH ? "and it asked for no more" : "and then MPI refused");
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
