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

START_TEST(a_family_has_one_communicator_which_its_last_group_frees)
{
    MPI_Comm parent;
    lwgrp_comm groups[3];
    const Members all = everybody(0);
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &parent));
    OK(lwgrp_comm_create(parent, &groups[0]));
    OK(MPI_Comm_free(&parent));
    OK(lwgrp_comm_split(&groups[0], 0, 0, &groups[1]));
    OK(lwgrp_comm_range(&groups[0], 0, job_size - 1, 1, 0, &groups[2]));
    for (int i = 0; i < LENGTH(groups); i++) {
        expect_eq(ledger.comms, tag_limit == 32767 ? 2 : 1);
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

SUITE(MPI_THREAD_SINGLE, an_index_translates_ranks_through_every_handle,
      a_group_becomes_a_communicator_of_the_same_members,
      a_dup_outlives_its_parent_and_may_be_moved,
      ranges_and_lists_hold_the_named_ranks_and_cost_no_message,
      a_family_has_one_communicator_which_its_last_group_frees,
      what_is_made_from_the_null_group_is_null)
