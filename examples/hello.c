#include <lwgrp.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    lwgrp_comm world, half;
    int rank = 0, one = 1, place = 0;
    MPI_Init(&argc, &argv);
    lwgrp_comm_create(MPI_COMM_WORLD, &world);
    lwgrp_comm_rank(&world, &rank);
    lwgrp_comm_split(&world, rank % 2, rank, &half);
    lwgrp_comm_scan(&one, &place, 1, MPI_INT, MPI_SUM, &half);
    printf("rank %d is number %d of the %s ranks\n", rank, place, rank % 2 ? "odd" : "even");
    lwgrp_comm_free(&half);
    lwgrp_comm_free(&world);
    MPI_Finalize();
    return place != rank / 2 + 1;
}
