/* Work and memory that must not grow with what else is pending. Needs 2 ranks. */
#include <stdlib.h>

#include "support/affine.h"
#include "support/ledger.h"
#include "support/shapes.h"

enum { BACK = 1 };

/* Rank 1 is busy in MPI for a while. Returns how many calls rank 0 finished in that time. */
static int calls_ahead(const lwgrp_comm *comm, bool reduces)
{
    enum { CALLS = 30000, COUNT = 512 };
    static int in[COUNT];
    static int out[COUNT];
    int ahead = 0;
    int back = false;
    MPI_Request notice = MPI_REQUEST_NULL;
    OK(MPI_Barrier(MPI_COMM_WORLD));
    for (const double start = MPI_Wtime(); job_rank == 1 && MPI_Wtime() < start + 0.5;)
        OK(MPI_Iprobe(0, BACK, MPI_COMM_WORLD, &back, MPI_STATUS_IGNORE));
    OK(job_rank == 1 ? MPI_Send(NULL, 0, MPI_INT, 0, BACK, MPI_COMM_WORLD)
                     : MPI_Irecv(NULL, 0, MPI_INT, 1, BACK, MPI_COMM_WORLD, &notice));
    for (int i = 0; i < CALLS; i++) {
        in[0] = out[0] = job_rank == 0 ? i : 0;
        OK(reduces ? lwgrp_comm_reduce(in, out, COUNT, MPI_INT, MPI_SUM, 1, comm)
                   : lwgrp_comm_bcast(out, COUNT, MPI_INT, 0, comm));
        expect_eq(out[0], i);
        OK(MPI_Test(&notice, &back, MPI_STATUS_IGNORE));
        ahead += !back;
    }
    OK(MPI_Wait(&notice, MPI_STATUS_IGNORE));
    return ahead;
}

/* What the sender has finished with and the receiver has not taken is what somebody must store. */
START_TEST(a_sender_cannot_flood_a_member_that_is_busy_in_mpi)
{
    const char *const recipes[] = {"create", "borrow"};
    for (int i = 0; i < 2 * LENGTH(recipes); i++) {
        Shape shape = make_shape(recipes[i / 2], 1);
        const int ahead = calls_ahead(&shape.comm, i % 2);
        expect(ahead <= 1000, "the sender got %d calls of 2 KiB ahead", ahead);
        free_shape(&shape);
    }
}
END_TEST

START_TEST(a_call_or_a_test_looks_at_a_bounded_share_of_the_waiting_groups)
{
    enum { GROUPS = 8000, MOST_EACH = 300 };
    static lwgrp_comm groups[GROUPS];
    static lwgrp_request requests[GROUPS];
    static int values[GROUPS];
    Shape world = make_shape("create", 1);
    for (int i = 0; i < GROUPS; i++) {
        OK(lwgrp_comm_range(&world.comm, 0, 1, 1, i, &groups[i]));
        if (job_rank == 1)
            OK(lwgrp_comm_ibcast(&values[i], 1, MPI_INT, 0, &groups[i], &requests[i]));
    }
    ledger.requests_tested = 0;
    for (int i = 0, done = false; job_rank == 1 && i < GROUPS; i++) {
        OK(lwgrp_test(&requests[i], &done));
        expect(!done, "request %d is done before its root has called", i);
    }
    expect(ledger.requests_tested <= (long)MOST_EACH * GROUPS, "%ld", ledger.requests_tested);

    /* These calls are ready, since the root has sent its part before the barrier. */
    for (int i = 0; i < GROUPS; i++) {
        lwgrp_request request;
        int value = job_rank == 0 ? i : -1;
        if (job_rank == 0)
            OK(lwgrp_comm_ibcast(&value, 1, MPI_INT, 0, &world.comm, &request));
        OK(MPI_Barrier(MPI_COMM_WORLD));
        OK(job_rank == 0 ? lwgrp_wait(&request)
                         : lwgrp_comm_bcast(&value, 1, MPI_INT, 0, &world.comm));
        expect_eq(value, i);
    }
    if (job_rank == 1)
        expect(ledger.requests_tested <= 4L * MOST_EACH * GROUPS, "%ld", ledger.requests_tested);

    OK(MPI_Barrier(MPI_COMM_WORLD));
    for (int i = GROUPS - 1; job_rank == 0 && i >= 0; i--) {
        values[i] = i;
        OK(lwgrp_comm_bcast(&values[i], 1, MPI_INT, 0, &groups[i]));
    }
    OK(lwgrp_waitall(GROUPS, requests));
    for (int i = 0; i < GROUPS; i++) {
        expect_eq(values[i], i);
        OK(lwgrp_comm_free(&groups[i]));
    }
    free_shape(&world);
}
END_TEST

static long tests_in_a_ping_pong(const lwgrp_comm *comm)
{
    enum { TRIPS = 200 };
    int value = 0;
    /* The first trip reads all that was sent before it. */
    for (int i = -1; i < TRIPS; i++) {
        if (i == 0)
            ledger.requests_tested = 0;
        OK(lwgrp_comm_send(&value, 1, MPI_INT, 1 - job_rank, 1, comm));
        OK(MPI_Barrier(MPI_COMM_WORLD)); /* or the time of the wait would set the count */
        OK(lwgrp_comm_recv(&value, 1, MPI_INT, 1 - job_rank, 1, comm, MPI_STATUS_IGNORE));
    }
    return ledger.requests_tested / TRIPS;
}

START_TEST(pending_messages_add_a_bounded_number_of_tests_to_each)
{
    enum { MESSAGES = 4000, BYTES = 9000, MOST_EACH = 1000 };
    static lwgrp_request requests[2 * MESSAGES];
    char *out = allocate(BYTES, 1);
    char *in = allocate(MESSAGES, BYTES);
    Shape world = make_shape("create", 1);
    out[BYTES - 1] = 1;
    for (int i = 0; i < MESSAGES; i++)
        OK(lwgrp_comm_isend(out, BYTES, MPI_CHAR, 1 - job_rank, 0, &world.comm, &requests[i]));
    const long beside = tests_in_a_ping_pong(&world.comm);
    expect(beside <= MOST_EACH / 5, "a round trip took %ld tests", beside);

    for (size_t i = 0; i < MESSAGES; i++)
        OK(lwgrp_comm_irecv(in + i * BYTES, BYTES, MPI_CHAR, 1 - job_rank, 0, &world.comm,
                            MPI_STATUS_IGNORE, &requests[MESSAGES + i]));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    ledger.requests_tested = 0;
    OK(lwgrp_waitall(2 * MESSAGES, requests));
    expect(ledger.requests_tested <= (long)MOST_EACH * MESSAGES, "%ld", ledger.requests_tested);
    for (size_t i = 1; i <= MESSAGES; i++)
        expect_eq(in[i * BYTES - 1], 1);
    free_shape(&world);
    free(out);
    free(in);
}
END_TEST

/* For LWGRP_CHECK=1. With a search of all ranges for each, this would count as a hang. */
START_TEST(every_id_may_have_a_request_at_once)
{
    enum { RANGES = LWGRP_MAX_ID + 1 };
    lwgrp_request *requests = allocate(RANGES, sizeof(lwgrp_request));
    Shape world = make_shape("create", 1);
    for (int id = 0; id < RANGES; id++) {
        lwgrp_comm range;
        OK(lwgrp_comm_range(&world.comm, 0, 1, 1, id, &range));
        OK(lwgrp_comm_ibarrier(&range, &requests[id]));
        OK(lwgrp_comm_free(&range));
        /* This keeps few messages in flight, while the requests stay in use. */
        if (id % 64 == 0)
            OK(lwgrp_comm_barrier(&world.comm));
    }
    OK(lwgrp_waitall(RANGES, requests));
    expect(!requests[0] && !requests[RANGES - 1], "a completed request is not null");
    free_shape(&world);
    free(requests);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_sender_cannot_flood_a_member_that_is_busy_in_mpi,
      a_call_or_a_test_looks_at_a_bounded_share_of_the_waiting_groups,
      pending_messages_add_a_bounded_number_of_tests_to_each, every_id_may_have_a_request_at_once)
