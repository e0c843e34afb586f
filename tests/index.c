/* The index of a group that came from a split: what it answers, keeps and sends.
 *
 * Only messages through MPI are counted, so the tests of those turn shared memory off.
 */
#include "support/ledger.h"
#include "support/members.h"

/* With the first, every group of over five members spreads outlines. */
static const char *const ways[] = {"split.small=0", "split.small=128"};

static Members run_of(int first, int count, int step)
{
    Members members = {count};
    for (int i = 0; i < count; i++)
        members.addresses[i] = first + i * step;
    return members;
}

static Members joined(Members front, Members back)
{
    for (int i = 0; i < back.size; i++)
        front.addresses[front.size++] = back.addresses[i];
    return front;
}

/* The job as a matrix of two rows, read column by column: a run for each two members. */
static Members transposed(void)
{
    Members members = nobody;
    for (int column = 0; column < job_size / 2; column++)
        members = joined(members, run_of(column, 2, job_size / 2));
    return members;
}

static Members exchanged(Members members, int a, int b)
{
    const int address = members.addresses[a];
    members.addresses[a] = members.addresses[b];
    members.addresses[b] = address;
    return members;
}

/* The members that `odd_ones` has a bit for get another channel than the rest. */
static lwgrp_comm split_off(const Members *members, uint64_t odd_ones)
{
    lwgrp_comm root, held, group;
    const int rank = rank_among(members);
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &root));
    OK(lwgrp_comm_split(&root, odd_ones >> job_rank & 1 ? 0 : MPI_UNDEFINED, 0, &held));
    OK(lwgrp_comm_split(&root, rank < 0 ? MPI_UNDEFINED : 0, rank, &group));
    OK(lwgrp_comm_free(&held));
    OK(lwgrp_comm_free(&root));
    return group;
}

/* An alltoallv goes straight to each member, so it tries every channel. */
static void expect_all_are_reached(const lwgrp_comm *comm, const Members *members)
{
    int out[MAX_RANKS], in[MAX_RANKS], counts[MAX_RANKS], places[MAX_RANKS];
    for (int i = 0; i < members->size; i++) {
        out[i] = job_rank * MAX_RANKS + i;
        counts[i] = 1;
        places[i] = i;
    }
    OK(lwgrp_comm_alltoallv(out, counts, places, in, counts, places, MPI_INT, comm));
    for (int i = 0; i < members->size; i++)
        expect_eq(in[i], members->addresses[i] * MAX_RANKS + rank_among(members));
}

typedef struct {
    long kept; /* at least */
    long sent, messages;
} Cost;

static long bytes_freed_with(lwgrp_comm *group)
{
    const long before = ledger.bytes;
    OK(lwgrp_comm_free(group));
    return before - ledger.bytes;
}

/* Index a group, check it and free it. What the index keeps is measured as it is freed, because
 * the library's pool of blocks may grow in any call that sends. */
static Cost cost_of_index(lwgrp_comm *group, const Members *members)
{
    enum { ROUNDING = 16 }; /* by which two heap blocks of one size may differ */
    lwgrp_comm twin, last_of_family;
    OK(lwgrp_comm_dup(group, &twin));
    OK(lwgrp_comm_dup(group, &last_of_family));
    ledger.sent_bytes = ledger.messages = 0;
    OK(lwgrp_comm_index(group));
    Cost cost = {0, ledger.sent_bytes, ledger.messages};
    if (rank_among(members) >= 0) {
        expect_index(group, members);
        expect_all_are_reached(group, members);
    }
    cost.kept = bytes_freed_with(group);
    cost.kept -= bytes_freed_with(&twin) + ROUNDING;
    OK(lwgrp_comm_free(&last_of_family));
    return cost;
}

static long messages_of_barrier(const lwgrp_comm *group)
{
    ledger.messages = 0;
    OK(lwgrp_comm_barrier(group));
    return ledger.messages;
}

static void expect_cost(Members members, int barriers, long kept, long bytes_a_message)
{
    lwgrp_comm group = split_off(&members, 0);
    const long barrier = messages_of_barrier(&group);
    const Cost cost = cost_of_index(&group, &members);
    expect(cost.messages <= barriers * barrier, "%ld messages, and a barrier has %ld",
           cost.messages, barrier);
    expect(cost.kept <= kept, "%ld bytes kept, not %ld", cost.kept, kept);
    expect(cost.sent <= cost.messages * bytes_a_message, "%ld bytes in %ld messages", cost.sent,
           cost.messages);
}

START_TEST(evenly_spaced_members_keep_nothing_and_cost_one_barrier)
{
    for (int way = 0; way < LENGTH(ways); way++) {
        const long bytes = way == 0 ? 32 : 8 * job_size;
        trying("%s", ways[way]);
        tune("shared=0,%s", ways[way]);
        expect_cost(run_of(0, job_size, 1), 1, 0, bytes);
        expect_cost(run_of(job_size - 1, job_size, -1), 1, 0, bytes);
        expect_cost(run_of(job_size / 4, (job_size + 1) / 2, 1), 1, 0, bytes);
        expect_cost(run_of(0, (job_size + 1) / 2, 2), 1, 0, bytes);
    }
}
END_TEST

static long messages_of_split(int (*split)(const lwgrp_comm *, int, int, lwgrp_comm *),
                              const lwgrp_comm *parent, const Members *members, lwgrp_comm *out)
{
    const int rank = rank_among(members);
    ledger.messages = 0;
    OK(split(parent, rank < 0 ? MPI_UNDEFINED : 0, rank, out));
    return ledger.messages;
}

START_TEST(a_split_can_index_its_result_and_a_small_one_sends_nothing_for_that)
{
    const Members orders[] = {run_of(0, job_size, 1), transposed(),
                              exchanged(run_of(0, job_size, 1), 0, job_size / 2)};
    for (int i = 0; i < 4 * LENGTH(orders); i++) {
        const Members *members = &orders[i / 4];
        lwgrp_comm parent, plain, indexed;
        trying("order %d, %s, %s", i / 4, ways[i % 2], i / 2 % 2 ? "borrowed" : "private");
        tune("shared=0,%s", ways[i % 2]);
        OK((i / 2 % 2 ? lwgrp_comm_build_from_mpicomm : lwgrp_comm_create)(MPI_COMM_WORLD,
                                                                           &parent));
        const long alone = messages_of_split(lwgrp_comm_split, &parent, members, &plain);
        if (job_rank % 3 == 0) /* so that the members' next channels differ */
            OK(lwgrp_comm_free(&plain));
        const long both = messages_of_split(lwgrp_comm_split_indexed, &parent, members, &indexed);
        expect(i % 2 == 0 || both == alone, "%ld messages, not %ld", both, alone);
        if (rank_among(members) >= 0) {
            expect_index(&indexed, members);
            expect_all_are_reached(&indexed, members);
        }
        OK(lwgrp_comm_free(&plain));
        OK(lwgrp_comm_free(&indexed));
        OK(lwgrp_comm_free(&parent));
    }
}
END_TEST

START_TEST(two_runs_keep_a_few_bytes_and_cost_one_barrier)
{
    const int half = job_size / 2, rest = job_size - half;
    OK(lwgrp_tune("shared=0,split.small=0"));
    const long kept = job_size > 6 ? 56 : 96; /* five members or fewer are listed */
    expect_cost(joined(run_of(half, rest, 1), run_of(0, half, 1)), 1, kept, 56);
    expect_cost(joined(run_of(0, half, 1), run_of(half + 1, rest - 1, 1)), 1, kept, 56);
    expect_cost(joined(run_of(0, rest, 2), run_of(2 * half - 1, half, -2)), 1, kept, 56);
}
END_TEST

/* Up to 16 columns are kept as runs. */
START_TEST(a_grid_keeps_a_fixed_size_and_costs_two_barriers)
{
    OK(lwgrp_tune("shared=0,split.small=0"));
    expect_cost(transposed(), job_size / 2 > 16 ? 2 : 1, job_size / 2 > 16 ? 88 : 224, 420);
}
END_TEST

/* In a large job, the outline of this group has no room for the breaks at its end. */
START_TEST(a_group_that_only_begins_like_a_grid_is_not_taken_for_one)
{
    const Members grid = transposed();
    for (int way = 0; way < LENGTH(ways) && grid.size >= 4; way++) {
        Members members = grid;
        members.size -= 2;
        members = joined(members, run_of(grid.addresses[grid.size - 1], 1, 0));
        tune("shared=0,%s", ways[way]);
        expect_cost(members, 3, 12 * job_size + 32, 420);
        expect_cost(exchanged(grid, grid.size - 1, grid.size - 2), 3, 12 * job_size + 32, 420);
    }
}
END_TEST

START_TEST(a_small_irregular_group_takes_no_more_rounds_than_a_barrier)
{
    OK(lwgrp_tune("shared=0"));
    expect_cost(everybody(1), 1, 12 * job_size + 32, 8L * job_size);
}
END_TEST

START_TEST(a_dup_of_an_indexed_group_keeps_no_second_table)
{
    const Members members = everybody(2);
    OK(lwgrp_tune("shared=0,split.small=0"));
    lwgrp_comm group = split_off(&members, 0), dup;
    OK(lwgrp_comm_index(&group));
    OK(lwgrp_comm_dup(&group, &dup));
    const long kept = cost_of_index(&dup, &members).kept;
    expect(kept <= 0, "%ld bytes kept", kept);
    OK(lwgrp_comm_free(&group));
}
END_TEST

/* Pieces of a regular group, some of them reversed or left out, in random order. */
static Members random_members(uint64_t seed)
{
    const Members whole = draw(&seed, 2) && job_size > 1 ? transposed() : everybody(0);
    const int pieces = 1 + draw(&seed, draw(&seed, 2) ? 3 : job_size);
    int order[MAX_RANKS];
    shuffle(seed, pieces, order);
    Members members = nobody;
    for (int i = 0; i < pieces; i++) {
        const int first = whole.size * order[i] / pieces;
        const int end = whole.size * (order[i] + 1) / pieces;
        const int choice = draw(&seed, 8);
        for (int k = first; k < end && (choice > 0 || i == 0); k++)
            members.addresses[members.size++] =
                whole.addresses[choice % 2 ? k : first + end - 1 - k];
    }
    return members;
}

/* The same members as a range and as a list must be one group, whose messages meet. */
static void expect_range_is_list(const lwgrp_comm *group, const Members *members, int stride)
{
    Members part = nobody;
    int ranks[MAX_RANKS];
    for (int rank = members->size - 1; rank >= 0; rank -= stride) {
        ranks[part.size] = rank;
        part.addresses[part.size++] = members->addresses[rank];
    }
    lwgrp_comm subset;
    const long allocations = ledger.allocations;
    if (job_rank % 2) {
        OK(lwgrp_comm_incl(group, part.size, ranks, 0, &subset));
    } else {
        OK(lwgrp_comm_range(group, members->size - 1, 0, -stride, 0, &subset));
        expect(ledger.allocations - allocations <= 1, "a range has made a table");
    }
    const int rank = rank_among(&part);
    if (rank >= 0) {
        const int from = (rank + part.size - 1) % part.size;
        int got = -1;
        expect_index(&subset, &part);
        OK(lwgrp_comm_sendrecv(&job_rank, 1, MPI_INT, (rank + 1) % part.size, 0, &got, 1, MPI_INT,
                               from, 0, &subset, MPI_STATUS_IGNORE));
        expect_eq(got, part.addresses[from]);
    }
    OK(lwgrp_comm_free(&subset));
}

START_TEST(random_groups_with_any_channels_are_indexed_and_cut_into_ranges)
{
    for (int i = 0; i < (job_size > 16 ? 12 : 48); i++) {
        const uint64_t odd_ones[] = {0, 2, 0x5555555555555555, mix(7, i)};
        const Members members = random_members(mix((uint64_t)job_size, i));
        trying("group %d", i);
        tune("shared=%s,%s", i % 5 ? "0" : "1M", ways[i % 3 == 2]);
        lwgrp_comm group = split_off(&members, odd_ones[i % LENGTH(odd_ones)]);
        lwgrp_request pending;
        OK(lwgrp_comm_ibarrier(&group, &pending));
        OK(lwgrp_comm_index(&group));
        OK(lwgrp_wait(&pending));
        if (rank_among(&members) >= 0)
            expect_range_is_list(&group, &members, 1 + i % 3);
        expect_eq(cost_of_index(&group, &members).messages, 0);
    }
}
END_TEST

START_TEST(channels_that_alternate_are_kept_in_a_fixed_size)
{
    const Members members = everybody(0);
    OK(lwgrp_tune("shared=0,split.small=0"));
    lwgrp_comm group = split_off(&members, 0x5555555555555555);
    const long kept = cost_of_index(&group, &members).kept;
    expect(kept <= (job_size > 33 ? 88 : 224), "%ld bytes kept", kept);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, evenly_spaced_members_keep_nothing_and_cost_one_barrier,
      a_split_can_index_its_result_and_a_small_one_sends_nothing_for_that,
      two_runs_keep_a_few_bytes_and_cost_one_barrier,
      a_grid_keeps_a_fixed_size_and_costs_two_barriers,
      a_group_that_only_begins_like_a_grid_is_not_taken_for_one,
      a_small_irregular_group_takes_no_more_rounds_than_a_barrier,
      a_dup_of_an_indexed_group_keeps_no_second_table,
      random_groups_with_any_channels_are_indexed_and_cut_into_ranges,
      channels_that_alternate_are_kept_in_a_fixed_size)
