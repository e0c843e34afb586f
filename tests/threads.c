/* Threads on different groups at once, under MPI_THREAD_MULTIPLE. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "support/affine.h"
#include "support/ledger.h"
#include "support/shapes.h"

enum { THREADS = 3, ROUNDS = 25 };

typedef struct {
    pthread_t thread;
    int number;
    lwgrp_comm comm;
    Composition pending[ROUNDS];
} Worker;

static Worker workers[THREADS];
static lwgrp_comm world;

static void run_workers(void *(*work)(void *))
{
    for (int i = 0; i < THREADS; i++)
        expect_eq(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (int i = 0; i < THREADS; i++)
        expect_eq(pthread_join(workers[i].thread, NULL), 0);
}

static void hire_workers(void)
{
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &world));
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        OK(lwgrp_comm_dup(&world, &workers[i].comm));
    }
}

static void dismiss_workers(void)
{
    for (int i = 0; i < THREADS; i++)
        OK(lwgrp_comm_free(&workers[i].comm));
    OK(lwgrp_comm_free(&world));
}

static void *split_and_compose(void *argument)
{
    Worker *w = argument;
    const Members all = everybody(0);
    for (int round = 0; round < ROUNDS; round++) {
        const uint64_t seed = mix((uint64_t)w->number, round);
        const Members keys = everybody(seed);
        int colors[MAX_RANKS];
        for (int i = 0; i < job_size; i++)
            colors[i] = keys.addresses[i] % 3 == 2;
        const Members want = split_members(&all, colors, keys.addresses);

        lwgrp_comm part;
        lwgrp_comm range;
        lwgrp_request request = LWGRP_REQUEST_NULL;
        OK(lwgrp_comm_range(&world, job_size - 1, 0, -1, w->number, &range));
        start_composition(&w->pending[0], &range, seed);
        OK(lwgrp_comm_free(&range));
        OK(round % 2 ? lwgrp_comm_split(&w->comm, colors[job_rank], keys.addresses[job_rank], &part)
                     : lwgrp_comm_isplit(&w->comm, colors[job_rank], keys.addresses[job_rank],
                                         &part, &request));
        OK(lwgrp_wait(&request));
        OK(lwgrp_comm_index(&part));
        expect_composition(&part, seed);
        expect_and_free(&part, &want);
        finish_composition(&w->pending[0]);
    }
    return NULL;
}

START_TEST(threads_split_and_reduce_on_their_own_groups)
{
    hire_workers();
    const char *path = NULL;
    for (int i = 0; (path = algorithm_of("split", i)); i++) {
        tune("split=%s", path);
        run_workers(split_and_compose);
    }
    dismiss_workers();
}
END_TEST

static void *start_many(void *argument)
{
    Worker *w = argument;
    for (int i = 0; i < ROUNDS; i++)
        start_composition(&w->pending[i], &w->comm, mix((uint64_t)w->number, i));
    return NULL;
}

static void *finish_a_share_of_each(void *argument)
{
    const Worker *w = argument;
    for (int i = w->number; i < THREADS * ROUNDS; i += THREADS) {
        Composition *c = &workers[i / ROUNDS].pending[i % ROUNDS];
        for (int flag = i % 2; !flag;)
            OK(lwgrp_test(&c->request, &flag));
        finish_composition(c);
    }
    return NULL;
}

START_TEST(any_thread_completes_any_request)
{
    hire_workers();
    ledger.locks = 0;
    run_workers(start_many);
    expect(ledger.locks > 0, "the locks are not being counted");
    run_workers(finish_a_share_of_each);
    dismiss_workers();
}
END_TEST

static atomic_bool stop;

static void *keep_advancing(void *unused)
{
    while (!stop)
        OK(lwgrp_progress());
    return unused;
}

/* Rank 0 stays out of the library until the others have finished, which they need it for. */
START_TEST(a_helper_thread_advances_operations_while_the_program_is_away)
{
    hire_workers();
    pthread_t helper;
    stop = false;
    expect_eq(pthread_create(&helper, NULL, keep_advancing, NULL), 0);
    start_many(&workers[0]);
    for (int away = 0; away < 2; away++) {
        if ((job_rank == 0) != away)
            OK(MPI_Barrier(MPI_COMM_WORLD));
        else
            for (int i = 0; i < ROUNDS; i++)
                finish_composition(&workers[0].pending[i]);
    }
    stop = true;
    expect_eq(pthread_join(helper, NULL), 0);
    dismiss_workers();
}
END_TEST

static void *make_own_error(void *argument)
{
    const Worker *w = argument;
    const char *const words[THREADS] = {"-100", "-101", "-102"};
    expect(!*lwgrp_last_error(), "a new thread has the error \"%s\"", lwgrp_last_error());
    for (int i = 0; i < ROUNDS; i++) {
        const int error = lwgrp_comm_bcast(NULL, 0, MPI_INT, -100 - w->number, &w->comm);
        OK(lwgrp_comm_barrier(&w->comm));
        expect_error(error, MPI_ERR_ROOT, words[w->number]);
    }
    return NULL;
}

START_TEST(each_thread_has_its_own_last_error)
{
    hire_workers();
    run_workers(make_own_error);
    dismiss_workers();
}
END_TEST

static void *sum_on_communicators(void *argument)
{
    const Worker *w = argument;
    for (int i = 0; i < 100; i++) {
        MPI_Comm real;
        int sum = w->number + 1;
        OK(lwgrp_comm_to_mpicomm(&w->comm, &real));
        if (real == MPI_COMM_NULL)
            break;
        OK(MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, real));
        expect_eq(sum, (w->number + 1) * job_size);
        OK(MPI_Comm_free(&real));
    }
    return NULL;
}

START_TEST(threads_make_communicators_of_groups_whose_channels_look_alike)
{
    /* With one more group on rank 0, the two splits' first members have chosen one channel. */
    lwgrp_comm extra;
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &world));
    OK(lwgrp_comm_split(&world, job_rank == 0 ? 0 : MPI_UNDEFINED, 0, &extra));
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        OK(lwgrp_comm_split(&world, i < 2 ? 0 : MPI_UNDEFINED, i ? -job_rank : job_rank,
                            &workers[i].comm));
    }
    run_workers(sum_on_communicators);
    OK(lwgrp_comm_free(&extra));
    dismiss_workers();

    /* This dup's channel and that of id 8 are equal modulo the largest public tag. */
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &world));
    OK(lwgrp_comm_dup(&world, &workers[0].comm));
    OK(lwgrp_comm_range(&world, 0, job_size - 1, 1, 8, &workers[1].comm));
    run_workers(sum_on_communicators);
    dismiss_workers();
}
END_TEST

static void *exchange_with_holes(void *argument)
{
    enum { COUNT = 2000 };
    const Worker *w = argument;
    const int length = 2 * COUNT * w->comm.ring.group_size;
    int *sent = allocate((size_t)length, sizeof *sent);
    int *got = allocate((size_t)length, sizeof *got);
    MPI_Datatype spaced;
    OK(MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced));
    OK(MPI_Type_commit(&spaced));
    for (int round = 0; round < 400 && length > 0; round++) {
        for (int i = 0; i < length; i += 2)
            sent[i] = THREADS * round + w->number;
        OK(lwgrp_comm_alltoall(sent, got, COUNT, spaced, &w->comm));
        for (int i = 0; i < length; i += 2)
            expect(got[i] == sent[i], "thread %d got %d, not %d", w->number, got[i], sent[i]);
    }
    OK(MPI_Type_free(&spaced));
    free(sent);
    free(got);
    return NULL;
}

/* The grid has one row, so each column is one member. */
START_TEST(a_row_and_a_column_of_one_id_keep_their_copies_to_self_apart)
{
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &world));
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        OK(lwgrp_comm_range(&world, i ? job_rank : 0, i ? job_rank : job_size - 1, 1, 0,
                            &workers[i].comm));
    }
    run_workers(exchange_with_holes);
    dismiss_workers();
}
END_TEST

SUITE(MPI_THREAD_MULTIPLE, threads_make_communicators_of_groups_whose_channels_look_alike,
      a_row_and_a_column_of_one_id_keep_their_copies_to_self_apart,
      threads_split_and_reduce_on_their_own_groups, any_thread_completes_any_request,
      a_helper_thread_advances_operations_while_the_program_is_away,
      each_thread_has_its_own_last_error)
