/* Members whose counts differ: the error, and the handler that hears of it. Needs 3 ranks. */
#include <stdlib.h>

#include "support/affine.h"
#include "support/layers.h"
#include "support/shapes.h"

static int calls_of_own, calls_of_others, last_code;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
static void count_own(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    calls_of_own++;
    MPI_Error_class(*code, &last_code);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
static void count_others(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    (void)code;
    calls_of_others++;
}

static void set_handler(MPI_Comm comm, MPI_Comm_errhandler_function *function)
{
    MPI_Errhandler handler = MPI_ERRORS_RETURN;
    if (function)
        OK(MPI_Comm_create_errhandler(function, &handler));
    OK(MPI_Comm_set_errhandler(comm, handler));
    if (function)
        OK(MPI_Errhandler_free(&handler));
}

typedef enum { BLOCKING, NONBLOCKING, BESIDE_ANOTHER, BORROWED, WAYS } Way;

/* The root sends `sent` ints to a last member that expects `expected`. Returns its error. */
static int bcast_unequal(Way way, bool own_handler, int sent, int expected)
{
    MPI_Comm parent;
    lwgrp_comm comm;
    lwgrp_comm other;
    lwgrp_request requests[2] = {LWGRP_REQUEST_NULL, LWGRP_REQUEST_NULL};
    const int count = job_rank == job_size - 1 ? expected : sent;
    int *data = allocate((size_t)count, sizeof *data);
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &parent));
    set_handler(parent, own_handler ? count_own : NULL);
    OK((way == BORROWED ? lwgrp_comm_build_from_mpicomm : lwgrp_comm_create)(parent, &comm));
    OK(lwgrp_comm_dup(&comm, &other));
    if (way == BESIDE_ANOTHER && job_rank > 0)
        OK(lwgrp_comm_ibarrier(&other, &requests[1]));

    calls_of_own = calls_of_others = 0;
    int error = way == NONBLOCKING ? lwgrp_comm_ibcast(data, count, MPI_INT, 0, &comm, requests)
                                   : lwgrp_comm_bcast(data, count, MPI_INT, 0, &comm);
    error = error ? error : lwgrp_wait(requests);
    expect_eq(calls_of_own, own_handler && error);
    expect_eq(calls_of_own ? last_code : error, error);
    expect_eq(calls_of_others, 0);
    expect_eq(data[count], 0);

    if (way == BESIDE_ANOTHER && job_rank == 0)
        OK(lwgrp_comm_ibarrier(&other, &requests[1]));
    OK(lwgrp_wait(&requests[1]));
    if (way != BORROWED)
        expect_composition(&other, 1);
    OK(lwgrp_comm_free(&comm));
    OK(lwgrp_comm_free(&other));
    OK(MPI_Comm_free(&parent));
    free(data);
    return error;
}

static void expect_on_last(int error, int class, const char *words)
{
    const bool last = job_rank == job_size - 1;
    expect_error(error, last ? class : LWGRP_SUCCESS, last ? words : "");
}

START_TEST(too_much_data_calls_the_groups_handler_once_and_no_other)
{
    lwgrp_errors_are_fatal(false);
    set_handler(MPI_COMM_WORLD, count_others);
    set_handler(MPI_COMM_SELF, count_others);
    for (int i = 0; i < 2 * WAYS; i++) {
        for (int scale = 1; scale <= 90000; scale *= 300) {
            trying("way %d, handler %d, %d ints", i / 2, i % 2, 2 * scale);
            expect_on_last(bcast_unequal((Way)(i / 2), i % 2, 2 * scale, scale), MPI_ERR_TRUNCATE,
                           "bcast: bytes address~0");
        }
    }
    set_handler(MPI_COMM_WORLD, NULL);
    set_handler(MPI_COMM_SELF, NULL);
}
END_TEST

START_TEST(too_little_data_is_an_error_on_the_member_that_got_it)
{
    for (int i = 0; i < 2 * WAYS; i++) {
        trying("way %d, handler %d", i / 2, i % 2);
        expect_on_last(bcast_unequal((Way)(i / 2), i % 2, 250, 300), MPI_ERR_COUNT,
                       "bcast: 1000~bytes 1200");
        expect_on_last(bcast_unequal((Way)(i / 2), i % 2, 50000, 60000), MPI_ERR_COUNT, "bcast:");
    }
}
END_TEST

START_TEST(so_it_is_in_a_fold_and_in_a_block_with_holes)
{
    const int root = job_size - 1;
    const int in[4] = {0};
    int out[8 * MAX_RANKS];
    MPI_Datatype spaced;
    if (!mpi_buffers())
        return; /* the sends that the root no longer receives would wait for ever */
    OK(MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced));
    OK(MPI_Type_commit(&spaced));
    for (int i = 0; i < 3; i++) {
        Shape s = make_shape("create", 1);
        const int count = job_rank == root ? 4 : 1;
        if (i == 0)
            expect_on_last(lwgrp_comm_reduce(in, out, count, MPI_INT, MPI_SUM, root, &s.comm),
                           MPI_ERR_COUNT, "lwgrp_comm_reduce: 4~bytes 16");
        else
            expect_on_last(lwgrp_comm_gather(job_rank == root ? MPI_IN_PLACE : in, out, count,
                                             i == 1 ? MPI_INT : spaced, root, &s.comm),
                           MPI_ERR_COUNT, "lwgrp_comm_gather: 4~bytes 16");
        /* The root has cancelled its other receives, so their messages end with the family. */
        OK(MPI_Barrier(MPI_COMM_WORLD));
        free_shape(&s);
    }
    OK(MPI_Type_free(&spaced));
}
END_TEST

START_TEST(the_block_that_a_member_gives_itself_must_fit_too)
{
    Shape s = make_shape("create", 1);
    lwgrp_comm alone;
    int data[2][2] = {{0}};
    const int zero = 0;
    const int one = 1;
    const int two = 2;
    OK(lwgrp_comm_split(&s.comm, job_rank, 0, &alone));
    expect_error(lwgrp_comm_gatherv(data[0], 2, data[1], &one, &zero, MPI_INT, 0, &alone),
                 MPI_ERR_TRUNCATE, "sendcount~is~2 recvcounts[0]~is~1");
    expect_error(lwgrp_comm_scatterv(data[0], &two, &zero, data[1], 1, MPI_INT, 0, &alone),
                 MPI_ERR_TRUNCATE, "recvcount~is~1 sendcounts[0]~is~2");
    expect_error(lwgrp_comm_alltoallv(data[0], &two, &zero, data[1], &one, &zero, MPI_INT, &alone),
                 MPI_ERR_TRUNCATE, "8~bytes expects~4");
    OK(lwgrp_comm_free(&alone));
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, too_much_data_calls_the_groups_handler_once_and_no_other,
      too_little_data_is_an_error_on_the_member_that_got_it,
      so_it_is_in_a_fold_and_in_a_block_with_holes,
      the_block_that_a_member_gives_itself_must_fit_too)
