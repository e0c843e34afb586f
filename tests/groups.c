/* Handles, dups, ranges, lists and indices. */
#include <limits.h>
#include <string.h>

#include "support/layers.h"
#include "support/ledger.h"
#include "support/shapes.h"

static void expect_no_index(const lwgrp_comm *comm)
{
    int number = 0;
    lwgrp_comm out;
    expect_error(lwgrp_comm_address(comm, 0, &number), MPI_ERR_GROUP, "lwgrp_comm_address index");
    expect_error(lwgrp_comm_rank_of(comm, 0, &number), MPI_ERR_GROUP, "lwgrp_comm_rank_of index");
    expect_error(lwgrp_comm_range(comm, 0, 0, 1, 0, &out), MPI_ERR_GROUP, "lwgrp_comm_range index");
    expect_error(lwgrp_comm_incl(comm, 1, &number, 0, &out), MPI_ERR_GROUP,
                 "lwgrp_comm_incl index");
}

static void on_every_shape(void (*test)(Shape *))
{
    for (int i = 0; i < SHAPES; i++) {
        Shape shape = standard_shape(i);
        trying("\"%s\"", shape.recipe);
        test(&shape);
        free_shape(&shape);
    }
}

static void translate(Shape *s)
{
    expect_group(&s->comm, &s->members);
    if (s->indexed)
        expect_index(&s->comm, &s->members);
    else
        expect_no_index(&s->comm);
    lwgrp_comm copy;
    OK(lwgrp_comm_copy(&s->comm, &copy));
    OK(lwgrp_comm_index(&copy));
    expect_and_free(&copy, &s->members);
    expect_index(&s->comm, &s->members);
}

START_TEST(an_index_translates_ranks_through_every_handle)
{
    on_every_shape(translate);
}
END_TEST

static void convert(Shape *s)
{
    MPI_Comm real;
    int likeness = MPI_UNEQUAL;
    OK(lwgrp_comm_to_mpicomm(&s->comm, &real));
    OK(MPI_Comm_compare(real, s->twin, &likeness));
    expect_eq(likeness, MPI_CONGRUENT);
    OK(MPI_Comm_free(&real));
}

START_TEST(a_group_becomes_a_communicator_of_the_same_members)
{
    on_every_shape(convert);
}
END_TEST

/* Some members are ahead in their channels, so the dup's differ from member to member. */
static void outlive(Shape *s)
{
    lwgrp_comm extra;
    lwgrp_comm dup;
    OK(lwgrp_comm_split(&s->comm, s->rank % 2 ? 0 : MPI_UNDEFINED, 0, &extra));
    OK(lwgrp_comm_dup(&s->comm, &dup));
    OK(lwgrp_comm_free(&extra));
    OK(lwgrp_comm_free(&s->comm));
    if (s->indexed)
        expect_index(&dup, &s->members);
    s->comm = dup;
    memset(&dup, 0xff, sizeof dup);
    expect_group(&s->comm, &s->members);
}

START_TEST(a_dup_outlives_its_parent_and_may_be_moved)
{
    on_every_shape(outlive);
}
END_TEST

static Members range_of(const Members *parent, int first, int last, int stride)
{
    Members range = nobody;
    for (long rank = first; stride > 0 ? rank <= last : rank >= last; rank += stride)
        range.addresses[range.size++] = parent->addresses[rank];
    return range;
}

/* Take a random range or list, without a message, and then one of that. */
static void take_parts(const lwgrp_comm *parent, const Members *members, uint64_t seed)
{
    lwgrp_comm groups[2];
    Members parts[2];
    int depth = 0;
    for (; depth < 2 && rank_among(members) >= 0; depth++) {
        const int strides[] = {1, 1, -1, 2, -2, 3, INT_MAX, INT_MIN};
        const int stride = strides[draw(&seed, LENGTH(strides))];
        const int a = draw(&seed, (members->size + 1) / 2);
        const int b = members->size - 1 - draw(&seed, (members->size + 1) / 2);
        const int id = draw(&seed, 2) * LWGRP_MAX_ID;
        const long messages = ledger.messages;
        if (draw(&seed, 3)) {
            parts[depth] = range_of(members, stride > 0 ? a : b, stride > 0 ? b : a, stride);
            OK(lwgrp_comm_range(parent, stride > 0 ? a : b, stride > 0 ? b : a, stride, id,
                                &groups[depth]));
        } else {
            int ranks[MAX_RANKS];
            shuffle(seed, members->size, ranks);
            parts[depth].size = b + 1;
            for (int i = 0; i <= b; i++)
                parts[depth].addresses[i] = members->addresses[ranks[i]];
            OK(lwgrp_comm_incl(parent, b + 1, ranks, id, &groups[depth]));
        }
        expect_eq(ledger.messages, messages);
        parent = &groups[depth];
        members = &parts[depth];
    }
    for (int i = 0; i < depth; i++) {
        if (rank_among(&parts[i]) >= 0)
            expect_index(&groups[i], &parts[i]);
        expect_and_free(&groups[i], &parts[i]);
    }
}

static void cut(Shape *s)
{
    OK(lwgrp_comm_index(&s->comm));
    for (int i = 0; i < 24; i++)
        take_parts(&s->comm, &s->members, mix((uint64_t)s->size, i));

    lwgrp_comm empty;
    OK(lwgrp_comm_incl(&s->comm, 0, NULL, 0, &empty));
    expect_group(&empty, &nobody);
    OK(lwgrp_comm_range(&s->comm, s->size, s->size - 1, 1, 0, &empty));
    expect_group(&empty, &nobody);
}

START_TEST(ranges_and_lists_hold_the_named_ranks_and_cost_no_message)
{
    on_every_shape(cut);
}
END_TEST

START_TEST(a_familys_last_group_frees_its_communicators)
{
    MPI_Comm parent;
    lwgrp_comm groups[3];
    const Members all = everybody(0);
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &parent));
    OK(lwgrp_comm_create(parent, &groups[0]));
    OK(MPI_Comm_free(&parent));
    const long made = ledger.comms;
    expect(made == 1 || made == 2, "the family has %ld communicators", made);
    OK(lwgrp_comm_split(&groups[0], 0, 0, &groups[1]));
    OK(lwgrp_comm_range(&groups[0], 0, job_size - 1, 1, 0, &groups[2]));
    for (int i = 0; i < LENGTH(groups); i++) {
        expect_eq(ledger.comms, made);
        expect_and_free(&groups[i], &all);
    }
    expect_eq(ledger.comms, 0);
    OK(lwgrp_comm_free(NULL));
}
END_TEST

START_TEST(what_is_made_from_the_null_group_is_null)
{
    lwgrp_comm null;
    lwgrp_comm out[12];
    lwgrp_request requests[3];
    OK(lwgrp_comm_create(MPI_COMM_NULL, &null));
    OK(lwgrp_comm_copy(&null, &out[0]));
    OK(lwgrp_comm_dup(&null, &out[1]));
    OK(lwgrp_comm_split(&null, 0, 0, &out[2]));
    OK(lwgrp_comm_split_bin(&null, 1, 0, &out[3]));
    OK(lwgrp_comm_split_str(&null, "", 0, &out[4]));
    OK(lwgrp_comm_split_levels(&null, NULL, &out[5], &out[6]));
    OK(lwgrp_comm_split_bin_2level(&null, &null, 1, 0, &out[7], &out[8]));
    OK(lwgrp_comm_isplit(&null, 0, 0, &out[9], &requests[0]));
    OK(lwgrp_comm_isplit_bin(&null, 1, 0, &out[10], &requests[1]));
    OK(lwgrp_comm_idup(&null, &out[11], &requests[2]));
    OK(lwgrp_waitall(LENGTH(requests), requests));
    OK(lwgrp_comm_index(&null));
    for (int i = 0; i < LENGTH(out); i++)
        expect_and_free(&out[i], &nobody);

    int groups = 1;
    int id = 1;
    MPI_Comm real = MPI_COMM_WORLD;
    OK(lwgrp_comm_rank_str(&null, "", &groups, &id));
    OK(lwgrp_comm_to_mpicomm(&null, &real));
    expect(groups == 0 && id == -1 && real == MPI_COMM_NULL, "the null group has members");
}
END_TEST

/* Neighbours start the sums in opposite orders, so any two groups that met would mix them. */
START_TEST(named_duplicates_meet_neither_each_other_nor_their_parent)
{
    const char *const recipes[] = {"create", "create halve index", "create dup incl"};
    const char *const names[] = {"", "a", "a name that is long: 1", "a name that is long: 2"};
    enum { N = LENGTH(names) + 2 };
    for (int r = 0; r < LENGTH(recipes); r++) {
        Shape s = make_shape(recipes[r], 3);
        lwgrp_comm groups[N];
        lwgrp_request requests[N];
        int sums[N];
        for (int i = 0; i < LENGTH(names); i++)
            OK(lwgrp_comm_dup_named(&s.comm, names[i], &groups[i]));
        OK(lwgrp_comm_dup_named(&groups[1], names[1], &groups[N - 2]));
        OK(lwgrp_comm_copy(&s.comm, &groups[N - 1]));
        for (int turn = 0; turn < N; turn++) {
            const int i = s.rank % 2 ? turn : N - 1 - turn;
            sums[i] = i + 1;
            OK(lwgrp_comm_iallreduce(MPI_IN_PLACE, &sums[i], 1, MPI_INT, MPI_SUM, &groups[i],
                                     &requests[i]));
        }
        OK(lwgrp_waitall(N, requests));
        expect_error(lwgrp_comm_dup_named(&s.comm, NULL, &(lwgrp_comm){0}), MPI_ERR_ARG, "name");
        for (int i = 0; i < N; i++) {
            expect_eq(sums[i], (i + 1) * s.size);
            expect_and_free(&groups[i], &s.members);
        }
        free_shape(&s);
    }
}
END_TEST

START_TEST(an_indexed_split_takes_negative_colours)
{
    const int colours[] = {-1, INT_MIN, 0, MPI_UNDEFINED};
    const char *const ways[] = {"", "split=counting", "split=mailbox"};
    const Members all = everybody(0);
    int classes[MAX_RANKS];
    for (int rank = 0; rank < job_size; rank++)
        classes[rank] = rank % 4 < 3 ? rank % 4 : -1;
    const Members members = split_members(&all, classes, NULL);
    for (int i = 0; i < LENGTH(ways); i++) {
        lwgrp_comm parent, part;
        tune("%s", ways[i]);
        OK(lwgrp_comm_create(MPI_COMM_WORLD, &parent));
        OK(lwgrp_comm_split_indexed(&parent, colours[job_rank % 4], 0, &part));
        expect_and_free(&part, &members);
        OK(lwgrp_comm_free(&parent));
    }
}
END_TEST

START_TEST(members_share_memory_with_those_of_their_node)
{
    place_on_nodes("aab");
    for (int has_memory = 0; has_memory < 2; has_memory++) {
        lwgrp_comm all;
        int flag = -1;
        tune("shared=%s", has_memory ? "1M" : "0");
        OK(lwgrp_comm_create(MPI_COMM_WORLD, &all));
        for (int rank = 0; rank < job_size; rank++) {
            OK(lwgrp_comm_shares_memory(&all, rank, &flag));
            expect_eq(flag, rank == job_rank || (has_memory && rank % 3 / 2 == job_rank % 3 / 2));
        }
        expect_error(lwgrp_comm_shares_memory(&all, job_size, &flag), MPI_ERR_RANK, "rank");
        OK(lwgrp_comm_free(&all));
    }
}
END_TEST

START_TEST(members_whose_settings_differ_cannot_make_a_family)
{
    const char *const settings[] = {"allreduce=recursive", "bcast.long=77", "device=1"};
    for (int i = 0; i < LENGTH(settings) && job_size > 1; i++) {
        lwgrp_comm all;
        tune("%s", job_rank % 2 ? settings[i] : "");
        expect_error(lwgrp_comm_create(MPI_COMM_WORLD, &all), MPI_ERR_OTHER, settings[i]);
        expect_and_free(&all, &nobody);
    }
}
END_TEST

SUITE(MPI_THREAD_SINGLE, named_duplicates_meet_neither_each_other_nor_their_parent,
      an_indexed_split_takes_negative_colours, members_share_memory_with_those_of_their_node,
      members_whose_settings_differ_cannot_make_a_family,
      an_index_translates_ranks_through_every_handle,
      a_group_becomes_a_communicator_of_the_same_members,
      a_dup_outlives_its_parent_and_may_be_moved,
      ranges_and_lists_hold_the_named_ranks_and_cost_no_message,
      a_familys_last_group_frees_its_communicators, what_is_made_from_the_null_group_is_null)
