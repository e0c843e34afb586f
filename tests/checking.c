/* The mistakes that LWGRP_CHECK=1 finds. Needs at least 3 ranks; rank 2 is the odd one out. */
#include "support/affine.h"
#include "support/ledger.h"
#include "support/shapes.h"

static int values[2][4 * MAX_RANKS];

/* Every member hears of it, and the group still works. */
static void expect_objection(const Shape *s, int error, const char *words)
{
    ledger.names_places = true;
    expect_error(error, MPI_ERR_OTHER, "LWGRP_CHECK");
    expect_error(error, MPI_ERR_OTHER, words);
    expect_composition(&s->comm, 1);
}

static void disagree(const char *recipe)
{
    Shape s = make_shape(recipe, 1);
    const lwgrp_comm *comm = &s.comm;
    const bool odd = s.rank == 2;
    lwgrp_comm out;
    expect_objection(&s,
                     odd ? lwgrp_comm_barrier(comm) : lwgrp_comm_bcast(values, 1, MPI_INT, 0, comm),
                     "call rank~0 rank~2 barrier bcast");
    expect_objection(&s, odd ? lwgrp_comm_split(comm, 0, 0, &out) : lwgrp_comm_barrier(comm),
                     "call rank~2 split barrier");
    expect_objection(&s, lwgrp_comm_bcast(values, 1, MPI_INT, odd, comm),
                     "rank~0 rank~2 root~0~in root~1~in checking");
    expect_objection(
        &s, lwgrp_comm_scan(values[0], values[1], 1, MPI_INT, odd ? MPI_MAX : MPI_SUM, comm),
        "rank~2 MPI_SUM MPI_MAX");
    expect_objection(&s,
                     lwgrp_comm_allreduce(values[0], values[1], 1, MPI_UINT64_T,
                                          odd ? affine_op : MPI_SUM, comm),
                     "rank~2 MPI_SUM user");
    expect_objection(&s, lwgrp_comm_allgather(values[0], values[1], 1 + odd, MPI_INT, comm),
                     "rank~2 4~bytes 8~bytes");
    expect_objection(&s, lwgrp_comm_split_bin(comm, 5 + odd, 0, &out), "rank~2 5~bins 6~bins");
    expect_group(&out, &nobody);
    expect_objection(
        &s, lwgrp_chain_exscan_recursive(values[0], values[1], !odd, MPI_INT, MPI_SUM, &s.chain),
        "rank~2 4~bytes 0~bytes");
    tune("allreduce=%s", algorithm_of("allreduce", odd));
    const int error = lwgrp_comm_allreduce(values[0], values[1], 1, MPI_INT, MPI_SUM, comm);
    OK(lwgrp_tune(""));
    expect_objection(&s, error, "algorithm rank~2");
    free_shape(&s);
}

START_TEST(members_that_disagree_are_named_with_how_they_differ)
{
    disagree("create shuffle");
    disagree("borrow");
}
END_TEST

START_TEST(blocks_whose_two_ends_differ_in_size_are_found)
{
    Shape s = make_shape("create shuffle", 1);
    const lwgrp_comm *comm = &s.comm;
    const bool odd = s.rank == 2;
    int ones[MAX_RANKS];
    int counts[MAX_RANKS];
    int displs[MAX_RANKS];
    for (int i = 0; i < s.size; i++) {
        ones[i] = 1;
        counts[i] = 1 + (odd && i == 1);
        displs[i] = 2 * i;
    }
    expect_objection(&s, lwgrp_comm_allgatherv(values[0], values[1], counts, displs, MPI_INT, comm),
                     "rank~2");
    expect_objection(
        &s, lwgrp_comm_reduce_scatter(values[0], values[1], counts, MPI_INT, MPI_SUM, comm),
        "rank~2");
    expect_objection(
        &s, lwgrp_comm_gatherv(values[0], 1 + odd, values[1], ones, displs, MPI_INT, 0, comm),
        "rank~0 rank~2");
    expect_objection(
        &s, lwgrp_comm_scatterv(values[0], ones, displs, values[1], 1 + odd, MPI_INT, 0, comm),
        "rank~0 rank~2");
    expect_objection(
        &s, lwgrp_comm_alltoallv(values[0], counts, displs, values[1], ones, displs, MPI_INT, comm),
        "rank~1 rank~2");
    expect_objection(
        &s, lwgrp_comm_scatterv(values[0], ones, displs, values[1], 1 + odd, MPI_INT, 2, comm),
        "rank~2~sends~4 rank~2~expects~8");
    free_shape(&s);
}
END_TEST

START_TEST(a_disagreement_in_a_pending_operation_leaves_the_group_usable)
{
    Shape s = make_shape("create", 1);
    lwgrp_request request;
    OK(lwgrp_comm_ibcast(values, 1, MPI_INT, s.rank == 2, &s.comm, &request));
    expect_error(lwgrp_wait(&request), MPI_ERR_OTHER,
                 "lwgrp_comm_ibcast: LWGRP_CHECK rank~2 root~1");
    expect_composition(&s.comm, 1);
    free_shape(&s);
}
END_TEST

START_TEST(overlapping_groups_of_one_id_may_take_turns_but_not_run_at_once)
{
    Shape s = make_shape("create", 1);
    lwgrp_comm forward;
    lwgrp_comm backward;
    Composition pending;
    lwgrp_request request;
    OK(lwgrp_comm_range(&s.comm, 0, s.size - 1, 1, 77, &forward));
    OK(lwgrp_comm_range(&s.comm, s.size - 1, 0, -1, 77, &backward));
    start_composition(&pending, &forward, 1);
    expect_error(lwgrp_comm_ibarrier(&backward, &request), MPI_ERR_OTHER,
                 "LWGRP_CHECK id~77 overlap");
    expect_error(lwgrp_comm_barrier(&backward), MPI_ERR_OTHER, "LWGRP_CHECK id~77 overlap");
    finish_composition(&pending);
    expect_composition(&backward, 2);
    OK(lwgrp_comm_free(&forward));
    OK(lwgrp_comm_free(&backward));
    free_shape(&s);
}
END_TEST

START_TEST(a_setting_that_one_member_has_is_named)
{
    const char *const settings[] = {"gathered=0", "bcast.long=77", "split=counting"};
    Shape s = make_shape("create", 1);
    for (int i = 0; i < LENGTH(settings); i++) {
        tune("%s", s.rank == 0 ? settings[i] : "");
        const int error = lwgrp_comm_allreduce(values[0], values[1], 4, MPI_INT, MPI_SUM, &s.comm);
        OK(lwgrp_tune(""));
        expect_error(error, MPI_ERR_OTHER, settings[i]);
        expect_objection(&s, error, "LWGRP_TUNE rank~0 rank~1");
    }
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_setting_that_one_member_has_is_named,
      members_that_disagree_are_named_with_how_they_differ,
      blocks_whose_two_ends_differ_in_size_are_found,
      a_disagreement_in_a_pending_operation_leaves_the_group_usable,
      overlapping_groups_of_one_id_may_take_turns_but_not_run_at_once)
