/* Any collective on MPI_COMM_WORLD could match one of a program that lacks the layer, and give it a
 * wrong result. MPI_Comm_create_group matches only itself, with the same tag. It cannot be polled,
 * so a thread that makes no MPI call watches the time.
 */
#define _POSIX_C_SOURCE 200809L
#include "job/roll_call.h"

#include "base/error.h"
#include "base/loaded.h"
#include "real_mpi.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>

typedef struct {
    sem_t all_have_come;
    MPI_Count patience;
    int rank;
} watch;

static void *watch_the_time(void *argument)
{
    watch *w = argument;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (time_t)w->patience;
    while (sem_timedwait(&w->all_have_come, &deadline) != 0) {
        if (errno == EINTR)
            continue;
        fprintf(stderr,
                "lwgrp: process %d has waited %lld s in MPI_Init for the other processes to start "
                "the layer, and goes on waiting. Start all of them with lwgrp-run.\n",
                w->rank, (long long)w->patience);
        break;
    }
    return NULL;
}

/* Open MPI sends plain messages with the tag, which a receive with MPI_ANY_TAG would take. That
 * never takes a negative tag, and the function behind MPI_Comm_create_group accepts one. Open MPI's
 * own tags are below this one. */
static int create_unseen(MPI_Group members, MPI_Comm *all)
{
    enum { USUAL_TAG = 32749, NEGATIVE_TAG = -5 };
#ifdef OPEN_MPI
    const any_function create = loaded_function("ompi_comm_create_group");
    if (create)
        return ((__typeof__(real_Comm_create_group))create)(MPI_COMM_WORLD, members, NEGATIVE_TAG,
                                                            all);
#endif
    return real_Comm_create_group(MPI_COMM_WORLD, members, USUAL_TAG, all);
}

int call_the_roll(MPI_Count patience, MPI_Comm *all)
{
    watch w = {.patience = patience};
    pthread_t watcher;
    MPI_Group members = MPI_GROUP_NULL;
    real_Comm_rank(MPI_COMM_WORLD, &w.rank);
    real_Comm_group(MPI_COMM_WORLD, &members);
    sem_init(&w.all_have_come, 0, 0);
    const bool is_watched = pthread_create(&watcher, NULL, watch_the_time, &w) == 0;
    const int result = create_unseen(members, all);
    sem_post(&w.all_have_come);
    if (is_watched)
        pthread_join(watcher, NULL);
    sem_destroy(&w.all_have_come);
    real_Group_free(&members);
    return from_mpi(result == MPI_SUCCESS ? real_Comm_set_errhandler(*all, MPI_ERRORS_RETURN)
                                          : result);
}
