/* The root of a bcast frees everything and calls MPI_Finalize as soon as it can, while the others
 * are late. The argument is the count. */
#define _POSIX_C_SOURCE 200809L
#include <lwgrp.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv)
{
    const int count = (int)strtol(argv[argc - 1], NULL, 10);
    int *data = calloc((size_t)count, sizeof *data);
    int wrong = 0;
    lwgrp_comm world;
    MPI_Init(&argc, &argv);
    lwgrp_comm_create(MPI_COMM_WORLD, &world);
    if (world.ring.group_rank > 0)
        nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    for (int i = 0; world.ring.group_rank == 0 && i < count; i++)
        data[i] = i;
    lwgrp_comm_bcast(data, count, MPI_INT, 0, &world);
    for (int i = 0; i < count; i++)
        wrong |= data[i] != i;
    free(data);
    lwgrp_comm_free(&world);
    MPI_Finalize();
    return wrong;
}
