/* A program that knows nothing of lwgrp. It prints what examples/hello.c does. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Comm half;
    int rank, one = 1, place = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    MPI_Scan(&one, &place, 1, MPI_INT, MPI_SUM, half);
    printf("rank %d is number %d of the %s ranks\n", rank, place, rank % 2 ? "odd" : "even");
    MPI_Comm_free(&half);
    MPI_Finalize();
    return 0;
}
