/* What becomes of messages at the end of a job of two ranks. The argument names the case:
 *
 *     early       the sender has called MPI_Finalize before the receiver starts
 *     late        a receive was cancelled, and the group is freed only after MPI_Finalize
 *     unreceived  two messages are never received
 */
#define _POSIX_C_SOURCE 200809L
#include <lwgrp.h>
#include <string.h>
#include <time.h>

enum { MESSAGES = 100, TAG = 42 };

static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
}

int main(int argc, char **argv)
{
    const char *which = argc == 2 ? argv[1] : "";
    const int late = strcmp(which, "late") == 0;
    const int unreceived = strcmp(which, "unreceived") == 0 ? 2 : 0;
    int wrong = 0;
    lwgrp_comm world;
    MPI_Init(&argc, &argv);
    lwgrp_comm_create(MPI_COMM_WORLD, &world);
    const int rank = world.ring.group_rank;

    for (int i = 0; rank == 0 && i < MESSAGES; i++)
        lwgrp_comm_send(&i, 1, MPI_INT, 1, TAG, &world);
    if (rank == 1)
        pause_briefly();
    for (int i = 0, got = -1; rank == 1 && i < MESSAGES - unreceived; i++) {
        lwgrp_comm_recv(&got, 1, MPI_INT, 0, TAG, &world, MPI_STATUS_IGNORE);
        wrong |= got != i;
    }
    if (unreceived)
        MPI_Barrier(MPI_COMM_WORLD);
    if (late) {
        lwgrp_request request;
        lwgrp_comm_irecv(NULL, 0, MPI_INT, 1 - rank, 0, &world, MPI_STATUS_IGNORE, &request);
        lwgrp_progress();
        lwgrp_cancel(&request);
        lwgrp_wait(&request);
    } else {
        lwgrp_comm_free(&world);
    }
    MPI_Finalize();
    lwgrp_comm_free(&world);
    return wrong;
}
