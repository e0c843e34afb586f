/* Messages through shared memory. Needs at least 2 ranks, and no LWGRP_TUNE. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "support/affine.h"
#include "support/ledger.h"
#include "support/trial.h"

START_TEST(no_collective_or_split_on_one_node_sends_through_mpi)
{
    Shape shape = make_shape("create shuffle", 1);
    for (const Entry *entry = entries; entry->name; entry++) {
        for (int count = 1; count <= 9000; count *= 9000) {
            Trial *trial = make_trial(&(Case){entry->collective, DOUBLE, count, true}, &shape);
            const Arguments a = arm(trial);
            trying("%s: %s", entry->name, describe(trial));
            ledger.messages = 0;
            OK(call_and_wait(entry, &a));
            expect_eq(ledger.messages, 0);
            expect_result(trial);
            free_trial(trial);
        }
    }
    lwgrp_comm made[3];
    lwgrp_ring ring;
    OK(lwgrp_comm_split_str(&shape.comm, "all", 0, &made[0]));
    OK(lwgrp_comm_dup(&made[0], &made[1]));
    OK(lwgrp_comm_build_from_chain(&shape.chain, &made[2]));
    OK(lwgrp_ring_split_bin(2, job_rank % 2, &made[2].ring, &ring));
    for (int i = 0; i < LENGTH(made); i++)
        expect_and_free(&made[i], &shape.members);
    expect_eq(ledger.messages, 0);
    free_shape(&shape);
}
END_TEST

START_TEST(just_the_messages_between_nodes_go_through_mpi)
{
    const char *const placements[] = {"abbbbbcc", "ab", "aab", "abcdefgh"};
    for (int i = 0; i < LENGTH(placements); i++) {
        const char *letters = placements[i];
        const int n = (int)strlen(letters);
        int sent[MAX_RANKS] = {0};
        int got[MAX_RANKS];
        uint64_t elsewhere = 0;
        for (int rank = 0; rank < job_size; rank++)
            elsewhere |= (uint64_t)(letters[rank % n] != letters[job_rank % n]) << rank;
        place_on_nodes(letters);
        Shape shape = make_shape("create", 1);
        ledger.destinations = 0;
        OK(lwgrp_tune("alltoall=pairwise"));
        OK(lwgrp_comm_alltoall(sent, got, 1, MPI_INT, &shape.comm));
        expect_eq(ledger.destinations, elsewhere);
        free_shape(&shape);
    }
}
END_TEST

START_TEST(a_wait_lets_mpi_advance_the_programs_own_send)
{
    enum { BYTES = 4 << 20 };
    char *data = allocate(BYTES, 1);
    Shape shape = make_shape("create", 1);
    MPI_Request request = MPI_REQUEST_NULL;
    for (int testing = 0; testing < 2; testing++) {
        lwgrp_request barrier;
        data[BYTES - 1] = (char)(job_rank == 0);
        if (job_rank == 0)
            OK(MPI_Isend(data, BYTES, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request));
        if (job_rank == 1)
            OK(MPI_Recv(data, BYTES, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        OK(testing ? lwgrp_comm_ibarrier(&shape.comm, &barrier) : lwgrp_comm_barrier(&shape.comm));
        for (int done = !testing; !done;)
            OK(lwgrp_test(&barrier, &done));
        OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
        expect_eq(data[BYTES - 1], job_rank < 2);
    }
    free_shape(&shape);
    free(data);
}
END_TEST

START_TEST(long_messages_in_opposite_orders_neither_block_each_other_nor_are_copied)
{
    enum { COUNT = 16 << 20 };
    tune("scratch=0");
    Shape shape = make_shape("create", 1);
    lwgrp_comm groups[2];
    lwgrp_request requests[2];
    int *data[2];
    for (int g = 0; g < 2; g++) {
        OK(lwgrp_comm_split(&shape.comm, job_rank < 2 ? 0 : MPI_UNDEFINED, 0, &groups[g]));
        data[g] = allocate(job_rank < 2 ? COUNT : 0, sizeof(int));
        for (int i = 0; job_rank == 0 && i < COUNT; i++)
            data[g][i] = i + g;
    }
    ledger.peak_bytes = ledger.bytes;
    for (int i = 0; i < 2; i++) {
        const int g = (i + job_rank) % 2;
        OK(lwgrp_comm_ibcast(data[g], COUNT, MPI_INT, 0, &groups[g], &requests[g]));
        /* The receiver needs the second message while the first is ahead of it. */
        if (job_rank == 1)
            OK(lwgrp_wait(&requests[g]));
    }
    OK(lwgrp_waitall(2, requests));
    expect(ledger.peak_bytes - ledger.bytes < 64 << 10, "a message was copied");
    for (int g = 0; g < 2; g++) {
        for (int i = 0; job_rank < 2 && i < COUNT; i++)
            expect(data[g][i] == i + g, "element %d of group %d is %d", i, g, data[g][i]);
        OK(lwgrp_comm_free(&groups[g]));
        free(data[g]);
    }
    free_shape(&shape);
}
END_TEST

/* Each 32-bit word of an element is a number of its own. */
static void add_words(void *in, void *inout, int *count, MPI_Datatype *type)
{
    int size = 0;
    MPI_Type_size(*type, &size);
    for (int i = 0; i < *count * (size / 4); i++)
        ((int *)inout)[i] += ((const int *)in)[i];
}

static void sum_from_read_only_memory(const lwgrp_comm *comm, int words, int count, MPI_Op op)
{
    const size_t bytes = (size_t)words * (size_t)count * sizeof(int);
    int *in = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int *out = allocate(bytes, 1);
    MPI_Datatype type;
    OK(MPI_Type_contiguous(words, MPI_INT, &type));
    OK(MPI_Type_commit(&type));
    for (int i = 0; i < words * count; i++)
        in[i] = i + job_rank;
    expect_eq(mprotect(in, bytes, PROT_READ), 0);
    OK(lwgrp_comm_allreduce(in, out, count, type, op, comm));
    for (int i = 0; i < words * count; i++)
        expect(out[i] == job_size * i + job_size * (job_size - 1) / 2, "word %d is wrong", i);
    OK(MPI_Type_free(&type));
    munmap(in, bytes);
    free(out);
}

START_TEST(elements_of_any_size_may_lie_across_the_end_of_a_ring)
{
    MPI_Op op;
    OK(MPI_Op_create(add_words, true, &op));
    for (int tiny = 0; tiny < 2; tiny++) {
        tune("shared=%dK", tiny ? 3 * job_size : 1024);
        Shape shape = make_shape("create", 1);
        sum_from_read_only_memory(&shape.comm, 3, 100003, op);
        sum_from_read_only_memory(&shape.comm, 1 << 18, 3, op);
        /* The library's own kernel folds these 12 bytes straight from the ring. */
        Trial *trial = make_trial(&(Case){ALLREDUCE, DOUBLE_INT, 50021}, &shape);
        run_every_way(trial, false, "");
        free_trial(trial);
        free_shape(&shape);
    }
    OK(MPI_Op_free(&op));
}
END_TEST

/* Rank 1 waits on one group, so it reads the ring, while rank 0 floods another. */
START_TEST(unexpected_messages_take_bounded_memory_and_none_is_lost)
{
    enum { CALLS = 8000, COUNT = 500 };
    static int data[CALLS][COUNT];
    static lwgrp_request requests[CALLS];
    Shape shape = make_shape("create", 1);
    lwgrp_comm flooded;
    lwgrp_comm awaited;
    OK(lwgrp_comm_range(&shape.comm, 0, 1, 1, 0, &flooded));
    OK(lwgrp_comm_range(&shape.comm, 0, 1, 1, 1, &awaited));
    ledger.peak_bytes = ledger.bytes;
    const long before = ledger.bytes;
    for (int i = 0; job_rank == 0 && i < CALLS; i++) {
        data[i][COUNT - 1] = i;
        OK(lwgrp_comm_ibcast(data[i], COUNT, MPI_INT, 0, &flooded, &requests[i]));
    }
    for (const double start = MPI_Wtime(); job_rank == 0 && MPI_Wtime() < start + 0.3;)
        OK(lwgrp_progress());
    OK(lwgrp_comm_barrier(&awaited));
    if (job_rank == 1)
        expect(ledger.peak_bytes - before < 8 << 20, "%ld bytes", ledger.peak_bytes - before);
    for (int i = 0; job_rank == 1 && i < CALLS; i++) {
        OK(lwgrp_comm_bcast(data[0], COUNT, MPI_INT, 0, &flooded));
        expect_eq(data[0][COUNT - 1], i);
    }
    OK(lwgrp_waitall(CALLS, requests));
    OK(lwgrp_comm_free(&flooded));
    OK(lwgrp_comm_free(&awaited));
    free_shape(&shape);
}
END_TEST

/* Each member sends more than a ring holds to the next, before it receives anything. */
START_TEST(senders_that_find_their_rings_full_empty_them_for_each_other)
{
    enum { CALLS = 3000 };
    Shape shape = make_shape("create", 1);
    lwgrp_comm pairs[2];
    for (int receives = 0; receives < 2; receives++) {
        const int sender = (job_rank + job_size - receives) % job_size;
        OK(lwgrp_comm_incl(&shape.comm, 2, (const int[]){sender, (sender + 1) % job_size}, sender,
                           &pairs[receives]));
    }
    for (int receives = 0; receives < 2; receives++) {
        for (int i = 0; i < CALLS; i++) {
            int value = receives ? -1 : i;
            OK(lwgrp_comm_bcast(&value, 1, MPI_INT, 0, &pairs[receives]));
            expect_eq(value, i);
        }
        OK(lwgrp_comm_free(&pairs[receives]));
    }
    free_shape(&shape);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, no_collective_or_split_on_one_node_sends_through_mpi,
      just_the_messages_between_nodes_go_through_mpi, a_wait_lets_mpi_advance_the_programs_own_send,
      long_messages_in_opposite_orders_neither_block_each_other_nor_are_copied,
      elements_of_any_size_may_lie_across_the_end_of_a_ring,
      unexpected_messages_take_bounded_memory_and_none_is_lost,
      senders_that_find_their_rings_full_empty_them_for_each_other)
