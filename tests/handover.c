/* The promises about sends: programs that MPI finishes, in which one member is in a call of MPI's
 * own. Rank 0 sends and the last rank receives. Needs at least 2 ranks. */
#include <stdlib.h>

#include "support/ledger.h"
#include "support/post.h"
#include "support/shapes.h"

enum { KIB = 1 << 10, MIB = 1 << 20, MANY = 5000 };

static int last_rank(void)
{
    return job_size - 1;
}

static void tell_through_mpi(int rank)
{
    OK(MPI_Send(NULL, 0, MPI_INT, rank, 0, MPI_COMM_WORLD));
}

static void hear_through_mpi(int rank)
{
    OK(MPI_Recv(NULL, 0, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
}

static void receive_letter(int source, int tag, int length, uint64_t seed, const lwgrp_comm *comm)
{
    Letter in = blank_letter(length);
    OK(lwgrp_comm_recv(in.bytes, length, MPI_BYTE, source, tag, comm, &in.status));
    read_letter(&in, length, seed);
}

/* The receiver takes half of each batch, so the next one meets a ring with some room. */
START_TEST(short_sends_finish_and_keep_their_order_while_the_receiver_is_in_mpi)
{
    static const int batches[] = {MANY, 300, 300};
    Shape s = make_shape("create", 1);
    for (int batch = 0, sent = 0, taken = 0; batch < LENGTH(batches); batch++) {
        const int end = sent + batches[batch];
        for (; sent < end; sent++) {
            Letter out = write_letter(sent % 50 ? 4 : KIB, (uint64_t)sent);
            lwgrp_request request = LWGRP_REQUEST_NULL;
            if (job_rank == 0 && batch == 1)
                OK(lwgrp_comm_isend(out.bytes, out.length, MPI_BYTE, last_rank(), 0, &s.comm,
                                    &request));
            else if (job_rank == 0)
                OK(lwgrp_comm_send(out.bytes, out.length, MPI_BYTE, last_rank(), 0, &s.comm));
            OK(lwgrp_wait(&request));
            free(out.bytes);
        }
        OK(MPI_Barrier(MPI_COMM_WORLD));
        const int left = batch + 1 < LENGTH(batches) ? batches[batch] / 2 : 0;
        for (; job_rank == last_rank() && taken < sent - left; taken++)
            receive_letter(batch % 2 ? MPI_ANY_SOURCE : 0, 0, taken % 50 ? 4 : KIB, (uint64_t)taken,
                           &s.comm);
        OK(MPI_Barrier(MPI_COMM_WORLD));
    }
    free_shape(&s);
}
END_TEST

enum { CALLS_THAT_END_AT_ONCE = 8 };

static void call_that_ends_at_once(int which, const lwgrp_comm *alone)
{
    lwgrp_request request = LWGRP_REQUEST_NULL;
    int flag = 0;
    switch (which) {
    case 0:
        send_int(1, 0, 0, alone);
        receive_int(0, 0, alone);
        break;
    case 1:
        OK(lwgrp_comm_barrier(alone));
        break;
    case 2:
        send_int(1, MPI_PROC_NULL, 0, alone);
        break;
    case 3:
        OK(lwgrp_comm_iprobe(MPI_PROC_NULL, 0, alone, &flag, MPI_STATUS_IGNORE));
        break;
    case 4:
        OK(lwgrp_wait(&request));
        break;
    case 5:
        OK(lwgrp_comm_ibarrier(alone, &request));
        OK(lwgrp_waitany(1, &request, &flag));
        break;
    case 6:
        OK(lwgrp_request_done(request, &flag));
        break;
    default:
        OK(lwgrp_wait_mpi(1, &(MPI_Request){MPI_REQUEST_NULL}, &(MPI_Status){0}));
    }
}

START_TEST(calls_that_end_at_once_let_short_sends_finish_and_advance_a_pending_receive)
{
    Shape s = make_shape("create", 1);
    lwgrp_comm alone;
    OK(lwgrp_comm_range(&s.comm, job_rank, job_rank, 1, 0, &alone));
    for (int which = 0; which < CALLS_THAT_END_AT_ONCE; which++) {
        const int sends = which == 0 ? MANY : 0;
        trying("call %d", which);
        for (int i = 0; job_rank == 0 && i < sends; i++)
            send_int(i, last_rank(), 1, &s.comm);
        if (job_rank == 0) {
            OK(lwgrp_comm_ssend(&which, 1, MPI_INT, last_rank(), 2, &s.comm));
            tell_through_mpi(last_rank());
        }
        if (job_rank != last_rank())
            continue;
        lwgrp_request request;
        int got = -1;
        OK(lwgrp_comm_irecv(&got, 1, MPI_INT, 0, 2, &s.comm, MPI_STATUS_IGNORE, &request));
        for (int told = false; !told;) {
            call_that_ends_at_once(which, &alone);
            OK(MPI_Iprobe(0, 0, MPI_COMM_WORLD, &told, MPI_STATUS_IGNORE));
        }
        hear_through_mpi(0);
        OK(lwgrp_wait(&request));
        expect_eq(got, which);
        for (int i = 0; i < sends; i++)
            expect_eq(receive_int(0, 1, &s.comm), i);
    }
    OK(lwgrp_comm_free(&alone));
    free_shape(&s);
}
END_TEST

/* The receiver takes them from the last to the first. */
static void send_across_a_barrier(int count, int length, bool synchronous, const lwgrp_comm *comm)
{
    trying("%d sends of %d bytes", count, length);
    lwgrp_request *requests = allocate((size_t)count, sizeof(lwgrp_request));
    Letter out = write_letter(job_rank == 0 ? length : 0, 1);
    for (int tag = 0; job_rank == 0 && tag < count; tag++)
        OK((synchronous ? lwgrp_comm_issend : lwgrp_comm_isend)(
            out.bytes, length, MPI_BYTE, last_rank(), tag, comm, &requests[tag]));
    for (int tag = count - 1; job_rank == last_rank() && tag >= 0; tag--)
        receive_letter(0, tag, length, 1, comm);
    OK(MPI_Barrier(MPI_COMM_WORLD));
    OK(lwgrp_waitall(count, requests));
    free(out.bytes);
    free(requests);
}

START_TEST(a_send_that_has_started_is_received_while_its_sender_is_in_mpi)
{
    Shape s = make_shape("create", 1);
    for (int length = 8 * KIB; length <= 64 * MIB; length *= length < MIB ? 2 : 8)
        send_across_a_barrier(1, length, false, &s.comm);
    for (int length = 3 * KIB; length <= 300 * KIB; length *= 10)
        send_across_a_barrier(200, length, false, &s.comm);
    for (int length = 0; length <= 8; length += 8)
        send_across_a_barrier(600, length, true, &s.comm);
    free_shape(&s);
}
END_TEST

/* Open MPI numbers the messages between two processes with 16 bits, and lets short ones overtake.
 */
START_TEST(a_long_run_of_long_sends_does_not_leave_mpi_behind)
{
    enum { SENDS = 50000, BYTES = 9000 };
    static char data[BYTES];
    Shape s = make_shape("create", 1);
    lwgrp_request *requests = allocate(SENDS + 1, sizeof(lwgrp_request));
    for (int i = 0; job_rank == 0 && i <= SENDS; i++)
        OK(lwgrp_comm_isend(data, i < SENDS ? BYTES : 0, MPI_BYTE, last_rank(), i == SENDS, &s.comm,
                            &requests[i]));
    for (int i = 0; job_rank == last_rank() && i <= SENDS; i++) {
        MPI_Status status;
        OK(lwgrp_comm_recv(data, BYTES, MPI_BYTE, 0, i == 0, &s.comm, &status));
        expect_status(&status, 0, i == 0, i == 0 ? 0 : BYTES);
    }
    OK(lwgrp_waitall(SENDS + 1, requests));
    free(requests);
    free_shape(&s);
}
END_TEST

/* The receiver's answers find their ring full, and must not wait for the sender either. */
START_TEST(a_send_finishes_while_its_receiver_is_in_mpi_after_the_receive)
{
    enum { FILLERS = 300 };
    Shape s = make_shape("create", 1);
    Letter out = write_letter(300 * KIB, 2);
    lwgrp_request request = LWGRP_REQUEST_NULL;
    if (job_rank == 0)
        OK(lwgrp_comm_isend(out.bytes, out.length, MPI_BYTE, last_rank(), 0, &s.comm, &request));
    for (int i = 0; job_rank == last_rank() && i < FILLERS; i++)
        send_int(i, 0, 1, &s.comm);
    if (job_rank == last_rank())
        receive_letter(0, 0, out.length, 2, &s.comm);
    OK(MPI_Barrier(MPI_COMM_WORLD));
    OK(lwgrp_wait(&request));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    for (int i = 0; job_rank == 0 && i < FILLERS; i++)
        expect_eq(receive_int(last_rank(), 1, &s.comm), i);
    free(out.bytes);
    free_shape(&s);
}
END_TEST

/* The groups have a channel that is a tag, and one that is not. */
static const char *const pair_parents[] = {"create", "create dup", "borrow"};

static lwgrp_comm pair_in(const Shape *parent)
{
    lwgrp_comm pair;
    OK(lwgrp_comm_range(&parent->comm, 0, last_rank(), last_rank(), 0, &pair));
    return pair;
}

static void reduce_or_bcast_across_mpi(bool reduces, int count, const lwgrp_comm *pair)
{
    int *data = allocate((size_t)count, sizeof *data);
    lwgrp_request request = LWGRP_REQUEST_NULL;
    for (int i = 0; i < count; i++)
        data[i] = job_rank == 0 ? i : 7;
    if (job_rank == 0) {
        OK(reduces ? lwgrp_comm_ireduce(data, NULL, count, MPI_INT, MPI_SUM, 1, pair, &request)
                   : lwgrp_comm_ibcast(data, count, MPI_INT, 0, pair, &request));
        hear_through_mpi(last_rank());
        OK(lwgrp_wait(&request));
    } else {
        OK(reduces ? lwgrp_comm_reduce(MPI_IN_PLACE, data, count, MPI_INT, MPI_SUM, 1, pair)
                   : lwgrp_comm_bcast(data, count, MPI_INT, 0, pair));
        tell_through_mpi(0);
        for (int i = 0; i < count; i++)
            expect_eq(data[i], i + (reduces ? 7 : 0));
    }
    free(data);
}

START_TEST(what_a_collective_has_posted_is_received_while_its_sender_is_in_mpi)
{
    for (int i = 0; i < 2; i++) {
        Shape s = make_shape(pair_parents[i], 1);
        lwgrp_comm pair = pair_in(&s);
        for (int count = 25; pair.group && count <= 250000; count *= 10) {
            trying("%d ints below %s", count, s.recipe);
            reduce_or_bcast_across_mpi(false, count, &pair);
            reduce_or_bcast_across_mpi(true, count, &pair);
        }
        OK(lwgrp_comm_free(&pair));
        free_shape(&s);
    }
}
END_TEST

START_TEST(a_root_that_is_far_ahead_is_slowed_but_not_stopped)
{
    for (int i = 0; i < LENGTH(pair_parents); i++) {
        Shape s = make_shape(pair_parents[i], 1);
        lwgrp_comm pair = pair_in(&s);
        trying("below %s", s.recipe);
        if (job_rank == last_rank())
            hear_through_mpi(0);
        for (int k = 0; pair.group && k < MANY; k++) {
            int value = job_rank == 0 ? k : -1;
            OK(lwgrp_comm_bcast(&value, 1, MPI_INT, 0, &pair));
            expect_eq(value, k);
        }
        if (job_rank == 0)
            tell_through_mpi(last_rank());
        OK(lwgrp_comm_free(&pair));
        free_shape(&s);
    }
}
END_TEST

static bool bcast_is_done_soon(const lwgrp_comm *pair, int bytes, lwgrp_request *request)
{
    static char data[KIB];
    int done = false;
    OK(lwgrp_comm_ibcast(data, bytes, MPI_BYTE, 0, pair, request));
    for (int tests = 0; !done && tests < 100; tests++)
        OK(lwgrp_test(request, &done));
    return done;
}

/* The last rank stays away until the root is paused, and rank 1 is none the worse for that. */
START_TEST(a_slow_member_pauses_only_the_sends_to_itself)
{
    enum { CALLS_BESIDE = 4 };
    if (job_size < 3)
        return;
    Shape s = make_shape("create", 1);
    lwgrp_comm slow = pair_in(&s);
    lwgrp_comm quick;
    lwgrp_request requests[2];
    char data[KIB];
    int calls = 1;
    OK(lwgrp_comm_range(&s.comm, 0, 1, 1, 1, &quick));
    if (job_rank == 0) {
        for (int pauses = 0; pauses < 3; calls++) {
            expect(calls < MANY, "the root is never paused");
            if (!bcast_is_done_soon(&slow, KIB, &requests[0]) && ++pauses < 3)
                OK(lwgrp_wait(&requests[0]));
        }
        for (int i = 0; i < CALLS_BESIDE; i++)
            expect(bcast_is_done_soon(&quick, 1, &requests[1]), "call %d is paused", i);
        OK(lwgrp_wait(&requests[0]));
    }
    OK(MPI_Bcast(&calls, 1, MPI_INT, 0, MPI_COMM_WORLD));
    for (int i = 1; job_rank == last_rank() && i < calls; i++)
        OK(lwgrp_comm_bcast(data, KIB, MPI_BYTE, 0, &slow));
    for (int i = 0; job_rank == 1 && i < CALLS_BESIDE; i++)
        OK(lwgrp_comm_bcast(data, 1, MPI_BYTE, 0, &quick));
    OK(lwgrp_comm_free(&quick));
    OK(lwgrp_comm_free(&slow));
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, short_sends_finish_and_keep_their_order_while_the_receiver_is_in_mpi,
      calls_that_end_at_once_let_short_sends_finish_and_advance_a_pending_receive,
      a_send_that_has_started_is_received_while_its_sender_is_in_mpi,
      a_long_run_of_long_sends_does_not_leave_mpi_behind,
      a_send_finishes_while_its_receiver_is_in_mpi_after_the_receive,
      what_a_collective_has_posted_is_received_while_its_sender_is_in_mpi,
      a_root_that_is_far_ahead_is_slowed_but_not_stopped,
      a_slow_member_pauses_only_the_sends_to_itself)
