/* Ids belong to their ancestor, and the number of MPI's tags limits nothing. */
#include <stdlib.h>

#include "support/affine.h"
#include "support/layers.h"
#include "support/ledger.h"
#include "support/post.h"
#include "support/shapes.h"

static lwgrp_comm whole_range(const lwgrp_comm *parent, int id)
{
    lwgrp_comm range;
    OK(lwgrp_comm_range(parent, 0, job_size - 1, 1, id, &range));
    return range;
}

/* Odd and even members start the two sums in opposite orders. Then both groups are freed. */
static void expect_apart(lwgrp_comm a, lwgrp_comm b)
{
    lwgrp_comm *comms[] = {&a, &b};
    const int values[] = {1, 1000};
    int sums[2] = {0};
    lwgrp_request requests[2];
    for (int k = 0; k < 2; k++) {
        const int i = (k + job_rank) % 2;
        OK(lwgrp_comm_iallreduce(&values[i], &sums[i], 1, MPI_INT, MPI_SUM, comms[i],
                                 &requests[i]));
        send_int(values[i], right_of(comms[i]), 0, comms[i]);
    }
    OK(lwgrp_waitall(2, requests));
    for (int i = 0; i < 2; i++) {
        expect_eq(sums[i], job_size * values[i]);
        expect_eq(receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, comms[i]), values[i]);
        OK(lwgrp_comm_free(comms[i]));
    }
}

START_TEST(ranges_of_one_id_below_different_ancestors_never_meet)
{
    enum { ANCESTORS = 6 };
    lwgrp_comm ancestors[ANCESTORS];
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &ancestors[0]));
    OK(lwgrp_comm_dup(&ancestors[0], &ancestors[1]));
    OK(lwgrp_comm_dup(&ancestors[0], &ancestors[2]));
    OK(lwgrp_comm_split(&ancestors[1], 0, 0, &ancestors[3]));
    OK(lwgrp_comm_index(&ancestors[3]));
    for (int i = 4; i < ANCESTORS; i++) {
        lwgrp_comm range = whole_range(&ancestors[0], 0);
        OK(lwgrp_comm_dup(&range, &ancestors[i]));
        OK(lwgrp_comm_free(&range));
    }
    for (int i = 0; i < ANCESTORS; i++) {
        for (int j = 0; j < i; j++) {
            trying("ancestors %d and %d", i, j);
            lwgrp_comm outer = whole_range(&ancestors[j], 1);
            expect_apart(whole_range(&ancestors[i], 0), whole_range(&outer, 0));
            expect_apart(whole_range(&ancestors[j], 0), outer);
        }
    }
    for (int i = 0; i < ANCESTORS; i++)
        OK(lwgrp_comm_free(&ancestors[i]));
}
END_TEST

/* With the middle limits, the tags run out among the groups, and sooner on rank 0. */
START_TEST(any_id_and_any_number_of_groups_work_with_any_number_of_tags)
{
    enum { GROUPS = 24 };
    static const int limits[] = {32767, 32770, 32838, 32860, 131071};
    for (int k = 0; k < LENGTH(limits); k++) {
        trying("MPI_TAG_UB is %d", limits[k]);
        tag_limit = limits[k];
        Shape world = make_shape("create", 1);
        lwgrp_comm groups[GROUPS];
        lwgrp_comm own[3];
        for (int i = 0; i < LENGTH(own); i++)
            OK(lwgrp_comm_split(&world.comm, job_rank == 0 ? 0 : MPI_UNDEFINED, 0, &own[i]));
        for (int i = 0; i < GROUPS; i++) {
            const lwgrp_comm *parent = i > 0 ? &groups[i - 1] : &world.comm;
            OK(i % 2 ? lwgrp_comm_dup(parent, &groups[i])
                     : lwgrp_comm_split(parent, 0, 0, &groups[i]));
            expect_group(&groups[i], &world.members);
        }
        for (int i = 0; i < GROUPS; i += 2)
            expect_apart(groups[i], groups[i + 1]);
        expect_apart(whole_range(&world.comm, 0), whole_range(&world.comm, LWGRP_MAX_ID));
        expect_apart(whole_range(&world.comm, LWGRP_MAX_ID - 1),
                     whole_range(&world.comm, LWGRP_MAX_ID));
        for (int i = 0; i < LENGTH(own); i++)
            OK(lwgrp_comm_free(&own[i]));
        free_shape(&world);
    }
}
END_TEST

START_TEST(with_the_fewest_tags_the_program_keeps_all_of_them)
{
    tag_limit = 32767;
    Shape world = make_shape("create", 1);
    MPI_Comm wire = world.comm.ring.comm;
    MPI_Request wildcard;
    OK(MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, wire, &wildcard));
    expect_composition(&world.comm, 1);
    send_int(1, right_of(&world.comm), 0, &world.comm);
    expect_eq(receive_int(left_of(&world.comm), 0, &world.comm), 1);
    expect_unmatched(&wildcard);

    MPI_Comm real;
    int likeness = MPI_UNEQUAL;
    OK(lwgrp_comm_to_mpicomm(&world.comm, &real));
    OK(MPI_Comm_compare(real, MPI_COMM_WORLD, &likeness));
    expect_eq(likeness, MPI_CONGRUENT);
    OK(MPI_Comm_free(&real));
    free_shape(&world);
}
END_TEST

/* A family takes a second communicator where it has no tag to spare, and for aliases. */
START_TEST(a_family_takes_as_few_communicators_as_it_can)
{
    for (int spare = 0; spare < 2; spare++) {
        lwgrp_comm world;
        tag_limit = spare ? 65535 : 32767;
        OK(lwgrp_comm_create(MPI_COMM_WORLD, &world));
        int is_near = true;
        for (int rank = 0; is_near && rank < job_size; rank++)
            OK(lwgrp_comm_shares_memory(&world, rank, &is_near));
        expect_eq(ledger.comms, spare && is_near ? 1 : 2);
        OK(lwgrp_comm_free(&world));
    }
}
END_TEST

SUITE(MPI_THREAD_SINGLE, ranges_of_one_id_below_different_ancestors_never_meet,
      any_id_and_any_number_of_groups_work_with_any_number_of_tags,
      with_the_fewest_tags_the_program_keeps_all_of_them,
      a_family_takes_as_few_communicators_as_it_can)
