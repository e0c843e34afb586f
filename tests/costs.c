/* What a call may spend, in allocations, locks, bytes, messages and rounds.
 *
 * Only messages through MPI are counted, so the tests of those turn shared memory off.
 */
#include "support/ledger.h"
#include "support/trial.h"
#include <math.h>

static void run(Trial *trial, const Entry *entry)
{
    trying("%s: %s", entry->name, describe(trial));
    const Arguments a = arm(trial);
    ledger.allocations = ledger.messages = 0;
    ledger.peak_bytes = ledger.bytes;
    OK(call_and_wait(entry, &a));
    expect_result(trial);
}

START_TEST(a_short_blocking_call_allocates_nothing)
{
    Shape shape = make_shape("create shuffle", 1);
    for (const Entry *entry = entries; entry->name; entry++) {
        for (int in_place = 0; in_place < 2 && entry->style != NONBLOCKING; in_place++) {
            Trial *trial = make_trial(
                &(Case){entry->collective, in_place ? DOUBLE : VECTOR, 2, true, in_place}, &shape);
            run(trial, entry);
            expect_eq(ledger.allocations, 0);
            free_trial(trial);
        }
    }
    free_shape(&shape);
}
END_TEST

START_TEST(a_short_nonblocking_call_allocates_nothing_in_the_steady_state)
{
    /* A message that comes early is stored, and those of different calls may pile up. */
    enum { CALLS = 200, LESS_THAN_A_RING = 32 };
    Shape shape = make_shape("create shuffle", 1);
    for (const Entry *entry = entries; entry->name; entry++) {
        if (entry->style != NONBLOCKING)
            continue;
        Trial *trial = make_trial(&(Case){entry->collective, DOUBLE, 2, true}, &shape);
        long allocations = 0;
        for (int i = 0; i < CALLS; i++) {
            run(trial, entry);
            allocations += i > 0 ? ledger.allocations : 0;
            if (i % LESS_THAN_A_RING == 0)
                OK(MPI_Barrier(MPI_COMM_WORLD));
        }
        expect(allocations <= (job_size > 2 ? job_size : 0), "%ld allocations", allocations);
        free_trial(trial);
    }
    free_shape(&shape);
}
END_TEST

START_TEST(a_program_with_one_thread_takes_no_lock)
{
    ledger.locks = 0;
    place_on_nodes("aab");
    Shape shape = make_shape("create shuffle dup index range", 1);
    for (const Entry *entry = entries; entry->name; entry++) {
        Trial *trial = make_trial(&(Case){entry->collective, VECTOR, 3000, true}, &shape);
        run(trial, entry);
        free_trial(trial);
    }
    free_shape(&shape);
    expect_eq(ledger.locks, 0);
}
END_TEST

/* The bounds are those of docs/performance.md. */
static void expect_split_within(const lwgrp_comm *parent, const char *algorithm, int rounds,
                                double bytes)
{
    lwgrp_comm child;
    trying("the %s split", algorithm);
    tune("split=%s", algorithm);
    ledger.rounds = ledger.sent_bytes = 0;
    ledger.waited = true;
    OK(lwgrp_comm_split(parent, 0, (int)(mix(1, job_rank) % 1000), &child));
    expect(ledger.rounds > 0 && ledger.rounds <= rounds, "%ld rounds, not %d", ledger.rounds,
           rounds);
    expect((double)ledger.sent_bytes <= bytes, "%ld bytes, not %.0f", ledger.sent_bytes, bytes);
    OK(lwgrp_comm_free(&child));
}

START_TEST(a_split_keeps_to_its_rounds_and_bytes)
{
    OK(lwgrp_tune("shared=0"));
    Shape root = make_shape("create", 1);
    Shape subgroup = make_shape("create shuffle", 1);
    const int q = (int)ceil(log2(job_size));
    const int h = (q + 1) / 2;
    const double counting_bytes = 80 * sqrt(job_size) + 32 * q;
    expect_split_within(&root.comm, "allgather", h, 16 * job_size);
    expect_split_within(&root.comm, "mailbox", h + 4, counting_bytes);
    expect_split_within(&subgroup.comm, "counting", h + q, counting_bytes);
    free_shape(&root);
    free_shape(&subgroup);
}
END_TEST

START_TEST(scratch_for_a_long_message_is_within_twice_the_callers_buffers)
{
    enum { ITEMS = 70000, SLACK = 256 << 10 };
    tune("scratch=0");
    Shape shape = make_shape("create shuffle", 1);
    for (int i = 0; i < 4 * COLLECTIVES; i++) {
        const Collective collective = (Collective)(i / 4);
        const int count = ITEMS / (has(collective, SENDS_EACH | GETS_EACH) ? job_size : 1);
        const Case c = {collective,          i % 2 ? PERMUTED : CONTIGUOUS,
                        count * (1 + i % 2), i % 4 == 0 || i % 4 == 3,
                        i % 4 > 1,           .seed = (uint64_t)i};
        Trial *trial = make_trial(&c, &shape);
        run(trial, entry_of(collective, BLOCKING));
        const size_t scratch = (size_t)(ledger.peak_bytes - ledger.bytes);
        expect(scratch <= 2 * buffer_bytes(trial) + SLACK,
               "%zu bytes of scratch for %zu of buffers", scratch, buffer_bytes(trial));
        free_trial(trial);
    }
    free_shape(&shape);
}
END_TEST

START_TEST(a_short_rooted_call_sends_one_message_for_each_other_member)
{
    OK(lwgrp_tune("shared=0"));
    Shape shape = make_shape("create", 1);
    for (const Entry *entry = entries; entry->name; entry++) {
        if (!has(entry->collective, ROOTED) || has(entry->collective, VARIES))
            continue;
        Trial *trial = make_trial(&(Case){entry->collective, WORD, 1, .seed = 1}, &shape);
        run(trial, entry);
        expect_eq(messages_of_all(), job_size - 1);
        free_trial(trial);
    }
    free_shape(&shape);
}
END_TEST

/* In a group of under 8, the log lists name everyone. */
START_TEST(an_index_saves_the_gathering_of_addresses)
{
    long messages[2];
    OK(lwgrp_tune("shared=0"));
    Shape shape = make_shape("create shuffle", 1);
    Trial *trial = make_trial(&(Case){ALLTOALL, WORD, 1}, &shape);
    OK(lwgrp_tune("alltoall=pairwise"));
    for (int i = 0; i < 2; i++) {
        run(trial, entry_of(ALLTOALL, BLOCKING));
        messages[i] = ledger.messages;
        OK(lwgrp_comm_index(&shape.comm));
    }
    expect(messages[0] > messages[1], "a split's group was indexed already");
    expect_eq(messages[1], job_size - 1);
    free_trial(trial);
    free_shape(&shape);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_short_blocking_call_allocates_nothing,
      a_short_nonblocking_call_allocates_nothing_in_the_steady_state,
      a_program_with_one_thread_takes_no_lock, a_split_keeps_to_its_rounds_and_bytes,
      scratch_for_a_long_message_is_within_twice_the_callers_buffers,
      a_short_rooted_call_sends_one_message_for_each_other_member,
      an_index_saves_the_gathering_of_addresses)
