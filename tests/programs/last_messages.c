/* What becomes of messages at the end of a job of two ranks. The argument names the case:
 *
 *     early       the sender has called MPI_Finalize before the receiver starts
 *     late        a receive was cancelled, and the group is freed only after MPI_Finalize
 *     unreceived  two messages are never received
 *     freed       a long send and a receive are freed, and still pending in MPI_Finalize
 *     cancelled   a synchronous send is cancelled and freed, and never received
 *     callback    they are sent from a callback of MPI_Finalize that runs after the library's
 *     inside      so is the library's first call, and the group is never freed
 *     session     there is no MPI_Finalize, and so no callback
 */
#define _POSIX_C_SOURCE 200809L
#include <lwgrp.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

/* More than an MPI library can pass on while the receiver sleeps. */
enum { MESSAGES = 150, INTS = 256, TAG = 42 };

static const char *which = "";
static lwgrp_comm group;
static bool wrong;

static bool is(const char *name)
{
    return strcmp(which, name) == 0;
}

static void sleep_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
}

static void pass_messages(int count, int unreceived)
{
    const int rank = group.ring.group_rank;
    int data[INTS] = {0};
    for (data[0] = 0; rank == 0 && data[0] < MESSAGES; data[0]++)
        lwgrp_comm_send(data, count, MPI_INT, 1, TAG, &group);
    if (rank == 1)
        sleep_briefly();
    for (int i = 0; rank == 1 && i < MESSAGES - unreceived; i++) {
        lwgrp_comm_recv(data, count, MPI_INT, 0, TAG, &group, MPI_STATUS_IGNORE);
        wrong |= data[0] != i;
    }
}

static int at_finalize(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm;
    (void)key;
    (void)value;
    (void)extra;
    if (is("inside"))
        lwgrp_comm_create(MPI_COMM_WORLD, &group);
    pass_messages(INTS, 0);
    if (is("callback"))
        lwgrp_comm_free(&group);
    return MPI_SUCCESS;
}

static void run_from_callback(void)
{
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, at_finalize, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
    if (is("callback"))
        lwgrp_comm_create(MPI_COMM_WORLD, &group);
}

static void free_requests(void)
{
    static int data[1 << 18];
    const int count = sizeof data / sizeof *data;
    lwgrp_request requests[2];
    if (group.ring.group_rank == 0) {
        data[count - 1] = TAG;
        lwgrp_comm_isend(data, count, MPI_INT, 1, TAG, &group, &requests[0]);
        lwgrp_comm_irecv(NULL, 0, MPI_INT, 1, TAG, &group, MPI_STATUS_IGNORE, &requests[1]);
        lwgrp_request_free(&requests[0]);
        lwgrp_request_free(&requests[1]);
        return;
    }
    sleep_briefly();
    lwgrp_comm_recv(data, count, MPI_INT, 0, TAG, &group, MPI_STATUS_IGNORE);
    wrong = data[count - 1] != TAG;
}

static void run_before_finalize(void)
{
    lwgrp_comm_create(MPI_COMM_WORLD, &group);
    if (is("freed")) {
        free_requests();
    } else if (is("cancelled")) {
        lwgrp_request request;
        lwgrp_comm_issend(NULL, 0, MPI_INT, 1 - group.ring.group_rank, TAG, &group, &request);
        lwgrp_cancel(&request);
        lwgrp_request_free(&request);
    } else if (is("unreceived")) {
        pass_messages(1, 2);
        MPI_Barrier(MPI_COMM_WORLD);
    } else {
        pass_messages(INTS, 0);
    }
    if (is("late")) {
        lwgrp_request request;
        lwgrp_comm_irecv(NULL, 0, MPI_INT, 1 - group.ring.group_rank, 0, &group, MPI_STATUS_IGNORE,
                         &request);
        lwgrp_progress();
        lwgrp_cancel(&request);
        lwgrp_wait(&request);
    } else {
        lwgrp_comm_free(&group);
    }
}

#ifdef HAS_SESSIONS
#include "session.h"

static void run_in_session(void)
{
    MPI_Session session;
    MPI_Comm comm = open_session(&session);
    lwgrp_comm_create(comm, &group);
    pass_messages(INTS, 0);
    lwgrp_comm_free(&group);
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
}
#endif

int main(int argc, char **argv)
{
    which = argc == 2 ? argv[1] : "";
#ifdef HAS_SESSIONS
    if (is("session")) {
        run_in_session();
        return wrong;
    }
#endif
    MPI_Init(&argc, &argv);
    if (is("callback") || is("inside"))
        run_from_callback();
    else
        run_before_finalize();
    MPI_Finalize();
    lwgrp_comm_free(&group);
    return wrong;
}
