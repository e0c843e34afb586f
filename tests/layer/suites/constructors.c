/* The corners of making communicators. */
#include <string.h>

#include "suite.h"

static int compared(MPI_Comm first, MPI_Comm second)
{
    int result = -1;
    MPI_Comm_compare(first, second, &result);
    return result;
}

static void one_create_makes_disjoint_groups(MPI_Comm comm)
{
    /* The ranks of the caller's parity, in descending order. */
    const int last = size - 1 - (size - 1 - rank) % 2;
    MPI_Group all, mine;
    MPI_Comm_group(comm, &all);
    MPI_Group_range_incl(all, 1, (int[][3]){{last, rank % 2, -2}}, &mine);
    MPI_Comm half;
    MPI_Comm_create(comm, mine, &half);
    expect_eq(rank_in(half), (last - rank) / 2);
    int first = rank;
    MPI_Bcast(&first, 1, MPI_INT, 0, half);
    expect_eq(first, last);
    MPI_Comm_free(&half);
    MPI_Group_free(&mine);
    MPI_Group_free(&all);
}

static void a_member_that_joins_nothing_gets_the_null_handle(MPI_Comm comm)
{
    MPI_Comm made[] = {comm, comm, comm, comm};
    MPI_Comm_split(comm, MPI_UNDEFINED, 0, &made[0]);
    MPI_Comm_split_type(comm, MPI_UNDEFINED, 0, MPI_INFO_NULL, &made[1]);
    MPI_Comm_create(comm, MPI_GROUP_EMPTY, &made[2]);
    MPI_Comm_create_group(comm, MPI_GROUP_EMPTY, 0, &made[3]);
    for (int i = 0; i < LENGTH(made); i++)
        expect(made[i] == MPI_COMM_NULL);
}

/* The members of one host can share a window, whatever LWGRP_NODE says. */
static void the_shared_type_gives_those_who_can_share_a_window(MPI_Comm comm)
{
    MPI_Comm node;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    char hosts[MAX_RANKS][MPI_MAX_PROCESSOR_NAME] = {{0}};
    int length = 0, here = 0;
    MPI_Get_processor_name(hosts[rank], &length);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, hosts, sizeof *hosts, MPI_CHAR, comm);
    for (int i = 0; i < size; i++) {
        if (i == rank)
            expect_eq(rank_in(node), here);
        here += strcmp(hosts[i], hosts[rank]) == 0;
    }
    expect_eq(size_of(node), here);
    const int place = rank_in(node), next = (place + 1) % size_of(node);
    MPI_Win window;
    MPI_Aint bytes = 0;
    int *mine = NULL, *theirs = NULL, unit = 0;
    MPI_Win_allocate_shared(sizeof *mine, sizeof *mine, MPI_INFO_NULL, node, &mine, &window);
    MPI_Comm_free(&node);
    MPI_Win_shared_query(window, next, &bytes, &unit, &theirs);
    MPI_Win_fence(0, window);
    *mine = place;
    MPI_Win_fence(0, window);
    expect_eq(*theirs, next);
    MPI_Win_free(&window);
    expect_in_report("real ones made for a call: 1 (MPI_Win_allocate_shared 1)");
}

static void compare_tells_the_four_cases_apart(MPI_Comm comm)
{
    MPI_Comm copy = dup_of(comm), world = dup_of(MPI_COMM_WORLD), self = dup_of(MPI_COMM_SELF);
    expect_eq(compared(comm, comm), MPI_IDENT);
    expect_eq(compared(comm, copy), MPI_CONGRUENT);
    expect_eq(compared(MPI_COMM_WORLD, world), MPI_CONGRUENT);
    expect_eq(compared(self, MPI_COMM_SELF), MPI_CONGRUENT);
    expect_eq(compared(comm, MPI_COMM_WORLD), MPI_SIMILAR);
    expect_eq(compared(comm, self), MPI_UNEQUAL);
    MPI_Comm part;
    MPI_Comm_split(world, rank == 0, 0, &part);
    expect_eq(compared(part, MPI_COMM_WORLD), MPI_UNEQUAL);
    MPI_Comm_free(&part);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&world);
    MPI_Comm_free(&self);
}

static void idups_may_finish_in_any_order(MPI_Comm comm)
{
    enum { MANY = 6 };
    MPI_Comm copies[MANY];
    MPI_Request requests[MANY];
    for (int i = 0; i < MANY; i++)
        MPI_Comm_idup(i % 2 ? comm : MPI_COMM_WORLD, &copies[i], &requests[i]);
    for (int i = 0; i < MANY; i++)
        MPI_Wait(&requests[(i + rank) % MANY], MPI_STATUS_IGNORE);
    for (int i = 0; i < MANY; i++) {
        expect_working(copies[i]);
        MPI_Comm_free(&copies[i]);
    }
}

static void a_group_may_be_made_again_with_the_same_tag(MPI_Comm comm)
{
    MPI_Group group;
    MPI_Comm_group(comm, &group);
    MPI_Comm made[2];
    MPI_Request sends[2];
    const int numbers[] = {0, 1};
    for (int i = 0; i < 2; i++) {
        MPI_Comm_create_group(comm, group, 5, &made[i]);
        MPI_Isend(&numbers[i], 1, MPI_INT, right, 0, made[i], &sends[i]);
    }
    for (int i = 1; i >= 0; i--) {
        int got = -1;
        MPI_Recv(&got, 1, MPI_INT, left, 0, made[i], MPI_STATUS_IGNORE);
        expect_eq(got, i);
    }
    MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&made[0]);
    MPI_Comm_free(&made[1]);
    MPI_Group_free(&group);
}

static void a_handle_survives_the_trip_through_fortrans_form(MPI_Comm comm)
{
#ifdef MPI_ABI_VERSION
    expect(MPI_Comm_fromint(MPI_Comm_toint(comm)) == comm);
#else
    expect(MPI_Comm_f2c(MPI_Comm_c2f(comm)) == comm);
#endif
}

SUITE(MPI_THREAD_SINGLE, TEST(one_create_makes_disjoint_groups),
      TEST(a_member_that_joins_nothing_gets_the_null_handle),
      TEST(the_shared_type_gives_those_who_can_share_a_window),
      TEST(compare_tells_the_four_cases_apart), TEST(idups_may_finish_in_any_order),
      TEST(a_group_may_be_made_again_with_the_same_tag),
      TEST(a_handle_survives_the_trip_through_fortrans_form))
