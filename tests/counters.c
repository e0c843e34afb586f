/* The counters, and what they show of domains. Needs 8 ranks. */
#include <stdlib.h>

#include "support/counts.h"
#include "support/ledger.h"
#include "support/trial.h"

/* Rank 0 sends one message to rank 1. */
static Counts counts_of_a_message(int bytes)
{
    Shape s = make_shape("create", 1);
    char *data = allocate((size_t)bytes, 1);
    const Counts before = counts_now();
    ledger.messages = ledger.sent_bytes = 0;
    if (job_rank == 0)
        OK(lwgrp_comm_send(data, bytes, MPI_BYTE, 1, 0, &s.comm));
    if (job_rank == 1)
        OK(lwgrp_comm_recv(data, bytes, MPI_BYTE, 0, 0, &s.comm, MPI_STATUS_IGNORE));
    const Counts counts = counts_since(before);
    expect_eq(counts.messages, ledger.messages);
    expect_eq(counts.bytes, ledger.sent_bytes);
    free(data);
    free_shape(&s);
    return counts;
}

START_TEST(each_byte_of_a_message_is_counted_once_where_it_moves)
{
    static const int sizes[] = {0, 8, 700, 4096, 20000, 300000};
    for (int i = 0; i < 3 * LENGTH(sizes); i++) {
        enum { NEAR, FAR, THROUGH_MPI } const way = i % 3;
        const int bytes = sizes[i / 3];
        trying("%d bytes, way %d", bytes, way);
        place_in_domains(way == FAR ? "ab" : "a");
        tune("shared.pull=off%s", way == THROUGH_MPI ? ",shared=0" : "");
        const Counts counts = counts_of_a_message(bytes);
        const int shared = way == THROUGH_MPI ? 0 : bytes;
        expect_eq(counts.written, job_rank == 0 ? shared : 0);
        expect_eq(counts.read, job_rank == 1 ? shared : 0);
        expect_eq(counts.read_far, way == FAR ? counts.read : 0);
        expect(job_rank != 0 || (way == THROUGH_MPI ? counts.bytes >= bytes : counts.records > 0),
               "the message is not counted");
    }
}
END_TEST

START_TEST(an_unknown_name_is_refused_with_the_list)
{
    MPI_Count value = 7;
    expect_error(lwgrp_counter("shared", &value), MPI_ERR_ARG,
                 "\"shared\" shared.written shared.read~ shared.read_far shared.records "
                 "mpi.messages mpi.bytes");
    expect_eq(value, 7);
    expect_error(lwgrp_counter(NULL, &value), MPI_ERR_ARG, "name~is~NULL");
    expect_error(lwgrp_counter("mpi.bytes", NULL), MPI_ERR_ARG, "value~is~NULL");
}
END_TEST

enum { VECTOR_BYTES = 256 << 10, SLACK = 2 << 10 };

static Counts total_of_a_call(const Shape *shape, Collective collective, Style style)
{
    const int blocks = has(collective, SENDS_EACH | GETS_EACH) ? job_size : 1;
    const int count = VECTOR_BYTES / (int)sizeof(double) / blocks;
    Trial *trial = make_trial(&(Case){collective, DOUBLE, count, true, .seed = 3}, shape);
    trying("%s: %s", name_of(collective), describe(trial));
    const Arguments a = arm(trial);
    const Counts before = counts_now();
    OK(call_and_wait(entry_of(collective, style), &a));
    const Counts counts = counts_since(before);
    expect_result(trial);
    free_trial(trial);
    return total_of(counts);
}

/* A non-blocking call goes through MPI where it cannot be pulled, and then reads less. */
START_TEST(a_long_vector_crosses_between_two_domains_no_more_often_than_it_must)
{
    static const char *const placements[] = {"aaaabbbb", "abababab", "abbabbab"};
    static const char *const recipes[] = {"create", "create shuffle", "create dup", "create incl"};
    static const Collective calls[] = {BCAST, REDUCE, ALLREDUCE, ALLGATHER, REDUCE_SCATTER_BLOCK};
    for (int i = 0; i < LENGTH(placements) * LENGTH(recipes); i++) {
        place_in_domains(placements[i % LENGTH(placements)]);
        Shape shape = make_shape(recipes[i / LENGTH(placements)], (uint64_t)i);
        for (int c = 0; c < LENGTH(calls); c++) {
            const Style style = (i + c) % 2 ? BLOCKING : NONBLOCKING;
            const long long least = (calls[c] == ALLREDUCE ? 2 : 1) * VECTOR_BYTES;
            const Counts total = total_of_a_call(&shape, calls[c], style);
            expect((total.read_far >= least || total.messages > 0) &&
                       total.read_far <= least + SLACK,
                   "%lld bytes, not %lld", total.read_far, least);
        }
        free_shape(&shape);
    }
}
END_TEST

/* Between nodes it goes through MPI, and so each node's domains are crossed on their own. */
START_TEST(the_stages_on_a_node_keep_to_its_domains)
{
    static const Collective calls[] = {REDUCE, ALLREDUCE, ALLGATHER, REDUCE_SCATTER_BLOCK};
    place_on_nodes("aaaabbbb");
    place_in_domains("aabb");
    Shape shape = make_shape("create dup", 1);
    for (int c = 0; c < LENGTH(calls); c++) {
        const long long halves = calls[c] == ALLREDUCE ? 8 : calls[c] == REDUCE ? 5 : 4;
        const long long far = total_of_a_call(&shape, calls[c], BLOCKING).read_far;
        expect(far <= halves * VECTOR_BYTES / 2 + SLACK, "%lld bytes are read far", far);
    }
    free_shape(&shape);
}
END_TEST

START_TEST(a_bcast_and_an_allgather_write_their_data_once)
{
    static const char *const recipes[] = {"create", "create shuffle", "create incl"};
    OK(lwgrp_tune("shared.pull=off"));
    for (int r = 0; r < LENGTH(recipes); r++) {
        Shape shape = make_shape(recipes[r], 1);
        for (int gathers = 0; gathers < 2; gathers++) {
            const Counts total = total_of_a_call(&shape, gathers ? ALLGATHER : BCAST, BLOCKING);
            expect(total.written >= VECTOR_BYTES && total.written <= VECTOR_BYTES + SLACK,
                   "%lld bytes are written", total.written);
        }
        free_shape(&shape);
    }
}
END_TEST

SUITE(MPI_THREAD_SINGLE, each_byte_of_a_message_is_counted_once_where_it_moves,
      an_unknown_name_is_refused_with_the_list,
      a_long_vector_crosses_between_two_domains_no_more_often_than_it_must,
      the_stages_on_a_node_keep_to_its_domains, a_bcast_and_an_allgather_write_their_data_once)
