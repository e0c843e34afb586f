/* Matched probes, and the receives of what they have found. */
#include <stdlib.h>

#include "support/ledger.h"
#include "support/post.h"
#include "support/shapes.h"

static lwgrp_message claim(bool blocks, int source, int tag, const lwgrp_comm *comm,
                           MPI_Status *status)
{
    lwgrp_message message = LWGRP_MESSAGE_NULL;
    if (blocks)
        OK(lwgrp_comm_mprobe(source, tag, comm, &message, status));
    for (int found = blocks; !found;) {
        OK(lwgrp_comm_improbe(source, tag, comm, &found, &message, status));
        expect_eq(message != LWGRP_MESSAGE_NULL, found);
    }
    return message;
}

static int receive_claimed(bool blocks, Letter *in, lwgrp_message *message)
{
    lwgrp_request request;
    if (blocks)
        return lwgrp_mrecv(in->bytes, in->length, MPI_BYTE, message, &in->status);
    const int error = lwgrp_imrecv(in->bytes, in->length, MPI_BYTE, message, &in->status, &request);
    return error ? error : lwgrp_wait(&request);
}

/* The first two of three like messages are claimed, and all are received in the opposite order. */
START_TEST(a_claimed_message_meets_no_other_probe_or_receive)
{
    static const int lengths[] = {0, 8, 3000, 20000, 300000};
    Shape s = make_shape("create shuffle", 1);
    const int left = left_of(&s.comm);
    for (int i = 0; i < 2 * LENGTH(lengths); i++) {
        const int length = lengths[i / 2];
        Letter out[3];
        lwgrp_request sends[3];
        lwgrp_message messages[2];
        MPI_Status status;
        trying("%d bytes, %s", length, i % 2 ? "blocking" : "non-blocking");
        for (int k = 0; k < 3; k++) {
            out[k] = write_letter(length, (uint64_t)k);
            OK((k == 1 ? lwgrp_comm_issend : lwgrp_comm_isend)(
                out[k].bytes, length, MPI_BYTE, right_of(&s.comm), i, &s.comm, &sends[k]));
        }
        for (int k = 0; k < 2; k++) {
            messages[k] =
                claim(i % 2, k ? MPI_ANY_SOURCE : left, k ? i : MPI_ANY_TAG, &s.comm, &status);
            expect_status(&status, left, i, length);
        }
        for (int k = 2; k >= 0; k--) {
            Letter in = blank_letter(length + 5);
            OK(k == 2 ? lwgrp_comm_recv(in.bytes, in.length, MPI_BYTE, left, i, &s.comm, &in.status)
                      : receive_claimed(i % 2, &in, &messages[k]));
            expect_status(&in.status, left, i, length);
            read_letter(&in, length, (uint64_t)k);
        }
        expect(!messages[0] && !messages[1], "a message that was received is not null");
        OK(lwgrp_waitall(3, sends));
        for (int k = 0; k < 3; k++)
            free(out[k].bytes);
    }
    free_shape(&s);
}
END_TEST

START_TEST(a_claimed_message_outlives_its_group_and_a_failed_call)
{
    MPI_Datatype spaced;
    OK(MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced));
    OK(MPI_Type_commit(&spaced));
    Shape s = make_shape("create", 1);
    lwgrp_message messages[2];
    int got[] = {-1, -1, -1};
    for (int k = 0; k < 2; k++)
        OK(lwgrp_comm_send((const int[]){4, 5}, 2, MPI_INT, right_of(&s.comm), 0, &s.comm));
    for (int k = 0; k < 2; k++)
        messages[k] = claim(true, MPI_ANY_SOURCE, 0, &s.comm, MPI_STATUS_IGNORE);
    free_shape(&s);

    expect_error(lwgrp_mrecv(got, -1, spaced, messages, MPI_STATUS_IGNORE), MPI_ERR_COUNT,
                 "lwgrp_mrecv: count~is~-1");
    ledger.allocation_fuse = 1;
    expect_error(lwgrp_mrecv(got, 2, spaced, messages, MPI_STATUS_IGNORE), MPI_ERR_NO_MEM,
                 "memory");
    OK(lwgrp_mrecv(got, 2, spaced, messages, MPI_STATUS_IGNORE));
    expect(got[0] == 4 && got[1] == -1 && got[2] == 5, "got %d %d %d", got[0], got[1], got[2]);
    expect_error(lwgrp_mrecv(got, 1, MPI_INT, messages + 1, MPI_STATUS_IGNORE), MPI_ERR_TRUNCATE,
                 "8~bytes only~4");
    expect(!messages[0] && !messages[1], "a message that was received is not null");
    OK(MPI_Type_free(&spaced));
}
END_TEST

START_TEST(a_matched_probe_of_the_null_process_finds_a_message_that_is_received_at_once)
{
    Shape s = make_shape("create", 1);
    for (int blocks = 0; blocks < 2; blocks++) {
        Letter in = blank_letter(4);
        lwgrp_message message = claim(blocks, MPI_PROC_NULL, 0, &s.comm, &in.status);
        expect(message == LWGRP_MESSAGE_NO_PROC, "the message is not that of no process");
        OK(receive_claimed(blocks, &in, &message));
        expect(message == LWGRP_MESSAGE_NULL, "the message is not null");
        expect_status(&in.status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
        read_letter(&in, 0, 1);
    }
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_claimed_message_meets_no_other_probe_or_receive,
      a_claimed_message_outlives_its_group_and_a_failed_call,
      a_matched_probe_of_the_null_process_finds_a_message_that_is_received_at_once)
