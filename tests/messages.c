/* Messages between members: MPI's rules, and what the library promises beyond them. */
#include <stdlib.h>
#include <string.h>

#include "support/affine.h"
#include "support/layers.h"
#include "support/ledger.h"
#include "support/post.h"
#include "support/shapes.h"

enum { MIB = 1 << 20 };

START_TEST(every_kind_of_group_passes_every_length_round_its_ring)
{
    static const int lengths[] = {0,    1,    32,    33,    168,   169,   1024,  1025,
                                  4072, 4073, 16384, 16385, 65536, 65537, 300000};
    for (int index = 0; index < SHAPES; index++) {
        Shape s = standard_shape(index);
        for (int i = 0; s.private && i < LENGTH(lengths); i++) {
            trying("%d bytes on %s", lengths[i], s.recipe);
            Letter out = write_letter(lengths[i], mix((uint64_t)i, s.rank));
            Letter in = blank_letter(lengths[i] + i % 2 * 100);
            OK(lwgrp_comm_sendrecv(out.bytes, out.length, MPI_BYTE, right_of(&s.comm), i, in.bytes,
                                   in.length, MPI_BYTE, left_of(&s.comm), i, &s.comm, &in.status));
            expect_status(&in.status, left_of(&s.comm), i, lengths[i]);
            read_letter(&in, lengths[i], mix((uint64_t)i, left_of(&s.comm)));
            free(out.bytes);
        }
        free_shape(&s);
    }
}
END_TEST

START_TEST(a_short_message_does_not_overtake_a_long_one)
{
    static const int lengths[] = {MIB, 8, MIB};
    Shape s = make_shape("create shuffle", 1);
    for (int waits = 0; waits < 2; waits++) {
        Letter out[3];
        lwgrp_request requests[3];
        for (int i = 0; i < 3; i++) {
            out[i] = write_letter(lengths[i], (uint64_t)i);
            OK(lwgrp_comm_isend(out[i].bytes, lengths[i], MPI_BYTE, right_of(&s.comm), 5, &s.comm,
                                &requests[i]));
        }
        if (waits)
            OK(lwgrp_comm_barrier(&s.comm));
        for (int i = 0; i < 3; i++) {
            Letter in = blank_letter(MIB);
            OK(lwgrp_comm_recv(in.bytes, MIB, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, &s.comm,
                               &in.status));
            expect_status(&in.status, left_of(&s.comm), 5, lengths[i]);
            read_letter(&in, lengths[i], (uint64_t)i);
        }
        OK(lwgrp_waitall(3, requests));
        for (int i = 0; i < 3; i++)
            free(out[i].bytes);
    }
    free_shape(&s);
}
END_TEST

static void send_to_all(const lwgrp_comm *comm, int value)
{
    for (int rank = 0; rank < comm->ring.group_size; rank++)
        send_int(value, rank, 0, comm);
}

static void receive_from_all(const lwgrp_comm *comm, int value)
{
    for (int i = 0; i < comm->ring.group_size; i++)
        expect_eq(receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, comm), value);
}

START_TEST(a_wildcard_on_a_row_takes_only_the_rows_messages)
{
    static const char *const recipes[] = {"create", "create dup", "create shuffle index"};
    enum { ROW, COLUMN, PARENT };
    for (int i = 0; job_size > 1 && i < LENGTH(recipes); i++) {
        Shape s = make_shape(recipes[i], 1);
        lwgrp_comm row;
        lwgrp_comm column;
        const int first = s.rank / 2 * 2;
        OK(lwgrp_comm_range(&s.comm, first, first + (first + 1 < s.size), 1, 0, &row));
        OK(lwgrp_comm_range(&s.comm, s.rank % 2, s.size - 1, 2, 0, &column));

        int got = -1;
        int done = true;
        lwgrp_request wildcard;
        MPI_Request programs = post_wildcard();
        OK(lwgrp_comm_irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, &row, MPI_STATUS_IGNORE,
                            &wildcard));
        send_to_all(&column, COLUMN);
        send_to_all(&s.comm, PARENT);
        expect_composition(&row, 1);
        expect_composition(&s.comm, 2);
        receive_from_all(&column, COLUMN);
        receive_from_all(&s.comm, PARENT);
        OK(lwgrp_test(&wildcard, &done));
        expect(!done, "the row's receive has taken %d", got);

        OK(lwgrp_comm_barrier(&s.comm));
        send_int(ROW, right_of(&row), 0, &row);
        OK(lwgrp_wait(&wildcard));
        expect_eq(got, ROW);
        expect_unmatched(&programs);
        OK(lwgrp_comm_free(&row));
        OK(lwgrp_comm_free(&column));
        free_shape(&s);
    }
}
END_TEST

/* The two lists have one id, one size and the same ends, and the caller is rank 0 of both. */
START_TEST(lists_that_differ_only_in_the_middle_do_not_meet)
{
    if (job_size < 4)
        return;
    Shape s = make_shape("create", 1);
    lwgrp_comm lists[2];
    for (int i = 0; i < 2; i++)
        OK(lwgrp_comm_incl(&s.comm, 3, (int[]){0, 1 + i, 3}, 0, &lists[i]));
    if (job_rank == 2)
        send_int(2, 0, 0, &lists[1]);
    if (job_rank == 0)
        OK(lwgrp_comm_probe(1, 0, &lists[1], MPI_STATUS_IGNORE));
    OK(lwgrp_comm_barrier(&s.comm));
    if (job_rank == 1)
        send_int(1, 0, 0, &lists[0]);
    for (int i = 0; i < 2; i++) {
        if (job_rank == 0)
            expect_eq(receive_int(MPI_ANY_SOURCE, 0, &lists[i]), 1 + i);
        OK(lwgrp_comm_free(&lists[i]));
    }
    free_shape(&s);
}
END_TEST

START_TEST(members_may_make_one_range_in_different_ways_and_at_different_times)
{
    Shape s = make_shape("create dup", 1);
    int ranks[MAX_RANKS];
    for (int i = 0; i < job_size; i++)
        ranks[i] = job_size - 1 - i;
    for (int round = 0; round < 4; round++) {
        lwgrp_comm range;
        lwgrp_comm whole;
        OK(lwgrp_comm_range(&s.comm, 0, job_size - 1, 1, job_rank, &whole));
        if ((job_rank + round) % 2)
            OK(lwgrp_comm_range(&whole, job_size - 1, 0, -1, 7, &range));
        else
            OK(lwgrp_comm_incl(&s.comm, job_size, ranks, 7, &range));
        if (round < 2)
            send_int(round, right_of(&range), 0, &range);
        else
            expect_eq(receive_int(left_of(&range), 0, &range), round - 2);
        OK(lwgrp_comm_free(&range));
        OK(lwgrp_comm_free(&whole));
    }
    free_shape(&s);
}
END_TEST

/* The first groups also get a message that is never received, and would meet a later one if it
 * could. A member may send on the next group while its neighbour is still receiving on this one. */
START_TEST(no_message_meets_a_later_group)
{
    if (!mpi_buffers())
        return;
    const int rounds = (int)number_from_environment("LWGRP_TEST_ROUNDS", 400);
    Shape s = make_shape("create", 1);
    for (int round = 0; round < rounds; round++) {
        lwgrp_comm parent;
        lwgrp_comm child;
        if (round % 4 < 2)
            OK(lwgrp_comm_copy(&s.comm, &parent));
        else
            OK(lwgrp_comm_range(&s.comm, 0, job_size - 1, 1, 0, &parent));
        OK(round % 2 ? lwgrp_comm_dup(&parent, &child) : lwgrp_comm_split(&parent, 0, 0, &child));
        send_int(round, right_of(&child), 0, &child);
        if (round < 100)
            send_int(-1, right_of(&child), 0, &child);
        expect_eq(receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, &child), round);
        OK(lwgrp_comm_free(&child));
        OK(lwgrp_comm_free(&parent));
    }
    /* MPI would keep what nobody has asked it for. */
    send_int(0, right_of(&s.comm), 0, &s.comm);
    receive_int(left_of(&s.comm), 0, &s.comm);
    free_shape(&s);
}
END_TEST

/* A split keeps its members within one round of each other, but a range lets one run far ahead. */
static void pass_rounds_on_ranges(const lwgrp_comm *parent, bool sends)
{
    const int rounds = (int)number_from_environment("LWGRP_TEST_ROUNDS", 3000);
    for (int i = 0; i < rounds; i++) {
        const int round = sends ? i : rounds - 1 - i;
        lwgrp_comm range;
        OK(lwgrp_comm_range(parent, 0, job_size - 1, 1, round % LWGRP_MAX_ID, &range));
        if (sends)
            send_int(round, job_size - 1, 0, &range);
        else
            expect_eq(receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, &range), round);
        OK(lwgrp_comm_free(&range));
    }
}

START_TEST(a_member_that_is_far_ahead_reaches_only_the_group_that_it_sent_on)
{
    if (!mpi_buffers())
        return;
    Shape s = make_shape("create", 1);
    if (job_rank == 0)
        pass_rounds_on_ranges(&s.comm, true);
    OK(lwgrp_comm_barrier(&s.comm));
    if (job_rank == job_size - 1)
        pass_rounds_on_ranges(&s.comm, false);
    OK(lwgrp_comm_barrier(&s.comm));
    free_shape(&s);
}
END_TEST

START_TEST(both_new_levels_of_a_two_level_split_carry_their_own_messages)
{
    Shape s = make_shape("create", 1);
    lwgrp_comm levels[2];
    lwgrp_comm made[3][2];
    OK(lwgrp_comm_split_levels(&s.comm, job_rank % 3 ? "many" : "few", levels, levels + 1));
    lwgrp_comm range = levels[1];
    OK(lwgrp_comm_index(&levels[1]));
    OK(lwgrp_comm_range(&levels[1], 0, levels[1].ring.group_size - 1, 1, 0, &range));
    if (job_rank % 3 == 0) {
        OK(lwgrp_comm_dup(&levels[0], &made[0][0]));
        OK(lwgrp_comm_free(&made[0][0]));
    }
    for (int i = 0; i < 3; i++)
        OK(lwgrp_comm_split_bin_2level(&levels[0], i < 2 ? &levels[1] : &range, 2, job_rank % 2,
                                       &made[i][0], &made[i][1]));
    for (int i = 0; i < 6; i++)
        send_int(i, right_of(&made[i / 2][i % 2]), 0, &made[i / 2][i % 2]);
    for (int i = 5; i >= 0; i--) {
        lwgrp_comm *comm = &made[i / 2][i % 2];
        if (comm->group)
            expect_eq(receive_int(MPI_ANY_SOURCE, 0, comm), i);
        OK(lwgrp_comm_free(comm));
    }
    OK(lwgrp_comm_free(&range));
    OK(lwgrp_comm_free(&levels[0]));
    OK(lwgrp_comm_free(&levels[1]));
    free_shape(&s);
}
END_TEST

START_TEST(a_message_may_come_before_its_receiver_has_the_group)
{
    Shape s = make_shape("create", 1);
    lwgrp_comm range;
    if (job_rank > 0)
        receive_int(0, 0, &s.comm);
    OK(lwgrp_comm_range(&s.comm, 0, job_size - 1, 1, 3, &range));
    for (int rank = 1; job_rank == 0 && rank < job_size; rank++) {
        send_int(rank, rank, 0, &range);
        send_int(0, rank, 0, &s.comm);
    }
    if (job_rank > 0)
        expect_eq(receive_int(0, 0, &range), job_rank);
    OK(lwgrp_comm_free(&range));
    free_shape(&s);
}
END_TEST

START_TEST(members_may_all_send_first)
{
    const int messages = job_size == 2 && !getenv("LWGRP_TEST_LAYER") ? 20000 : 1000;
    Shape s = make_shape("create", 1);
    for (int i = 0; i < messages; i++)
        send_int(i, right_of(&s.comm), i, &s.comm);
    for (int i = messages - 1; i >= 0; i--)
        expect_eq(receive_int(left_of(&s.comm), i, &s.comm), i);
    free_shape(&s);
}
END_TEST

/* Rank 1 waits in a collective of another family, for a member that waits for the sender. */
START_TEST(a_short_send_needs_only_that_its_receiver_is_in_the_library)
{
    enum { MESSAGES = 600, BYTES = 1024 };
    if (job_size < 2 || !mpi_buffers())
        return;
    Shape s = make_shape("create", 1);
    lwgrp_comm borrowed;
    OK(lwgrp_comm_build_from_mpicomm(MPI_COMM_WORLD, &borrowed));
    Letter out = write_letter(BYTES, 1);
    for (int i = 0; job_rank == 0 && i < MESSAGES; i++)
        OK(lwgrp_comm_send(out.bytes, BYTES, MPI_BYTE, 1, 0, &s.comm));
    OK(lwgrp_comm_barrier(&borrowed));
    for (int i = 0; job_rank == 1 && i < MESSAGES; i++) {
        Letter in = blank_letter(BYTES);
        OK(lwgrp_comm_recv(in.bytes, BYTES, MPI_BYTE, 0, 0, &s.comm, MPI_STATUS_IGNORE));
        read_letter(&in, BYTES, 1);
    }
    free(out.bytes);
    OK(lwgrp_comm_free(&borrowed));
    free_shape(&s);
}
END_TEST

START_TEST(a_synchronous_send_waits_for_its_receive)
{
    Shape s = make_shape("create", 1);
    for (int count = 0; count < 2; count++) {
        lwgrp_request request;
        int done = true;
        int got = -1;
        OK(lwgrp_comm_issend(&job_rank, count, MPI_INT, right_of(&s.comm), 0, &s.comm, &request));
        OK(lwgrp_comm_probe(left_of(&s.comm), 0, &s.comm, MPI_STATUS_IGNORE));
        OK(lwgrp_comm_barrier(&s.comm));
        OK(lwgrp_test(&request, &done));
        expect(!done, "the send has finished before its receive");
        OK(lwgrp_comm_barrier(&s.comm));
        OK(lwgrp_comm_recv(&got, 1, MPI_INT, left_of(&s.comm), 0, &s.comm, MPI_STATUS_IGNORE));
        OK(lwgrp_wait(&request));

        OK(lwgrp_comm_irecv(&got, 1, MPI_INT, left_of(&s.comm), 1, &s.comm, MPI_STATUS_IGNORE,
                            &request));
        OK(lwgrp_comm_ssend(&job_rank, count, MPI_INT, right_of(&s.comm), 1, &s.comm));
        OK(lwgrp_wait(&request));
        expect_eq(got, count ? left_of(&s.comm) : -1);
    }
    free_shape(&s);
}
END_TEST

START_TEST(messages_and_collectives_do_not_wait_for_each_other)
{
    Shape s = make_shape("create dup range", 1);
    Composition pending;
    lwgrp_request request;
    int got = -1;
    if (s.rank == 0)
        start_composition(&pending, &s.comm, 1);
    send_int(s.rank, right_of(&s.comm), 0, &s.comm);
    expect_eq(receive_int(left_of(&s.comm), 0, &s.comm), left_of(&s.comm));
    OK(lwgrp_comm_irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, &s.comm, MPI_STATUS_IGNORE,
                        &request));
    if (s.rank > 0)
        start_composition(&pending, &s.comm, 1);
    finish_composition(&pending);
    expect_composition(&s.comm, 2);
    send_int(7, right_of(&s.comm), 0, &s.comm);
    /* The request keeps the family alive. */
    free_shape(&s);
    OK(lwgrp_wait(&request));
    expect_eq(got, 7);
}
END_TEST

START_TEST(a_cancelled_receive_takes_nothing_and_a_matched_one_goes_on)
{
    Shape s = make_shape("create", 1);
    const int sources[] = {left_of(&s.comm), MPI_ANY_SOURCE};
    for (int i = 0; i < 4; i++) {
        const bool matched = i / 2;
        lwgrp_request request;
        MPI_Status status;
        int got = -1;
        int cancelled = -1;
        OK(lwgrp_comm_irecv(&got, 1, MPI_INT, sources[i % 2], 0, &s.comm, &status, &request));
        if (matched) {
            send_int(i, right_of(&s.comm), 0, &s.comm);
            send_int(0, right_of(&s.comm), 1, &s.comm);
            receive_int(left_of(&s.comm), 1, &s.comm);
        }
        OK(lwgrp_cancel(&request));
        OK(lwgrp_cancel(&request));
        OK(lwgrp_wait(&request));
        OK(MPI_Test_cancelled(&status, &cancelled));
        expect_eq(cancelled, !matched);
        expect_eq(got, matched ? i : -1);
        OK(lwgrp_comm_barrier(&s.comm));
    }
    free_shape(&s);
}
END_TEST

START_TEST(a_probe_describes_the_message_that_a_receive_would_take)
{
    Shape s = make_shape("create shuffle", 1);
    Letter out = write_letter(100000, 1);
    lwgrp_request request;
    MPI_Status status;
    int flag = true;
    OK(lwgrp_comm_iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, &s.comm, &flag, &status));
    expect_eq(flag, false);
    OK(lwgrp_comm_barrier(&s.comm));
    OK(lwgrp_comm_isend(out.bytes, out.length, MPI_BYTE, right_of(&s.comm), INT_MAX, &s.comm,
                        &request));
    send_int(1, right_of(&s.comm), 2, &s.comm);
    while (!flag)
        OK(lwgrp_comm_iprobe(left_of(&s.comm), 2, &s.comm, &flag, &status));
    expect_status(&status, left_of(&s.comm), 2, sizeof(int));
    OK(lwgrp_comm_probe(MPI_ANY_SOURCE, MPI_ANY_TAG, &s.comm, &status));
    expect_status(&status, left_of(&s.comm), INT_MAX, out.length);

    Letter in = blank_letter(out.length);
    OK(lwgrp_comm_recv(in.bytes, in.length, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, &s.comm,
                       MPI_STATUS_IGNORE));
    read_letter(&in, out.length, 1);
    expect_eq(receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, &s.comm), 1);
    OK(lwgrp_wait(&request));
    free(out.bytes);
    free_shape(&s);
}
END_TEST

START_TEST(the_null_process_and_the_null_group_finish_at_once)
{
    lwgrp_comm comms[2];
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &comms[0]));
    OK(lwgrp_comm_create(MPI_COMM_NULL, &comms[1]));
    for (int i = 0; i < 2; i++) {
        const int rank = i == 0 ? MPI_PROC_NULL : 5;
        lwgrp_request requests[2];
        MPI_Status statuses[4];
        int value = 3;
        int flag = false;
        OK(lwgrp_comm_ssend(&value, 1, MPI_INT, rank, 0, &comms[i]));
        OK(lwgrp_comm_recv(&value, 1, MPI_INT, rank, 0, &comms[i], &statuses[0]));
        OK(lwgrp_comm_probe(rank, 0, &comms[i], &statuses[1]));
        OK(lwgrp_comm_iprobe(rank, 0, &comms[i], &flag, &statuses[2]));
        OK(lwgrp_comm_irecv(&value, 1, MPI_INT, rank, 0, &comms[i], &statuses[3], &requests[0]));
        OK(lwgrp_comm_isend(&value, 1, MPI_INT, rank, 0, &comms[i], &requests[1]));
        for (int k = 0, index = -1; k < 2; k++) {
            OK(lwgrp_waitany(2, requests, &index));
            expect_eq(index, k);
        }
        for (int k = 0; k < 4; k++)
            expect_status(&statuses[k], MPI_PROC_NULL, MPI_ANY_TAG, 0);
        expect(flag && value == 3, "the flag is %d and the value %d", flag, value);
        OK(lwgrp_comm_free(&comms[i]));
    }
}
END_TEST

/* Ints go from every third place into elements of two, at every second, and end within one. */
START_TEST(datatypes_may_differ_and_a_message_may_end_within_an_element)
{
    Shape s = make_shape("create", 1);
    for (int ints = 5; ints < 50000; ints = ints * 90 + 1) {
        int *out = allocate(3 * (size_t)ints, sizeof *out);
        int *in = allocate(2 * (size_t)ints + 8, sizeof *in);
        for (int i = 0; i < 3 * ints; i++)
            out[i] = i;
        memset(in, -1, (2 * (size_t)ints + 8) * sizeof *in);
        MPI_Datatype types[3];
        MPI_Aint address = 0;
        MPI_Get_address(in, &address);
        OK(MPI_Type_vector(ints, 1, 3, MPI_INT, &types[0]));
        OK(MPI_Type_create_hindexed(2, (int[]){1, 1}, (MPI_Aint[]){address, address + 8}, MPI_INT,
                                    &types[2]));
        OK(MPI_Type_create_resized(types[2], address, 16, &types[1]));
        OK(MPI_Type_commit(&types[0]));
        OK(MPI_Type_commit(&types[1]));
        lwgrp_request requests[2];
        MPI_Status status;
        OK(lwgrp_comm_irecv(MPI_BOTTOM, ints / 2 + 2, types[1], left_of(&s.comm), 0, &s.comm,
                            &status, &requests[0]));
        OK(lwgrp_comm_isend(out, 1, types[0], right_of(&s.comm), 0, &s.comm, &requests[1]));
        for (int i = 0; i < 3; i++)
            OK(MPI_Type_free(&types[i]));
        OK(lwgrp_waitall(2, requests));
        expect_status(&status, left_of(&s.comm), 0, ints * (int)sizeof(int));
        for (int i = 0; i < 2 * ints + 8; i++)
            expect_eq(in[i], i % 2 == 0 && i < 2 * ints ? i / 2 * 3 : -1);
        free(out);
        free(in);
    }
    free_shape(&s);
}
END_TEST

START_TEST(a_blocking_call_leaves_the_error_field_of_its_status_alone)
{
    enum { MARK = 4711 };
    Shape s = make_shape("create", 1);
    const int left = left_of(&s.comm);
    MPI_Status status = {.MPI_ERROR = MARK};
    int value = 0;
    for (int i = 0; i < 2; i++)
        send_int(i, right_of(&s.comm), 0, &s.comm);
    OK(lwgrp_comm_probe(left, 0, &s.comm, &status));
    OK(lwgrp_comm_iprobe(left, 0, &s.comm, &value, &status));
    OK(lwgrp_comm_recv(&value, 1, MPI_INT, left, 0, &s.comm, &status));
    OK(lwgrp_comm_recv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, &s.comm, &status));
    expect_error(lwgrp_comm_recv(&value, 0, MPI_INT, left, 0, &s.comm, &status), MPI_ERR_TRUNCATE,
                 "room");
    OK(lwgrp_comm_sendrecv(&job_rank, 1, MPI_INT, right_of(&s.comm), 1, &value, 1, MPI_INT, left, 1,
                           &s.comm, &status));
    expect_status(&status, left, 1, sizeof value);
    expect_eq(status.MPI_ERROR, MARK);
    free_shape(&s);
}
END_TEST

START_TEST(a_steady_exchange_with_oneself_allocates_nothing)
{
    Shape s = make_shape("create", 1);
    for (int i = 0; i < 100; i++) {
        lwgrp_request request;
        int got = -1;
        ledger.allocations = 0;
        send_int(i, s.rank, 0, &s.comm);
        OK(lwgrp_comm_irecv(&got, 1, MPI_INT, s.rank, 0, &s.comm, MPI_STATUS_IGNORE, &request));
        OK(lwgrp_wait(&request));
        expect_eq(got, i);
        expect(i == 0 || ledger.allocations == 0, "round %d has allocated", i);
    }
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, every_kind_of_group_passes_every_length_round_its_ring,
      a_short_message_does_not_overtake_a_long_one,
      a_wildcard_on_a_row_takes_only_the_rows_messages,
      lists_that_differ_only_in_the_middle_do_not_meet,
      members_may_make_one_range_in_different_ways_and_at_different_times,
      no_message_meets_a_later_group,
      a_member_that_is_far_ahead_reaches_only_the_group_that_it_sent_on,
      both_new_levels_of_a_two_level_split_carry_their_own_messages,
      a_message_may_come_before_its_receiver_has_the_group, members_may_all_send_first,
      a_short_send_needs_only_that_its_receiver_is_in_the_library,
      a_synchronous_send_waits_for_its_receive, messages_and_collectives_do_not_wait_for_each_other,
      a_cancelled_receive_takes_nothing_and_a_matched_one_goes_on,
      a_probe_describes_the_message_that_a_receive_would_take,
      the_null_process_and_the_null_group_finish_at_once,
      datatypes_may_differ_and_a_message_may_end_within_an_element,
      a_blocking_call_leaves_the_error_field_of_its_status_alone,
      a_steady_exchange_with_oneself_allocates_nothing)
