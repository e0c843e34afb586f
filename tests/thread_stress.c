/* Several threads make every kind of call at random, on groups that overlap. */
#include <pthread.h>
#include <stdlib.h>

#include "support/affine.h"
#include "support/overlap.h"
#include "support/parcels.h"
#include "support/trial.h"

enum { THREADS = 4, OWN_GROUPS = GROUPS / THREADS, TRIALS = 24, ROUNDS = 60 };

typedef struct {
    pthread_t thread;
    uint64_t seed;   /* the same on all members */
    Shape *shapes;   /* OWN_GROUPS of the one family that all threads use */
    Shape family;    /* its own, since the descriptor functions of a family share one tag */
    MPI_Comm parent; /* for lwgrp_comm_create */
    int first_id;
    Trial *trials[TRIALS];
    const Entry *entries[TRIALS];
    Exchange *exchanges[OWN_GROUPS];
} Worker;

/* Trials call MPI's collectives while they are made, so the main thread makes them. */
static void prepare_trials(Worker *w)
{
    int known = 0;
    while (entries[known].name)
        known++;
    for (int i = 0; i < TRIALS;) {
        const Entry *entry = w->entries[i] = &entries[draw(&w->seed, known)];
        const Case c = draw_case(entry->collective, w->seed);
        w->trials[i] =
            make_trial(&c, entry->style >= DESCRIPTOR ? &w->family : &w->shapes[i % OWN_GROUPS]);
        if (suits(w->trials[i], entry))
            i++;
        else
            free_trial(w->trials[i]);
    }
}

static void run_trials(Worker *w, uint64_t seed)
{
    lwgrp_request requests[TRIALS] = {LWGRP_REQUEST_NULL};
    const int first = draw(&seed, TRIALS - 4);
    for (int i = first; i < first + 4; i++) {
        Arguments a = arm(w->trials[i]);
        a.request = &requests[i];
        OK(w->entries[i]->call(&a));
    }
    complete_somehow(4, requests + first, mix(seed, job_rank));
    for (int i = first; i < first + 4; i++)
        expect_result(w->trials[i]);
}

/* A sparse exchange, beside a ring of the program's own messages, which is awaited both ways. */
static void exchange_parcels(const Worker *w, uint64_t seed)
{
    const int which = draw(&seed, OWN_GROUPS);
    lwgrp_request requests[2] = {LWGRP_REQUEST_NULL};
    MPI_Request mpi[2];
    MPI_Status status;
    int left = -1;
    OK(MPI_Irecv(&left, 1, MPI_INT, MPI_ANY_SOURCE, 0, w->parent, &mpi[0]));
    OK(MPI_Issend(&job_rank, 1, MPI_INT, (job_rank + 1) % job_size, 0, w->parent, &mpi[1]));
    OK(lwgrp_request_adopt(&mpi[0], &status, &requests[0]));
    OK(start_exchange(w->exchanges[which], &w->shapes[which].comm,
                      draw(&seed, 2) ? &requests[1] : NULL));
    OK(lwgrp_wait_mpi(2, mpi, MPI_STATUSES_IGNORE));
    for (int count = 0, indices[2]; count != MPI_UNDEFINED;)
        OK(lwgrp_testsome(2, requests, &count, indices));
    expect_eq(left, (job_rank + job_size - 1) % job_size);
    expect_eq(status.MPI_SOURCE, left);
    expect_parcels(w->exchanges[which]);
}

static void connect_and_send(const Shape *parent, uint64_t seed)
{
    lwgrp_comm comm;
    const int hop = draw(&seed, parent->size);
    const int to = (parent->rank + hop) % parent->size;
    const int from = (parent->rank + parent->size - hop) % parent->size;
    int sender = -1;
    OK(lwgrp_comm_split(&parent->comm, 0, 0, &comm));
    OK(lwgrp_comm_connect(&comm, 1, &from));
    OK(lwgrp_comm_sendrecv(&parent->rank, 1, MPI_INT, to, 0, &sender, 1, MPI_INT, MPI_ANY_SOURCE, 0,
                           &comm, MPI_STATUS_IGNORE));
    expect_eq(sender, from);
    OK(lwgrp_comm_free(&comm));
}

static void expect_communicator(const lwgrp_comm *comm, const Members *members, int mark)
{
    MPI_Comm real;
    OK(lwgrp_comm_to_mpicomm(comm, &real));
    if (real == MPI_COMM_NULL)
        return;
    const int mine[2] = {job_rank, mark};
    int all[MAX_RANKS][2];
    OK(MPI_Allgather(mine, 2, MPI_INT, all, 2, MPI_INT, real));
    for (int rank = 0; rank < members->size; rank++) {
        expect_eq(all[rank][0], members->addresses[rank]);
        expect_eq(all[rank][1], mark);
    }
    OK(MPI_Comm_free(&real));
}

static Members subset(const Worker *w, const Shape *parent, uint64_t seed, lwgrp_comm *out)
{
    lwgrp_comm indexed;
    int ranks[MAX_RANKS];
    Members want = parent->members;
    OK(lwgrp_comm_dup(&parent->comm, &indexed));
    OK(lwgrp_comm_index(&indexed));
    const bool lists = draw(&seed, 2);
    shuffle(seed, parent->size, ranks);
    for (int i = 0; i < parent->size; i++) {
        int rank = -1;
        OK(lwgrp_comm_address(&indexed, lists ? ranks[i] : parent->size - 1 - i,
                              &want.addresses[i]));
        OK(lwgrp_comm_rank_of(&indexed, parent->members.addresses[i], &rank));
        expect_eq(rank, i);
    }
    const int id = w->first_id + (int)(parent - w->shapes);
    OK(lists ? lwgrp_comm_incl(&indexed, parent->size, ranks, id, out)
             : lwgrp_comm_range(&indexed, parent->size - 1, 0, -1, id, out));
    OK(lwgrp_comm_free(&indexed));
    return want;
}

static Members split_in_levels(const Shape *parent, lwgrp_comm *out)
{
    lwgrp_comm levels[2];
    lwgrp_comm leaders;
    OK(lwgrp_comm_split_levels(&parent->comm, "one place", &levels[0], &levels[1]));
    OK(lwgrp_comm_split_bin_2level(&levels[0], &levels[1], 2, 1, out, &leaders));
    expect_eq(leaders.ring.group_size, parent->rank == 0);
    OK(lwgrp_comm_free(&levels[0]));
    OK(lwgrp_comm_free(&levels[1]));
    OK(lwgrp_comm_free(&leaders));
    return parent->members;
}

static Members split_by_parity(const Shape *parent, int way, lwgrp_comm *out)
{
    int colors[MAX_RANKS];
    int strings = 0;
    int id = 0;
    for (int i = 0; i < parent->size; i++)
        colors[i] = i % 2;
    const int color = parent->rank % 2;
    const char *string = color ? "odd" : "even";
    OK(lwgrp_comm_rank_str(&parent->comm, string, &strings, &id));
    expect_eq(id, color);
    if (way == 0)
        OK(lwgrp_comm_split(&parent->comm, color, 0, out));
    else
        OK(way == 1 ? lwgrp_comm_split_bin(&parent->comm, 2, color, out)
                    : lwgrp_comm_split_str(&parent->comm, string, 0, out));
    return split_members(&parent->members, colors, NULL);
}

static Members through_descriptors(const Shape *parent, lwgrp_comm *out)
{
    lwgrp_ring ring;
    lwgrp_chain chain;
    lwgrp_logring logring;
    OK(lwgrp_ring_split_bin(3, 2, &parent->comm.ring, &ring));
    OK(lwgrp_logring_build_from_ring(&ring, &logring));
    expect_ring(&ring, &logring, &parent->members);
    OK(lwgrp_logring_free(&logring));
    OK(lwgrp_chain_build_from_ring(&ring, &chain));
    OK(lwgrp_comm_build_from_chain(&chain, out));
    return parent->members;
}

static Members construct(Worker *w, uint64_t seed, lwgrp_comm *out)
{
    const Shape *parent = &w->shapes[draw(&seed, OWN_GROUPS)];
    lwgrp_request request;
    Members want;
    switch (draw(&seed, 7)) {
    case 0:
        want = start_child(parent, seed, out, &request);
        OK(lwgrp_wait(&request));
        return want;
    case 1:
        return subset(w, parent, seed, out);
    case 2:
        return split_in_levels(parent, out);
    case 3:
        return split_by_parity(parent, draw(&seed, 3), out);
    case 4:
        return through_descriptors(&w->family, out);
    case 5:
        OK(lwgrp_comm_copy(&parent->comm, out));
        return parent->members;
    default:
        OK(lwgrp_comm_create(w->parent, out));
        return everybody(0);
    }
}

static void *work(void *argument)
{
    Worker *w = argument;
    for (int round = 0; round < ROUNDS; round++) {
        const uint64_t seed = mix(w->seed, round);
        lwgrp_comm made;
        run_trials(w, seed);
        if (round % 4 == 1)
            OK(lwgrp_progress_thread((int)(mix(seed, job_rank) % 2)));
        if (round % 4 == 2)
            exchange_parcels(w, seed);
        if (round % 4 == 3)
            connect_and_send(&w->shapes[round / 4 % OWN_GROUPS], seed);
        const Members want = construct(w, seed, &made);
        expect_composition(&made, seed);
        if (round % 3 == 0)
            expect_communicator(&made, &want, w->first_id);
        expect_and_free(&made, &want);
    }
    return NULL;
}

START_TEST(threads_make_every_call_on_overlapping_groups)
{
    static Worker workers[THREADS];
    Shape shapes[GROUPS];
    make_overlapping(shapes, shared_seed());
    for (int i = 0; i < THREADS; i++) {
        Worker *w = &workers[i];
        *w = (Worker){.seed = mix(shared_seed(), i),
                      .shapes = &shapes[(ptrdiff_t)i * OWN_GROUPS],
                      .family = make_shape("create shuffle", 1),
                      .first_id = 1 + i * OWN_GROUPS};
        OK(MPI_Comm_dup(MPI_COMM_WORLD, &w->parent));
        prepare_trials(w);
        for (int j = 0; j < OWN_GROUPS; j++)
            w->exchanges[j] = draw_exchange(&w->shapes[j], WORD_KINDS, 8, 200, mix(w->seed, j));
    }
    for (int i = 0; i < THREADS; i++)
        expect_eq(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (Worker *w = workers; w < workers + THREADS; w++)
        expect_eq(pthread_join(w->thread, NULL), 0);
    OK(lwgrp_progress_thread(0));
    for (Worker *w = workers; w < workers + THREADS; w++) {
        for (int i = 0; i < OWN_GROUPS; i++)
            free_exchange(w->exchanges[i]);
        for (int i = 0; i < TRIALS; i++)
            free_trial(w->trials[i]);
        free_shape(&w->family);
        OK(MPI_Comm_free(&w->parent));
    }
    for (int i = 0; i < GROUPS; i++)
        free_shape(&shapes[i]);
}
END_TEST

SUITE(MPI_THREAD_MULTIPLE, threads_make_every_call_on_overlapping_groups)
