/* Messages that MPI matches by an alias of their envelope. Needs 2 ranks, on different nodes. */
#include <stdlib.h>
#include <string.h>

#include "support/layers.h"
#include "support/ledger.h"
#include "support/post.h"

enum { TAG = 7, OTHER_TAG = 1 << 20 };

static lwgrp_comm world;

static lwgrp_comm new_group(void)
{
    lwgrp_comm group;
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &world));
    OK(lwgrp_comm_dup(&world, &group));
    return group;
}

static void free_group(lwgrp_comm *group)
{
    OK(lwgrp_comm_free(group));
    OK(lwgrp_comm_free(&world));
}

/* Rank 0 sends until a message has no header, which may take a second try. */
static void give_alias(int tag, const lwgrp_comm *group)
{
    for (int i = 0; i < 4; i++) {
        if (job_rank == 0)
            send_int(i, 1, tag, group);
        else
            expect_eq(receive_int(0, tag, group), i);
    }
}

/* The bytes that rank 0 gives MPI beside those of a message. */
static long overhead_of_send(int length, int tag, const lwgrp_comm *group)
{
    Letter letter = job_rank == 0 ? write_letter(length, 1) : blank_letter(length + 5);
    ledger.sent_bytes = 0;
    if (job_rank == 0) {
        OK(lwgrp_comm_send(letter.bytes, length, MPI_BYTE, 1, tag, group));
        free(letter.bytes);
    } else {
        OK(lwgrp_comm_recv(letter.bytes, length + 5, MPI_BYTE, 0, tag, group, &letter.status));
        expect_status(&letter.status, 0, tag, length);
        read_letter(&letter, length, 1);
    }
    long overhead = ledger.sent_bytes - length;
    OK(MPI_Bcast(&overhead, 1, MPI_LONG, 0, MPI_COMM_WORLD));
    return overhead;
}

START_TEST(a_repeated_envelope_costs_one_message_with_no_header)
{
    static const int lengths[] = {0, 1, 256, 4040, 4041, 65536, 1 << 20};
    lwgrp_comm group = new_group();
    expect(overhead_of_send(100, TAG, &group) > 0, "the first message needs its envelope");
    give_alias(TAG, &group);
    for (int i = 0; i < LENGTH(lengths); i++) {
        trying("%d bytes", lengths[i]);
        ledger.messages = 0;
        expect_eq(overhead_of_send(lengths[i], TAG, &group), 0);
        expect_eq(ledger.messages, job_rank == 0);
    }
    free_group(&group);
}
END_TEST

static void send_in_order(int count, const int tags[], const lwgrp_comm *group)
{
    for (int i = 0; i < count; i++)
        send_int(i, 1, tags[i], group);
}

/* Each way to mix the three kinds of receive, which are posted before or after the messages come.
 */
START_TEST(wildcards_keep_their_order_beside_receives_that_mpi_matches)
{
    enum { COUNT = 5, KINDS = 3, MIXTURES = KINDS * KINDS * KINDS * KINDS * KINDS };
    lwgrp_comm group = new_group();
    give_alias(TAG, &group);
    for (int mixture = 0; mixture < 2 * MIXTURES; mixture++) {
        /* The middle tag is new each time, and so its message has a record. */
        const int tags[COUNT] = {TAG, TAG, OTHER_TAG + mixture, TAG, TAG};
        const bool is_late = mixture >= MIXTURES && mpi_buffers();
        int values[COUNT] = {-1};
        MPI_Status statuses[COUNT];
        lwgrp_request requests[COUNT];
        trying("mixture %d", mixture);
        if (is_late && job_rank == 0)
            send_in_order(COUNT, tags, &group);
        if (is_late)
            OK(MPI_Barrier(MPI_COMM_WORLD));
        for (int i = 0, kinds = mixture; job_rank == 1 && i < COUNT; i++, kinds /= KINDS)
            OK(lwgrp_comm_irecv(&values[i], 1, MPI_INT, kinds % KINDS == 1 ? MPI_ANY_SOURCE : 0,
                                kinds % KINDS == 2 ? MPI_ANY_TAG : tags[i], &group, &statuses[i],
                                &requests[i]));
        OK(MPI_Barrier(MPI_COMM_WORLD));
        if (!is_late && job_rank == 0)
            send_in_order(COUNT, tags, &group);
        OK(lwgrp_waitall(job_rank == 1 ? COUNT : 0, requests));
        for (int i = 0; job_rank == 1 && i < COUNT; i++) {
            expect_eq(values[i], i);
            expect_status(&statuses[i], 0, tags[i], sizeof(int));
        }
    }
    free_group(&group);
}
END_TEST

static void expect_cancel(bool has_message, const lwgrp_comm *group)
{
    int value = -1;
    int is_cancelled = -1;
    MPI_Status status;
    lwgrp_request request = LWGRP_REQUEST_NULL;
    if (job_rank == 1)
        OK(lwgrp_comm_irecv(&value, 1, MPI_INT, 0, TAG, group, &status, &request));
    for (int done = !has_message || job_rank == 0; !done;)
        OK(lwgrp_request_done(request, &done));
    if (job_rank == 0 && has_message)
        send_int(42, 1, TAG, group);
    if (job_rank == 1) {
        OK(lwgrp_cancel(&request));
        OK(lwgrp_wait(&request));
        OK(MPI_Test_cancelled(&status, &is_cancelled));
        expect_eq(is_cancelled, !has_message);
        expect_eq(value, has_message ? 42 : -1);
    }
    OK(MPI_Barrier(MPI_COMM_WORLD));
}

START_TEST(a_receive_that_mpi_matches_can_be_cancelled)
{
    lwgrp_comm group = new_group();
    give_alias(TAG, &group);
    expect_cancel(false, &group);
    expect_cancel(true, &group);
    free_group(&group);
}
END_TEST

/* A look for another message takes this one out of MPI's queue, but does not receive it. */
START_TEST(a_synchronous_send_waits_for_its_receive)
{
    lwgrp_comm group = new_group();
    lwgrp_request request = LWGRP_REQUEST_NULL;
    MPI_Status status;
    int value = 5;
    int done = false;
    give_alias(TAG, &group);
    if (job_rank == 0)
        OK(lwgrp_comm_issend(&value, 1, MPI_INT, 1, TAG, &group, &request));
    else
        OK(lwgrp_comm_probe(MPI_ANY_SOURCE, MPI_ANY_TAG, &group, &status));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    for (int i = 0; job_rank == 0 && i < 100; i++)
        OK(lwgrp_request_done(request, &done));
    expect(!done, "the send has ended before its receive");
    OK(MPI_Barrier(MPI_COMM_WORLD));
    if (job_rank == 1) {
        expect_status(&status, 0, TAG, sizeof value);
        expect_eq(receive_int(0, TAG, &group), 5);
    }
    OK(lwgrp_wait(&request));
    free_group(&group);
}
END_TEST

START_TEST(where_errors_return_a_long_message_never_writes_past_its_room)
{
    enum { BYTES = 1 << 20, ROOM = 1000 };
    lwgrp_comm group = new_group();
    Letter letter = write_letter(BYTES, (uint64_t)job_rank);
    Letter before = write_letter(BYTES, (uint64_t)job_rank);
    give_alias(TAG, &group);
    lwgrp_errors_are_fatal(false);
    if (job_rank == 0)
        OK(lwgrp_comm_send(letter.bytes, BYTES, MPI_BYTE, 1, TAG, &group));
    else
        expect_error(lwgrp_comm_recv(letter.bytes, ROOM, MPI_BYTE, 0, TAG, &group, &letter.status),
                     MPI_ERR_TRUNCATE, "1048576 tag~7 1000");
    expect_eq(memcmp(letter.bytes + ROOM, before.bytes + ROOM, BYTES - ROOM), 0);
    give_alias(TAG, &group);
    choose_layer();
    free(letter.bytes);
    free(before.bytes);
    free_group(&group);
}
END_TEST

START_TEST(a_range_keeps_its_aliases_when_one_member_makes_it_again)
{
    lwgrp_comm group = new_group();
    lwgrp_comm range;
    OK(lwgrp_comm_range(&world, 0, 1, 1, 0, &range));
    give_alias(TAG, &range);
    for (int member = 0; member < 2; member++) {
        if (job_rank == member) {
            OK(lwgrp_comm_free(&range));
            OK(lwgrp_comm_range(&world, 0, 1, 1, 0, &range));
        }
        expect_eq(overhead_of_send(8, TAG, &range), 0);
    }
    OK(lwgrp_comm_free(&range));
    free_group(&group);
}
END_TEST

START_TEST(aliases_take_bounded_memory_and_end_with_their_group)
{
    lwgrp_comm group = new_group();
    give_alias(TAG, &group);
    const long blocks = ledger.blocks;
    for (int round = 0; round < 20; round++) {
        lwgrp_comm other;
        OK(lwgrp_comm_dup(&world, &other));
        for (int tag = 0; tag < 100; tag++)
            give_alias(tag, &other);
        expect(ledger.blocks < blocks + 50, "%ld blocks more", ledger.blocks - blocks);
        OK(lwgrp_comm_free(&other));
    }
    expect(ledger.blocks < blocks + 10, "%ld blocks more", ledger.blocks - blocks);
    free_group(&group);
}
END_TEST

START_TEST(a_message_that_is_never_received_meets_no_later_group)
{
    lwgrp_comm group = new_group();
    give_alias(TAG, &group);
    if (job_rank == 0 && mpi_buffers())
        send_int(-1, 1, TAG, &group);
    OK(lwgrp_comm_free(&group));
    OK(lwgrp_comm_dup(&world, &group));
    give_alias(TAG, &group);
    free_group(&group);
}
END_TEST

START_TEST(only_the_first_families_take_a_communicator_for_aliases)
{
    enum { FAMILIES = 20, WITH_ALIASES = 16 };
    lwgrp_comm families[FAMILIES];
    for (int i = 0; i < FAMILIES; i++) {
        OK(lwgrp_comm_create(MPI_COMM_WORLD, &families[i]));
        give_alias(TAG, &families[i]);
        expect_eq(overhead_of_send(8, TAG, &families[i]) == 0, i < WITH_ALIASES);
    }
    expect_eq(ledger.comms, FAMILIES + WITH_ALIASES);
    for (int i = 0; i < FAMILIES; i++)
        OK(lwgrp_comm_free(&families[i]));
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_repeated_envelope_costs_one_message_with_no_header,
      wildcards_keep_their_order_beside_receives_that_mpi_matches,
      a_receive_that_mpi_matches_can_be_cancelled, a_synchronous_send_waits_for_its_receive,
      where_errors_return_a_long_message_never_writes_past_its_room,
      a_range_keeps_its_aliases_when_one_member_makes_it_again,
      aliases_take_bounded_memory_and_end_with_their_group,
      a_message_that_is_never_received_meets_no_later_group,
      only_the_first_families_take_a_communicator_for_aliases)
