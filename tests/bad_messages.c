/* Messages with bad arguments, with too little room, and with too little memory. */
#include <stdlib.h>

#include "support/layers.h"
#include "support/ledger.h"
#include "support/post.h"
#include "support/shapes.h"

static void expect_no_message(const lwgrp_comm *comm)
{
    send_int(1, right_of(comm), 99, comm);
    expect_eq(receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, comm), 1);
    OK(lwgrp_comm_barrier(comm));
}

START_TEST(a_bad_argument_is_named_and_nothing_is_sent)
{
    Shape s = make_shape("create", 1);
    const lwgrp_comm *comm = &s.comm;
    const int right = right_of(comm);
    MPI_Status *ignore = MPI_STATUS_IGNORE;
    lwgrp_request request;
    int x = 0;
    expect_error(lwgrp_comm_send(&x, 1, MPI_INT, 77, 0, comm), MPI_ERR_RANK,
                 "lwgrp_comm_send: dest~is~77");
    expect_error(lwgrp_comm_ssend(&x, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm), MPI_ERR_RANK, "dest");
    expect_error(lwgrp_comm_recv(&x, 1, MPI_INT, -77, 0, comm, ignore), MPI_ERR_RANK,
                 "source~is~-77");
    expect_error(lwgrp_comm_probe(job_size, 0, comm, ignore), MPI_ERR_RANK, "probe: source");
    expect_error(lwgrp_comm_send(&x, 1, MPI_INT, right, MPI_ANY_TAG, comm), MPI_ERR_TAG, "tag");
    expect_error(lwgrp_comm_iprobe(0, -77, comm, &x, ignore), MPI_ERR_TAG, "tag~is~-77");
    expect_error(lwgrp_comm_iprobe(0, 0, comm, NULL, ignore), MPI_ERR_ARG, "flag");
    expect_error(lwgrp_comm_send(&x, -1, MPI_INT, right, 0, comm), MPI_ERR_COUNT, "count~is~-1");
    expect_error(lwgrp_comm_send(&x, INT64_MAX, MPI_INT, right, 0, comm), MPI_ERR_COUNT, "span");
    expect_error(lwgrp_comm_send(&x, 1, MPI_DATATYPE_NULL, right, 0, comm), MPI_ERR_TYPE, "type");
    expect_error(lwgrp_comm_send(NULL, 1, MPI_INT, right, 0, comm), MPI_ERR_BUFFER, "buf~is~NULL");
    expect_error(lwgrp_comm_recv(MPI_IN_PLACE, 1, MPI_INT, 0, 0, comm, ignore), MPI_ERR_BUFFER,
                 "MPI_IN_PLACE");
    expect_error(lwgrp_comm_send(&x, 1, MPI_INT, right, 0, NULL), MPI_ERR_COMM, "comm~is~NULL");
    expect_error(lwgrp_comm_isend(&x, 1, MPI_INT, right, 0, comm, NULL), MPI_ERR_ARG, "request");
    expect_error(
        lwgrp_comm_sendrecv(&x, 1, MPI_INT, right, 0, &x, -2, MPI_INT, right, 0, comm, ignore),
        MPI_ERR_COUNT, "recvcount~is~-2");
    expect_error(lwgrp_comm_irecv(&x, 1, MPI_INT, 77, 0, comm, ignore, &request), MPI_ERR_RANK,
                 "lwgrp_comm_irecv:");
    expect_error(lwgrp_cancel(&request), MPI_ERR_REQUEST, "LWGRP_REQUEST_NULL");
    expect_error(lwgrp_cancel(NULL), MPI_ERR_ARG, "request");
    expect_error(lwgrp_request_free(&request), MPI_ERR_REQUEST, "LWGRP_REQUEST_NULL freed");
    OK(lwgrp_comm_ibarrier(comm, &request));
    expect_error(lwgrp_cancel(&request), MPI_ERR_REQUEST, "lwgrp_comm_ibarrier lwgrp_comm_irecv");
    expect_error(lwgrp_request_free(&request), MPI_ERR_REQUEST, "lwgrp_comm_ibarrier freed");
    expect_error(lwgrp_request_done(request, NULL), MPI_ERR_ARG, "flag");
    expect_error(lwgrp_testany(1, &request, NULL, &x), MPI_ERR_ARG, "index");
    OK(lwgrp_wait(&request));
    lwgrp_message message = LWGRP_MESSAGE_NULL;
    expect_error(lwgrp_comm_mprobe(0, 0, comm, NULL, ignore), MPI_ERR_ARG, "message~is~NULL");
    expect_error(lwgrp_mrecv(&x, 1, MPI_INT, &message, ignore), MPI_ERR_REQUEST,
                 "LWGRP_MESSAGE_NULL");
    expect_error(lwgrp_comm_set_errhandler(&s.comm, MPI_ERRHANDLER_NULL), MPI_ERR_ARG,
                 "MPI_ERRHANDLER_NULL");
    expect_no_message(comm);
    free_shape(&s);

    s = make_shape("borrow", 1);
    expect_error(lwgrp_comm_send(&x, 1, MPI_INT, right, 0, comm), MPI_ERR_COMM, "borrowed");
    expect_error(lwgrp_comm_iprobe(0, 0, comm, &x, ignore), MPI_ERR_COMM, "borrowed");
    free_shape(&s);
}
END_TEST

START_TEST(a_send_to_an_unknown_address_names_both_remedies)
{
    for (int remedy = 0; job_size >= 4 && remedy < 2; remedy++) {
        Shape s = make_shape("create shuffle", 1);
        const int far = (s.rank + 2) % s.size;
        expect_error(lwgrp_comm_send(&far, 1, MPI_INT, far, 0, &s.comm), MPI_ERR_GROUP,
                     "lwgrp_comm_connect lwgrp_comm_index");
        expect_no_message(&s.comm);
        OK(remedy ? lwgrp_comm_index(&s.comm) : lwgrp_comm_connect(&s.comm, 1, &far));
        send_int(far, far, 0, &s.comm);
        expect_eq(receive_int((s.rank + s.size - 2) % s.size, 0, &s.comm), s.rank);
        free_shape(&s);
    }
}
END_TEST

/* Many messages are in flight at once, so that they take every way there is. */
START_TEST(a_message_that_is_too_long_is_used_up_and_the_next_is_whole)
{
    lwgrp_errors_are_fatal(false);
    enum { COPIES = 70 };
    static const int lengths[] = {1, 2000, 20000, 70000};
    Shape s = make_shape("create", 1);
    const int left = left_of(&s.comm);
    for (int i = 0; i < 2 * LENGTH(lengths); i++) {
        const int length = lengths[i / 2];
        Letter out = write_letter(length, 1);
        lwgrp_request sends[COPIES];
        for (int k = 0; k < COPIES; k++)
            OK(lwgrp_comm_isend(out.bytes, length, MPI_BYTE, right_of(&s.comm), k, &s.comm,
                                &sends[k]));
        for (int n = 0; n < COPIES; n++) {
            const int k = i % 2 ? COPIES - 1 - n : n;
            Letter in = blank_letter(length - k % 2);
            lwgrp_request request;
            trying("copy %d of %d bytes", k, length);
            OK(lwgrp_comm_irecv(in.bytes, in.length, MPI_BYTE, left, k, &s.comm, &in.status,
                                &request));
            const int class = k % 2 ? MPI_ERR_TRUNCATE : MPI_SUCCESS;
            expect_error(lwgrp_wait(&request), class, k % 2 ? "lwgrp_comm_irecv: room" : "");
            expect_eq(in.status.MPI_ERROR, class);
            expect_status(&in.status, left, k, k % 2 ? 0 : length);
            read_letter(&in, k % 2 ? 0 : length, 1);
        }
        OK(lwgrp_waitall(COPIES, sends));
        free(out.bytes);
    }
    send_int(1, right_of(&s.comm), 5, &s.comm);
    expect_error(lwgrp_comm_recv(NULL, 0, MPI_INT, left, 5, &s.comm, MPI_STATUS_IGNORE),
                 MPI_ERR_TRUNCATE, "4~bytes tag~5 only~0");
    expect_no_message(&s.comm);
    free_shape(&s);
}
END_TEST

static int wanted_class;
static long failures;

/* Whether a call has failed as it was made to, and so must be repeated. */
static bool failed(int result)
{
    if (result != LWGRP_SUCCESS)
        expect_error(result, wanted_class, wanted_class == MPI_ERR_NO_MEM ? "memory" : "failed:");
    failures += result != LWGRP_SUCCESS;
    return result != LWGRP_SUCCESS;
}

/* Each member sends short letters and maybe a long one, and receives them from the last to the
 * first, so that all others must be kept. Returns whether the fuse has blown anywhere. */
static bool exchange_despite(atomic_long *fuse, long nth, int long_length)
{
    enum { LETTERS = 5 };
    lwgrp_comm comm;
    lwgrp_request request;
    Letter out = write_letter(long_length, 1);
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &comm));
    *fuse = nth;
    while (failed(
        lwgrp_comm_isend(out.bytes, out.length, MPI_BYTE, right_of(&comm), 0, &comm, &request)))
        continue;
    for (int tag = 1; tag < LETTERS; tag++)
        while (
            failed(lwgrp_comm_send(out.bytes, 200L * tag, MPI_BYTE, right_of(&comm), tag, &comm)))
            continue;
    while (nth % 2 && failed(lwgrp_comm_probe(MPI_ANY_SOURCE, 2, &comm, MPI_STATUS_IGNORE)))
        continue;
    for (int tag = LETTERS - 1; tag >= 0; tag--) {
        Letter in = blank_letter(long_length);
        while (failed(
            lwgrp_comm_recv(in.bytes, in.length, MPI_BYTE, left_of(&comm), tag, &comm, &in.status)))
            continue;
        read_letter(&in, tag > 0 ? 200 * tag : long_length, 1);
    }
    OK(lwgrp_wait(&request));
    int blown = atomic_exchange(fuse, 0) == 0;
    expect_no_message(&comm);
    OK(lwgrp_comm_free(&comm));
    OK(MPI_Allreduce(MPI_IN_PLACE, &blown, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD));
    free(out.bytes);
    return blown;
}

START_TEST(a_lack_of_memory_is_an_error_that_loses_no_message)
{
    wanted_class = MPI_ERR_NO_MEM;
    failures = 0;
    for (long nth = 1; exchange_despite(&ledger.allocation_fuse, nth, 100000); nth++)
        trying("allocation %ld fails", nth + 1);
    expect(failures > 0, "no call was made to fail");
}
END_TEST

START_TEST(a_short_message_survives_a_failure_of_mpi)
{
    wanted_class = MPI_ERR_INTERN;
    failures = 0;
    place_on_nodes("abcdefgh");
    for (long nth = 1; exchange_despite(&post_fuse, nth, 1000); nth++)
        trying("post %ld fails", nth + 1);
    expect(failures > 1 || job_size == 1, "only %ld calls were made to fail", failures);
}
END_TEST

/* A long send posts twice: its data, and then its record. */
static void fail_a_long_send(long nth)
{
    enum { BYTES = 20000 };
    lwgrp_comm comm;
    Letter out[] = {write_letter(BYTES, 0), write_letter(BYTES, 1)};
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &comm));
    if (job_rank == 0) {
        post_fuse = nth;
        expect_error(lwgrp_comm_send(out[0].bytes, BYTES, MPI_BYTE, 1, 7, &comm), MPI_ERR_INTERN,
                     "failed:");
        OK(lwgrp_comm_send(out[1].bytes, BYTES, MPI_BYTE, 1, 7, &comm));
    }
    if (job_rank == 1) {
        Letter in = blank_letter(BYTES);
        OK(lwgrp_comm_recv(in.bytes, BYTES, MPI_BYTE, 0, 7, &comm, &in.status));
        read_letter(&in, BYTES, 1);
    }
    /* MPI cannot take back the data that has lost its record. */
    if (job_rank == 1 && nth == 2)
        OK(MPI_Recv(out[0].bytes, BYTES, MPI_PACKED, 0, MPI_ANY_TAG, comm.ring.comm,
                    MPI_STATUS_IGNORE));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    expect_no_message(&comm);
    OK(lwgrp_comm_free(&comm));
    free(out[0].bytes);
    free(out[1].bytes);
}

START_TEST(a_send_that_has_failed_does_not_disturb_the_next)
{
    place_on_nodes("abcdefgh");
    for (long nth = 1; job_size > 1 && nth <= 2; nth++) {
        trying("post %ld fails", nth);
        fail_a_long_send(nth);
    }
}
END_TEST

typedef struct {
    int count, distance;
    bool behind;       /* an equal message is there already, so the new one is left over */
    MPI_Datatype type; /* of one byte; with holes it needs a packed copy */
    int stride;
} Swap;

/* A call that lacks memory has done neither half. */
static void finish_sendrecv(const Swap *s, const Letter *out, Letter *in, const lwgrp_comm *comm)
{
    const int dest = (job_rank + s->distance) % job_size;
    const int source = (job_rank + job_size - s->distance) % job_size;
    while (failed(lwgrp_comm_sendrecv(out->bytes, s->count, s->type, dest, 0, in->bytes, s->count,
                                      s->type, source, 0, comm, &in->status)))
        continue;
    expect_status(&in->status, source, 0, s->count);
}

/* A message with another tag is in the way. Returns whether the fuse has blown anywhere. */
static bool sendrecv_despite(long nth, const Swap *s)
{
    lwgrp_comm comm;
    Letter out = write_letter(s->count * s->stride, 1);
    Letter in = blank_letter(out.length);
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &comm));
    send_int(5, right_of(&comm), 1, &comm);
    if (s->behind)
        OK(lwgrp_comm_send(out.bytes, s->count, s->type, job_rank, 0, &comm));
    ledger.allocation_fuse = nth;
    finish_sendrecv(s, &out, &in, &comm);
    int blown = atomic_exchange(&ledger.allocation_fuse, 0) == 0;
    for (int i = 0; i < out.length; i += s->stride)
        expect_eq(in.bytes[i], out.bytes[i]);
    if (s->behind)
        OK(lwgrp_comm_recv(in.bytes, s->count, s->type, job_rank, 0, &comm, MPI_STATUS_IGNORE));
    expect_eq(receive_int(left_of(&comm), 1, &comm), 5);
    expect_no_message(&comm);
    OK(lwgrp_comm_free(&comm));
    OK(MPI_Allreduce(MPI_IN_PLACE, &blown, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD));
    free(out.bytes);
    free(in.bytes);
    return blown;
}

START_TEST(a_sendrecv_that_lacks_memory_neither_hangs_nor_sends_twice)
{
    MPI_Datatype spaced;
    OK(MPI_Type_create_resized(MPI_BYTE, 0, 2, &spaced));
    OK(MPI_Type_commit(&spaced));
    wanted_class = MPI_ERR_NO_MEM;
    failures = 0;
    for (int i = 0; i < 12; i++) {
        const Swap s = {.count = i % 2 ? 100000 : 100,
                        .distance = i < 4,
                        .behind = i >= 8,
                        .type = i / 2 % 2 ? spaced : MPI_BYTE,
                        .stride = i / 2 % 2 + 1};
        long nth = 0;
        do
            trying("case %d: allocation %ld fails", i, ++nth);
        while (sendrecv_despite(nth, &s));
    }
    expect(failures >= 8, "only %ld calls were made to fail", failures);
    OK(MPI_Type_free(&spaced));
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_bad_argument_is_named_and_nothing_is_sent,
      a_send_to_an_unknown_address_names_both_remedies,
      a_message_that_is_too_long_is_used_up_and_the_next_is_whole,
      a_lack_of_memory_is_an_error_that_loses_no_message, a_short_message_survives_a_failure_of_mpi,
      a_send_that_has_failed_does_not_disturb_the_next,
      a_sendrecv_that_lacks_memory_neither_hangs_nor_sends_twice)
