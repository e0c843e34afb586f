/* Adopted MPI requests beside the library's own, and lwgrp_testsome. */
#include <sched.h>

#include "support/ledger.h"
#include "support/overlap.h"

static int next_rank(void)
{
    return (job_rank + 1) % job_size;
}

static int previous_rank(void)
{
    return (job_rank + job_size - 1) % job_size;
}

static lwgrp_request adopt(MPI_Request mpi, MPI_Status *status)
{
    lwgrp_request request;
    OK(lwgrp_request_adopt(&mpi, status, &request));
    expect(mpi == MPI_REQUEST_NULL && request, "the request has not changed hands");
    return request;
}

static lwgrp_request adopted_receive(int *values, int count, int tag, MPI_Status *status)
{
    MPI_Request mpi;
    OK(MPI_Irecv(values, count, MPI_INT, MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &mpi));
    return adopt(mpi, status);
}

/* It comes first, since no group need exist. */
START_TEST(adopting_may_be_the_first_call)
{
    int value = -1;
    lwgrp_request request = adopted_receive(&value, 1, 0, MPI_STATUS_IGNORE);
    OK(MPI_Send(&job_rank, 1, MPI_INT, next_rank(), 0, MPI_COMM_WORLD));
    OK(lwgrp_wait(&request));
    expect_eq(value, previous_rank());
}
END_TEST

START_TEST(any_wait_or_test_completes_both_kinds)
{
    /* More than the transport tests at once. */
    enum { EACH = 50 };
    Shape shape = make_shape("create shuffle", 1);
    for (int round = 0; round < 3; round++) {
        lwgrp_request requests[EACH][3];
        MPI_Status statuses[EACH];
        int sent[EACH];
        int got[EACH][2];
        int sums[EACH];
        for (int i = 0; i < EACH; i++) {
            MPI_Request mpi;
            sent[i] = sums[i] = i + job_rank;
            requests[i][0] = adopted_receive(got[i], 2, i, &statuses[i]);
            OK(MPI_Issend(&sent[i], 1, MPI_INT, next_rank(), i, MPI_COMM_WORLD, &mpi));
            requests[i][1] = adopt(mpi, MPI_STATUS_IGNORE);
            OK(lwgrp_comm_iallreduce(MPI_IN_PLACE, &sums[i], 1, MPI_INT, MPI_SUM, &shape.comm,
                                     &requests[i][2]));
        }
        complete_somehow(3 * EACH, (lwgrp_request *)requests, mix((uint64_t)round, job_rank));
        for (int i = 0; i < EACH; i++) {
            int count = 0;
            OK(MPI_Get_count(&statuses[i], MPI_INT, &count));
            expect_eq(count, 1);
            expect_eq(statuses[i].MPI_SOURCE, previous_rank());
            expect_eq(statuses[i].MPI_TAG, i);
            expect_eq(got[i][0], i + previous_rank());
            expect_eq(sums[i], i * job_size + job_size * (job_size - 1) / 2);
        }
    }
    free_shape(&shape);
}
END_TEST

/* Rank 0 joins MPI's barrier only when the library's has finished, which needs the others' help. */
START_TEST(a_wait_for_an_adopted_collective_advances_the_librarys)
{
    Shape shape = make_shape("create", 0);
    lwgrp_request own;
    MPI_Request mpi;
    int sum = 1;
    tune("allreduce=scatter_allgather");
    OK(lwgrp_comm_iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, &shape.comm, &own));
    if (job_rank == 0)
        OK(lwgrp_wait(&own));
    OK(MPI_Ibarrier(MPI_COMM_WORLD, &mpi));
    ledger.requests++; /* the ledger sees this request end, but not begin */
    lwgrp_request adopted = adopt(mpi, MPI_STATUS_IGNORE);
    OK(lwgrp_wait(&adopted));
    OK(lwgrp_wait(&own));
    expect_eq(sum, job_size);
    free_shape(&shape);
}
END_TEST

START_TEST(a_null_or_cancelled_request_gives_mpis_status)
{
    MPI_Request mpi = MPI_REQUEST_NULL;
    MPI_Status status = {0};
    lwgrp_request request;
    int cancelled = false;
    OK(lwgrp_request_adopt(&mpi, &status, &request));
    expect(!request, "a null request became a real one");
    expect_eq(status.MPI_SOURCE, MPI_ANY_SOURCE);
    expect_eq(status.MPI_TAG, MPI_ANY_TAG);

    OK(MPI_Irecv(NULL, 0, MPI_INT, job_rank, 999, MPI_COMM_WORLD, &mpi));
    OK(MPI_Cancel(&mpi));
    request = adopt(mpi, &status);
    OK(lwgrp_wait(&request));
    OK(MPI_Test_cancelled(&status, &cancelled));
    expect_eq(cancelled, true);
}
END_TEST

START_TEST(a_failed_request_returns_its_class_and_the_others_complete)
{
    /* Open MPI 4.1 does not report that a message to oneself was too long. */
    if (job_size == 1)
        return;
    MPI_Status statuses[2];
    int got[2] = {-1, -1};
    lwgrp_request requests[] = {adopted_receive(&got[0], 1, 1, &statuses[0]),
                                adopted_receive(&got[1], 1, 2, &statuses[1])};
    OK(MPI_Send((const int[]){1, 2}, 2, MPI_INT, next_rank(), 1, MPI_COMM_WORLD));
    OK(MPI_Send(&job_rank, 1, MPI_INT, next_rank(), 2, MPI_COMM_WORLD));
    expect_error(lwgrp_waitall(2, requests), MPI_ERR_TRUNCATE, "lwgrp_request_adopt MPI~request");
    expect(!requests[0] && !requests[1], "a request is left");
    expect(statuses[0].MPI_ERROR != MPI_SUCCESS, "the status shows no error");
    expect_eq(statuses[1].MPI_ERROR, MPI_SUCCESS);
    expect_eq(got[1], previous_rank());
}
END_TEST

START_TEST(a_refused_request_stays_the_programs)
{
    MPI_Request mpi;
    lwgrp_request request;
    int value = -1;
    OK(MPI_Irecv(&value, 1, MPI_INT, job_rank, 3, MPI_COMM_WORLD, &mpi));
    expect_error(lwgrp_request_adopt(NULL, MPI_STATUS_IGNORE, &request), MPI_ERR_ARG,
                 "mpi_request~is~NULL");
    expect_error(lwgrp_request_adopt(&mpi, MPI_STATUS_IGNORE, NULL), MPI_ERR_ARG,
                 ":~request~is~NULL");
    ledger.allocation_fuse = 1;
    expect_error(lwgrp_request_adopt(&mpi, MPI_STATUS_IGNORE, &request), MPI_ERR_NO_MEM, "memory");
    expect(!request, "a failed call gave a request");
    OK(MPI_Send(&job_size, 1, MPI_INT, job_rank, 3, MPI_COMM_WORLD));
    OK(MPI_Wait(&mpi, MPI_STATUS_IGNORE));
    expect_eq(value, job_size);
}
END_TEST

START_TEST(testsome_completes_just_what_has_finished)
{
    enum { N = 200 };
    static lwgrp_request requests[N];
    int values[N];
    int indices[N];
    int count = 0;
    OK(lwgrp_testsome(N, requests, &count, indices));
    expect_eq(count, MPI_UNDEFINED);
    OK(lwgrp_testsome(0, NULL, &count, NULL));
    expect_eq(count, MPI_UNDEFINED);
    for (int i = 1; i < N; i++)
        requests[i] = adopted_receive(&values[i], 1, i, MPI_STATUS_IGNORE);

    for (int parity = 1; parity >= 0; parity--) {
        OK(lwgrp_testsome(N, requests, &count, indices));
        expect_eq(count, 0);
        for (int i = 2 - parity; i < N; i += 2)
            OK(MPI_Send(&i, 1, MPI_INT, job_rank, i, MPI_COMM_WORLD));
        for (int left = N / 2 - 1 + parity; left > 0; left -= count) {
            OK(lwgrp_testsome(N, requests, &count, indices));
            expect(count >= 0 && count <= left, "%d completed, of %d", count, left);
            for (const int *i = indices; i < indices + count; i++)
                expect(*i % 2 == parity && !requests[*i] && values[*i] == *i, "%d is wrong", *i);
        }
    }
    OK(lwgrp_testsome(N, requests, &count, indices));
    expect_eq(count, MPI_UNDEFINED);

    expect_error(lwgrp_testsome(-1, requests, &count, indices), MPI_ERR_COUNT, "n~is~-1");
    expect_error(lwgrp_testsome(1, NULL, &count, indices), MPI_ERR_ARG, "requests~is~NULL");
    expect_error(lwgrp_testsome(1, requests, NULL, indices), MPI_ERR_ARG, "outcount~is~NULL");
    expect_error(lwgrp_testsome(1, requests, &count, NULL), MPI_ERR_ARG, "indices~is~NULL");
}
END_TEST

START_TEST(testsome_alone_drives_a_collective)
{
    Shape shape = make_shape("create shuffle", 2);
    lwgrp_request request;
    int sum = job_rank;
    int index = -1;
    OK(lwgrp_comm_iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, &shape.comm, &request));
    for (int count = 0; count == 0; sched_yield())
        OK(lwgrp_testsome(1, &request, &count, &index));
    expect_eq(index, 0);
    expect_eq(sum, job_size * (job_size - 1) / 2);
    free_shape(&shape);
}
END_TEST

START_TEST(the_progress_thread_is_refused_at_this_thread_level)
{
    expect_error(lwgrp_progress_thread(1), MPI_ERR_OTHER,
                 "lwgrp_progress_thread: MPI_THREAD_MULTIPLE");
    OK(lwgrp_progress_thread(0));
}
END_TEST

SUITE(MPI_THREAD_SINGLE, adopting_may_be_the_first_call, any_wait_or_test_completes_both_kinds,
      a_wait_for_an_adopted_collective_advances_the_librarys,
      a_null_or_cancelled_request_gives_mpis_status,
      a_failed_request_returns_its_class_and_the_others_complete,
      a_refused_request_stays_the_programs, testsome_completes_just_what_has_finished,
      testsome_alone_drives_a_collective, the_progress_thread_is_refused_at_this_thread_level)
