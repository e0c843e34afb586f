/* Threads that send and receive on one group at once, under MPI_THREAD_MULTIPLE. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "support/affine.h"
#include "support/post.h"
#include "support/shapes.h"

enum { THREADS = 3, ROUNDS = 60 };

static Shape shape;

/* Each thread gets its number. Meanwhile the caller runs collectives on the same group. */
static void run_threads(const char *recipe, void *(*work)(void *))
{
    pthread_t threads[THREADS];
    int numbers[THREADS];
    shape = make_shape(recipe, 1);
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        expect_eq(pthread_create(&threads[i], NULL, work, &numbers[i]), 0);
    }
    OK(lwgrp_comm_index(&shape.comm));
    for (int i = 0; i < 10; i++)
        expect_composition(&shape.comm, (uint64_t)i);
    for (int i = 0; i < THREADS; i++)
        expect_eq(pthread_join(threads[i], NULL), 0);
    free_shape(&shape);
}

static void *exchange_on_own_tag(void *number)
{
    static const int lengths[] = {4, 900, 5000, 20000, 90000};
    const lwgrp_comm *comm = &shape.comm;
    const int tag = *(int *)number;
    for (int round = 0; round < ROUNDS; round++) {
        const int length = lengths[round % LENGTH(lengths)];
        const int dest = round % 7 ? right_of(comm) : shape.rank;
        const int source = round % 7 ? left_of(comm) : shape.rank;
        Letter out = write_letter(length, mix((uint64_t)tag, round));
        Letter in = blank_letter(length);
        lwgrp_request request;
        OK((round % 3 ? lwgrp_comm_isend : lwgrp_comm_issend)(out.bytes, length, MPI_BYTE, dest,
                                                              tag, comm, &request));
        if (round % 2)
            OK(lwgrp_comm_probe(source, tag, comm, MPI_STATUS_IGNORE));
        OK(lwgrp_comm_recv(in.bytes, length, MPI_BYTE, source, tag, comm, &in.status));
        OK(lwgrp_wait(&request));
        expect_status(&in.status, source, tag, length);
        read_letter(&in, length, mix((uint64_t)tag, round));
        free(out.bytes);
    }
    return NULL;
}

START_TEST(each_thread_gets_the_messages_of_its_tag_in_order)
{
    run_threads("create shuffle", exchange_on_own_tag);
    run_threads("create dup", exchange_on_own_tag);
}
END_TEST

static atomic_int times_received[THREADS * ROUNDS];

/* A receive is cancelled at once, so that the cancel races with its message. */
static void *take_any(void *number)
{
    for (int round = 0; round < ROUNDS; round++) {
        int value = -1;
        int cancelled = false;
        lwgrp_request request;
        MPI_Status status;
        send_int(*(int *)number * ROUNDS + round, right_of(&shape.comm), round, &shape.comm);
        OK(lwgrp_comm_irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, &shape.comm, &status,
                            &request));
        OK(lwgrp_cancel(&request));
        OK(lwgrp_wait(&request));
        OK(MPI_Test_cancelled(&status, &cancelled));
        times_received[cancelled ? receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, &shape.comm) : value]++;
    }
    return NULL;
}

START_TEST(threads_with_wildcards_get_each_message_once)
{
    run_threads("create dup incl", take_any);
    for (int i = 0; i < LENGTH(times_received); i++)
        expect_eq(times_received[i], 1);
}
END_TEST

SUITE(MPI_THREAD_MULTIPLE, each_thread_gets_the_messages_of_its_tag_in_order,
      threads_with_wildcards_get_each_message_once)
