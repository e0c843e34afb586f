/* The calls that complete operations, and what may be freed while those are pending. Needs at least
 * 2 ranks.
 */
#include "support/affine.h"
#include "support/ledger.h"
#include "support/trial.h"

/* Hold the other members back until rank 0 has got here. */
static void follow_rank_0(void)
{
    OK(MPI_Bcast(&(int){0}, 1, MPI_INT, 0, MPI_COMM_WORLD));
}

START_TEST(null_requests_are_treated_as_mpi_treats_them)
{
    lwgrp_request nulls[2] = {LWGRP_REQUEST_NULL, LWGRP_REQUEST_NULL};
    for (int n = 0; n <= LENGTH(nulls); n += LENGTH(nulls)) {
        int flags[2] = {false, false};
        int index = 0;
        int count = 0;
        int indices[LENGTH(nulls)];
        OK(lwgrp_wait(nulls));
        OK(lwgrp_waitall(n, n ? nulls : NULL));
        OK(lwgrp_test(nulls, &flags[0]));
        OK(lwgrp_testall(n, nulls, &flags[1]));
        OK(lwgrp_waitany(n, nulls, &index));
        OK(lwgrp_waitsome(n, nulls, &count, indices));
        OK(lwgrp_progress());
        expect(flags[0] && flags[1], "a null request is not complete");
        expect_eq(index, MPI_UNDEFINED);
        expect_eq(count, MPI_UNDEFINED);
    }
}
END_TEST

/* On rank 0, the first request cannot finish, the second is null and the third has finished. */
static void complete_the_finished_only(lwgrp_request requests[3], const lwgrp_comm *alone)
{
    int flag = true;
    int count = 0;
    int indices[3];
    OK(lwgrp_comm_ibarrier(alone, &requests[2]));
    OK(lwgrp_test(&requests[0], &flag));
    expect(!flag && requests[0], "a barrier finished on one member alone");
    lwgrp_request third = requests[2];
    OK(lwgrp_testall(3, requests, &flag));
    expect(!flag && requests[0] && requests[2] == third, "lwgrp_testall completed only some");

    OK(lwgrp_waitany(3, requests, indices));
    expect(indices[0] == 2 && !requests[2], "lwgrp_waitany gave %d", indices[0]);
    OK(lwgrp_comm_ibarrier(alone, &requests[1]));
    OK(lwgrp_comm_ibarrier(alone, &requests[2]));
    OK(lwgrp_waitsome(3, requests, &count, indices));
    expect(count == 2 && indices[0] + indices[1] == 3 && !requests[1] && !requests[2],
           "lwgrp_waitsome gave %d requests", count);
}

START_TEST(starting_and_testing_never_block_and_waits_say_what_finished)
{
    Shape world = make_shape("create", 1);
    lwgrp_comm alone;
    lwgrp_request requests[3] = {LWGRP_REQUEST_NULL};
    OK(lwgrp_comm_split(&world.comm, job_rank, 0, &alone));
    if (job_rank > 0)
        follow_rank_0();
    OK(lwgrp_comm_ibarrier(&world.comm, &requests[0]));
    if (job_rank == 0) {
        complete_the_finished_only(requests, &alone);
        follow_rank_0();
    }
    for (int flag = false; !flag;)
        OK(lwgrp_testall(3, requests, &flag));
    expect(!requests[0], "a completed request is not null");
    OK(lwgrp_comm_free(&alone));
    free_shape(&world);
}
END_TEST

/* Rank 0 has more to do in its second operation, which starts only if it advances the first. */
START_TEST(a_wait_for_the_programs_own_receive_keeps_operations_advancing)
{
    Shape world = make_shape("create", 1);
    Composition pending[2];
    int got = -1;
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status statuses[2];
    for (int i = 0; i < LENGTH(pending); i++)
        start_composition(&pending[i], &world.comm, (uint64_t)i);
    if (job_rank == 0) {
        OK(MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, &requests[1]));
        OK(lwgrp_wait_mpi(2, requests, statuses));
        expect(got == 1 && statuses[1].MPI_SOURCE == 1 && statuses[1].MPI_TAG == 7,
               "a wrong message or status");
        expect(requests[1] == MPI_REQUEST_NULL && statuses[0].MPI_TAG == MPI_ANY_TAG,
               "not as MPI_Waitall leaves them");
    }
    for (int i = 0; i < LENGTH(pending); i++)
        finish_composition(&pending[i]);
    if (job_rank == 1)
        OK(MPI_Isend(&job_rank, 1, MPI_INT, 0, 7, MPI_COMM_WORLD, &requests[0]));
    OK(lwgrp_wait_mpi(1, requests, MPI_STATUSES_IGNORE));
    free_shape(&world);
}
END_TEST

START_TEST(a_failed_request_of_the_programs_is_reported_in_its_status)
{
    const int two[2] = {0};
    int one = 0;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    OK(MPI_Irecv(&one, 1, MPI_INT, (job_rank + job_size - 1) % job_size, 0, MPI_COMM_WORLD,
                 &requests[0]));
    OK(MPI_Isend(two, 2, MPI_INT, (job_rank + 1) % job_size, 0, MPI_COMM_WORLD, &requests[1]));
    expect_error(lwgrp_wait_mpi(2, requests, statuses), MPI_ERR_IN_STATUS, "lwgrp_wait_mpi");
    int class = 0;
    OK(MPI_Error_class(statuses[0].MPI_ERROR, &class));
    expect_eq(class, MPI_ERR_TRUNCATE);
}
END_TEST

START_TEST(blocking_calls_run_after_their_groups_queue_and_advance_the_others)
{
    Shape first = make_shape("create shuffle", 1);
    Shape second = make_shape("borrow", 1);
    Composition pending[4];
    for (int i = 0; i < LENGTH(pending); i++) {
        start_composition(&pending[i], &first.comm, (uint64_t)i);
        if (i == 1)
            expect_composition(&first.comm, 9);
    }
    if (job_rank == 0)
        finish_composition(&pending[3]);
    expect_composition(&second.comm, 10);

    lwgrp_comm third;
    finish_composition(&pending[2]);
    start_composition(&pending[2], &first.comm, 11);
    if (job_rank == 0)
        finish_composition(&pending[2]);
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &third));
    OK(lwgrp_comm_free(&third));
    for (int i = 0; i < LENGTH(pending); i++)
        finish_composition(&pending[i]);
    free_shape(&first);
    free_shape(&second);
}
END_TEST

START_TEST(a_whole_family_may_be_freed_with_operations_pending)
{
    const Members all = everybody(0);
    lwgrp_comm parent;
    lwgrp_comm child;
    lwgrp_comm grandchild;
    lwgrp_request split;
    Composition pending[2];
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &parent));
    OK(lwgrp_comm_dup(&parent, &child));
    start_composition(&pending[0], &parent, 1);
    start_composition(&pending[1], &child, 2);
    OK(lwgrp_comm_isplit(&child, 0, 0, &grandchild, &split));
    OK(lwgrp_comm_free(&parent));
    OK(lwgrp_comm_free(&child));
    OK(lwgrp_wait(&split));
    expect_and_free(&grandchild, &all);
    finish_composition(&pending[1]);
    finish_composition(&pending[0]);
    expect_eq(ledger.comms, 0);
}
END_TEST

START_TEST(a_datatype_may_be_freed_with_operations_pending)
{
    Shape shape = make_shape("create shuffle", 1);
    for (int i = 0; i < 2 * COLLECTIVES; i++) {
        const Case c = {(Collective)(i / 2), i % 2 ? VECTOR : CONTIGUOUS, 5, .mixed = i % 4 == 3,
                        .seed = (uint64_t)i};
        if (has(c.collective, FOLDS))
            continue;
        Trial *trial = make_trial(&c, &shape);
        trying("%s", describe(trial));
        const Arguments a = arm(trial);
        Composition ahead;
        start_composition(&ahead, &shape.comm, 1);
        OK(entry_of(c.collective, NONBLOCKING)->call(&a));
        free_types(trial);
        OK(lwgrp_wait(a.request));
        expect_result(trial);
        finish_composition(&ahead);
        free_trial(trial);
    }
    free_shape(&shape);
}
END_TEST

/* Rank 0 sends more than the others have room for, in the second of three operations. */
static void start_overflow(const lwgrp_comm *pair, int values[2], lwgrp_request requests[3])
{
    OK(lwgrp_comm_ibarrier(pair, &requests[0]));
    OK(lwgrp_comm_ibcast(values, pair->ring.group_rank == 0 ? 2 : 1, MPI_INT, 0, pair,
                         &requests[1]));
    requests[2] = LWGRP_REQUEST_NULL;
    if (pair->ring.group_rank == 1)
        OK(lwgrp_comm_ibarrier(pair, &requests[2]));
}

START_TEST(an_error_in_a_pending_operation_comes_back_from_its_wait_or_test)
{
    Shape world = make_shape("create", 1);
    for (int testing = 0; testing < 2; testing++) {
        lwgrp_comm pair;
        int values[2] = {0};
        lwgrp_request requests[3] = {LWGRP_REQUEST_NULL};
        OK(lwgrp_comm_split(&world.comm, job_rank / 2, 0, &pair));
        /* Rank 1 starts first, so that its operations are pending when one of them fails. */
        for (int rank = 1; rank >= 0; rank--) {
            if (pair.ring.group_rank == rank)
                start_overflow(&pair, values, requests);
            OK(MPI_Barrier(MPI_COMM_WORLD));
        }
        int error = testing ? LWGRP_SUCCESS : lwgrp_wait(&requests[1]);
        for (int flag = !testing; !flag;)
            error = lwgrp_test(&requests[1], &flag);
        expect(!requests[1], "a failed request is not null");
        if (job_rank % 2) {
            expect_error(error, MPI_ERR_TRUNCATE, "lwgrp_comm_ibcast");
            expect_error(lwgrp_waitall(3, requests), MPI_ERR_OTHER, "lwgrp_comm_ibarrier earlier");
            expect_error(lwgrp_comm_barrier(&pair), MPI_ERR_OTHER, "lwgrp_comm_barrier earlier");
        } else {
            OK(error);
            OK(lwgrp_waitall(3, requests));
        }
        OK(lwgrp_comm_free(&pair));
        expect_composition(&world.comm, 1);
    }
    free_shape(&world);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, null_requests_are_treated_as_mpi_treats_them,
      starting_and_testing_never_block_and_waits_say_what_finished,
      a_wait_for_the_programs_own_receive_keeps_operations_advancing,
      a_failed_request_of_the_programs_is_reported_in_its_status,
      blocking_calls_run_after_their_groups_queue_and_advance_the_others,
      a_whole_family_may_be_freed_with_operations_pending,
      a_datatype_may_be_freed_with_operations_pending,
      an_error_in_a_pending_operation_comes_back_from_its_wait_or_test)
