/* Programs in which one process never has to wait, or makes no call for a while. Needs 2 ranks. */
#include <stdlib.h>
#include <unistd.h>

#include "holdup.h"
#include "suite.h"

enum { MOST_STEPS = 500, LATE_MICROSECONDS = 300 };

/* Rank 0 is always late, so it never waits. Rank 1 tests its request in each step. */
static void loop_until_done(MPI_Request *request, MPI_Comm comm)
{
    for (int step = 0, done = false; !done; step++) {
        expect(step < MOST_STEPS);
        if (rank == 0)
            usleep(LATE_MICROSECONDS);
        else
            MPI_Test(request, &done, MPI_STATUS_IGNORE);
        MPI_Allreduce(MPI_IN_PLACE, &done, 1, MPI_INT, MPI_MAX, comm);
    }
}

static void send_beside_a_loop(MPI_Comm of_message, int peer, MPI_Comm of_loop)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0)
        MPI_Irecv(NULL, 0, MPI_INT, peer, 0, of_message, &request);
    MPI_Barrier(of_loop);
    if (rank == 1) {
        let_others_go_first();
        MPI_Issend(NULL, 0, MPI_INT, peer, 0, of_message, &request);
    }
    loop_until_done(&request, of_loop);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void a_process_that_never_waits_advances_both_kinds_of_receive(MPI_Comm comm)
{
    send_beside_a_loop(MPI_COMM_WORLD, in_world(right), comm);
    send_beside_a_loop(comm, right, MPI_COMM_WORLD);
}

static void a_process_that_never_waits_serves_a_window(MPI_Comm comm)
{
    int *counter = NULL, one = 1, old = -1;
    MPI_Win window;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Win_allocate(sizeof *counter, sizeof *counter, MPI_INFO_NULL, comm, &counter, &window);
    *counter = 41;
    MPI_Win_lock_all(0, window);
    MPI_Barrier(comm);
    if (rank == 1)
        MPI_Rget_accumulate(&one, 1, MPI_INT, &old, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window,
                            &request);
    loop_until_done(&request, comm);
    expect_eq(old, rank == 1 ? 41 : -1);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

static void a_freed_send_leaves_its_buffer_alone_once_it_is_received(MPI_Comm comm)
{
    int *data = new_sequence(rank);
    MPI_Request request;
    if (rank == 0) {
        MPI_Isend(data, LONG_COUNT, MPI_INT, 1, 0, comm, &request);
        MPI_Request_free(&request);
        MPI_Recv(NULL, 0, MPI_INT, in_world(1), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        free(data);
        MPI_Recv(NULL, 0, MPI_INT, 1, 1, comm, MPI_STATUS_IGNORE);
        return;
    }
    MPI_Irecv(data, LONG_COUNT, MPI_INT, 0, 0, comm, &request);
    MPI_Send(NULL, 0, MPI_INT, 0, 1, comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Send(NULL, 0, MPI_INT, in_world(0), 0, MPI_COMM_WORLD);
    expect_sequence(data, 0);
}

/* The standard does not promise this, but MPICH and Open MPI finish it, so programs do it. */
static void both_may_send_first_what_mpi_would_buffer(MPI_Comm comm)
{
    enum { MOST_BYTES = 4032 };
    static char data[MOST_BYTES];
    for (int k = 0; k < 2; k++) {
        const int sends = k ? 1 : 20000, bytes = k ? MOST_BYTES : 2000;
        for (int i = 0; i < sends; i++)
            MPI_Send(data, bytes, MPI_BYTE, right, i, comm);
        MPI_Barrier(MPI_COMM_WORLD);
        for (int i = 0; i < sends; i++) {
            MPI_Status status;
            MPI_Recv(data, MOST_BYTES, MPI_BYTE, left, MPI_ANY_TAG, comm, &status);
            expect_eq(status.MPI_TAG, i);
            expect_eq(count_of(&status, MPI_BYTE), bytes);
        }
    }
}

SUITE(MPI_THREAD_SINGLE, TEST(a_process_that_never_waits_advances_both_kinds_of_receive),
      TEST(a_process_that_never_waits_serves_a_window),
      TEST(a_freed_send_leaves_its_buffer_alone_once_it_is_received),
      TEST(both_may_send_first_what_mpi_would_buffer))
