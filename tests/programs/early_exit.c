/* The root of a bcast frees its group and calls MPI_Finalize before the others have started. */
#define _POSIX_C_SOURCE 200809L
#include <lwgrp.h>
#include <time.h>

int main(int argc, char **argv)
{
    enum { COUNT = 500 };
    int data[COUNT] = {0};
    lwgrp_comm world;
    MPI_Init(&argc, &argv);
    lwgrp_comm_create(MPI_COMM_WORLD, &world);
    if (world.ring.group_rank > 0)
        nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    for (int i = 0; world.ring.group_rank == 0 && i < COUNT; i++)
        data[i] = i;
    lwgrp_comm_bcast(data, COUNT, MPI_INT, 0, &world);
    lwgrp_comm_free(&world);
    MPI_Finalize();
    for (int i = 0; i < COUNT; i++)
        if (data[i] != i)
            return 1;
    return 0;
}
