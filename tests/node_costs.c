/* What leaves a node, and what a group pays for its levels. Needs 8 ranks.
 *
 * Messages within a pretend node go through shared memory. So the ledger, which counts those
 * through MPI, counts just those that leave the node.
 */
#include <stdlib.h>

#include "support/ledger.h"
#include "support/trial.h"

enum { VECTOR_BYTES = 256 << 10, SLACK = 2 << 10 };

static long sum_over_job(long own)
{
    OK(MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD));
    return own;
}

/* The bytes that all members send between nodes in one call. */
static long bytes_between_nodes(const Shape *shape, Collective collective, int count)
{
    Trial *trial = make_trial(&(Case){collective, DOUBLE, count, true, .seed = 3}, shape);
    trying("%s: %s", name_of(collective), describe(trial));
    const Arguments a = arm(trial);
    ledger.sent_bytes = ledger.messages = 0;
    OK(call_and_wait(entry_of(collective, BLOCKING), &a));
    const long bytes = ledger.sent_bytes;
    expect_result(trial);
    free_trial(trial);
    return sum_over_job(bytes);
}

START_TEST(a_long_vector_crosses_between_two_nodes_no_more_often_than_it_must)
{
    static const char *const placements[] = {"aaaabbbb", "abababab", "abbabbab"};
    static const char *const recipes[] = {"create", "create shuffle", "create dup", "create incl"};
    static const struct {
        Collective collective;
        int crossings;
    } calls[] = {
        {BCAST, 1}, {REDUCE, 1}, {ALLREDUCE, 2}, {ALLGATHER, 1}, {REDUCE_SCATTER_BLOCK, 1}};
    for (int i = 0; i < LENGTH(placements) * LENGTH(recipes); i++) {
        place_on_nodes(placements[i % LENGTH(placements)]);
        Shape shape = make_shape(recipes[i / LENGTH(placements)], (uint64_t)i);
        for (int c = 0; c < LENGTH(calls); c++) {
            const int blocks = has(calls[c].collective, SENDS_EACH | GETS_EACH) ? job_size : 1;
            const int count = VECTOR_BYTES / (int)sizeof(double) / blocks;
            const long least = (long)calls[c].crossings * VECTOR_BYTES;
            const long bytes = bytes_between_nodes(&shape, calls[c].collective, count);
            expect(bytes >= least && bytes <= least + SLACK, "%ld bytes, not %ld", bytes, least);
            if (i == 0) {
                OK(lwgrp_tune("levels=1"));
                expect(bytes_between_nodes(&shape, calls[c].collective, count) > least * 3 / 2,
                       "levels=1 sends no more");
                OK(lwgrp_tune(""));
            }
        }
        free_shape(&shape);
    }
}
END_TEST

START_TEST(a_short_call_sends_one_message_each_way_between_two_nodes)
{
    static const char *const recipes[] = {"create", "create dup dup", "create shuffle",
                                          "create range"};
    static const struct {
        Collective collective;
        int messages;
    } calls[] = {{BARRIER, 2}, {ALLREDUCE, 2}};
    place_on_nodes("aaaabbbb");
    for (int r = 0; r < LENGTH(recipes); r++) {
        Shape shape = make_shape(recipes[r], 1);
        const int groups = job_size / shape.size;
        for (int c = 0; c < LENGTH(calls); c++) {
            bytes_between_nodes(&shape, calls[c].collective, 1);
            expect_eq(messages_of_all(), groups * calls[c].messages);
        }
        free_shape(&shape);
    }
    Shape root = make_shape("create", 1);
    static const Collective one_way[] = {BCAST, REDUCE, GATHER, SCATTER};
    for (int c = 0; c < LENGTH(one_way); c++) {
        bytes_between_nodes(&root, one_way[c], 1);
        expect_eq(messages_of_all(), 1);
    }
    /* Each member has one other in its lane. */
    bytes_between_nodes(&root, ALLTOALL, 1);
    expect_eq(messages_of_all(), job_size);
    free_shape(&root);
}
END_TEST

/* The pipeline sends the vector once from each member but the last. Two levels send it more often.
 */
START_TEST(a_scan_that_fills_a_pipeline_runs_flat)
{
    enum { LONG_BYTES = 1 << 20 };
    place_on_nodes("aaaabbbb");
    OK(lwgrp_tune("shared=0"));
    Shape shape = make_shape("create", 1);
    const long pipeline = (job_size - 1L) * LONG_BYTES;
    expect_eq(bytes_between_nodes(&shape, SCAN, LONG_BYTES / sizeof(double)), pipeline);
    OK(lwgrp_tune("levels=2"));
    expect(bytes_between_nodes(&shape, SCAN, LONG_BYTES / sizeof(double)) > pipeline,
           "levels=2 runs flat too");
    free_shape(&shape);
}
END_TEST

/* All messages of a split, one short call on its result, and a free. */
static long messages_of_a_short_life(const char *letters, const char *settings)
{
    lwgrp_comm root;
    lwgrp_comm child;
    int one = 1;
    place_on_nodes(letters);
    tune("shared=0,%s", settings);
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &root));
    ledger.messages = 0;
    OK(lwgrp_comm_split(&root, 0, (int)(mix(1, job_rank) % 1000), &child));
    OK(lwgrp_comm_allreduce(MPI_IN_PLACE, &one, 1, MPI_INT, MPI_SUM, &child));
    OK(lwgrp_comm_free(&child));
    expect_eq(one, job_size);
    const long messages = messages_of_all();
    OK(lwgrp_comm_free(&root));
    return messages;
}

START_TEST(a_group_that_lives_for_one_short_call_sends_nothing_for_its_levels)
{
    static const char *const settings[] = {"", "split.small=0"};
    for (int i = 0; i < LENGTH(settings); i++) {
        const long on_one_node = messages_of_a_short_life("a", settings[i]);
        expect(messages_of_a_short_life("aaaabbbb", settings[i]) <= on_one_node, "on even nodes");
        expect_eq(messages_of_a_short_life("aabccccc", settings[i]), on_one_node);
    }
}
END_TEST

START_TEST(a_group_searches_for_its_levels_only_once)
{
    place_on_nodes("aabccccc");
    Shape shape = make_shape("create shuffle", 1);
    long messages[3];
    for (int i = 0; i < LENGTH(messages); i++) {
        bytes_between_nodes(&shape, ALLREDUCE, VECTOR_BYTES / sizeof(double));
        messages[i] = messages_of_all();
    }
    expect(messages[1] < messages[0], "the second call sent %ld messages, and the first %ld",
           messages[1], messages[0]);
    expect_eq(messages[2], messages[1]);
    free_shape(&shape);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_long_vector_crosses_between_two_nodes_no_more_often_than_it_must,
      a_short_call_sends_one_message_each_way_between_two_nodes,
      a_scan_that_fills_a_pipeline_runs_flat,
      a_group_that_lives_for_one_short_call_sends_nothing_for_its_levels,
      a_group_searches_for_its_levels_only_once)
