#define _POSIX_C_SOURCE 200809L
#include "sleepers.h"

#include "support.h"

#include <time.h>

void choose_job(int awake)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    job = MPI_COMM_WORLD;
    if (awake < size)
        MPI_Comm_split(MPI_COMM_WORLD, rank < awake ? 0 : MPI_UNDEFINED, 0, &job);
}

void wait_for_job(void)
{
    if (job == MPI_COMM_WORLD)
        return;
    char token = 0;
    MPI_Request request;
    MPI_Ibcast(&token, 1, MPI_CHAR, 0, MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;)
        nanosleep(&(struct timespec){.tv_nsec = 500000000}, NULL);
}
