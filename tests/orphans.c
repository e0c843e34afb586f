/* Requests that are queried, cancelled, freed or abandoned. Needs at least 2 ranks. */
#include <stdlib.h>
#include <string.h>

#include "support/affine.h"
#include "support/ledger.h"
#include "support/post.h"
#include "support/shapes.h"

START_TEST(testany_and_done_say_what_has_finished)
{
    Shape s = make_shape("create", 1);
    lwgrp_request requests[3] = {LWGRP_REQUEST_NULL};
    MPI_Status status;
    int got[] = {-1, -1};
    int index = 0;
    int flag = false;
    OK(lwgrp_testany(3, requests, &index, &flag));
    expect(flag && index == MPI_UNDEFINED, "null requests give %d and %d", flag, index);
    for (int tag = 0; tag < 2; tag++)
        OK(lwgrp_comm_irecv(&got[tag], 1, MPI_INT, left_of(&s.comm), tag, &s.comm, &status,
                            &requests[tag + 1]));
    OK(lwgrp_testany(3, requests, &index, &flag));
    expect(!flag && index == MPI_UNDEFINED, "pending requests give %d and %d", flag, index);
    OK(lwgrp_request_done(requests[2], &flag));
    expect_eq(flag, false);

    for (int tag = 1; tag >= 0; tag--) {
        OK(lwgrp_comm_barrier(&s.comm));
        send_int(10 + tag, right_of(&s.comm), tag, &s.comm);
        for (flag = false; tag == 1 && !flag;)
            OK(lwgrp_request_done(requests[2], &flag));
        expect_eq(got[1], 11);
        expect(requests[tag + 1], "lwgrp_request_done has completed its request");
        for (flag = false; !flag;)
            OK(lwgrp_testany(3, requests, &index, &flag));
        expect(index == tag + 1 && !requests[index], "lwgrp_testany gave %d", index);
        expect_status(&status, left_of(&s.comm), tag, sizeof(int));
    }
    free_shape(&s);
}
END_TEST

START_TEST(a_cancelled_send_is_still_delivered)
{
    Shape s = make_shape("create", 1);
    lwgrp_request request;
    OK(lwgrp_comm_issend(&job_rank, 1, MPI_INT, right_of(&s.comm), 0, &s.comm, &request));
    OK(lwgrp_cancel(&request));
    OK(lwgrp_comm_barrier(&s.comm));
    expect_eq(receive_int(left_of(&s.comm), 0, &s.comm), left_of(&s.comm));
    OK(lwgrp_wait(&request));
    free_shape(&s);
}
END_TEST

/* Nothing is left, though nobody completes the requests and their group is freed first. */
START_TEST(a_freed_send_and_a_freed_receive_go_on)
{
    Shape s = make_shape("create", 1);
    for (int length = 8; length <= 800000; length *= 10) {
        lwgrp_comm dup;
        lwgrp_request requests[2];
        Letter out = write_letter(length, 1);
        Letter in = blank_letter(length);
        in.status.MPI_TAG = 99;
        OK(lwgrp_comm_dup(&s.comm, &dup));
        OK(lwgrp_comm_irecv(in.bytes, length, MPI_BYTE, left_of(&dup), 0, &dup, &in.status,
                            requests));
        OK(lwgrp_request_free(requests));
        OK(lwgrp_comm_barrier(&s.comm));
        OK(lwgrp_comm_issend(out.bytes, length, MPI_BYTE, right_of(&dup), 0, &dup, requests + 1));
        OK(lwgrp_request_free(requests + 1));
        expect(!requests[0] && !requests[1], "a freed request is not null");
        OK(lwgrp_comm_free(&dup));
        while (memcmp(in.bytes, out.bytes, (size_t)length) != 0)
            OK(lwgrp_progress());
        OK(lwgrp_comm_barrier(&s.comm));
        expect_eq(in.status.MPI_TAG, 99);
        read_letter(&in, length, 1);
        free(out.bytes);
    }
    free_shape(&s);
    while (ledger.blocks > 0)
        OK(lwgrp_progress());
}
END_TEST

/* Only rank 0 starts them, and it gives them up in the order of C++'s destructors. */
START_TEST(abandoned_operations_touch_nothing_and_break_only_their_group)
{
    enum { UNTOUCHED = 0x55 };
    Shape s = make_shape("create", 1);
    lwgrp_comm dup;
    struct {
        int values[2];
        MPI_Status status;
        lwgrp_comm child;
    } out;
    lwgrp_request requests[4] = {LWGRP_REQUEST_NULL};
    OK(lwgrp_comm_dup(&s.comm, &dup));
    if (job_rank == 0) {
        OK(lwgrp_comm_irecv(out.values, 1, MPI_INT, 1, 0, &s.comm, &out.status, &requests[0]));
        OK(lwgrp_comm_ibcast(out.values + 1, 1, MPI_INT, 1, &dup, &requests[1]));
        OK(lwgrp_comm_idup(&dup, &out.child, &requests[2]));
    }
    for (int i = LENGTH(requests) - 1; i >= 0; i--) {
        OK(lwgrp_request_abandon(&requests[i]));
        expect(!requests[i], "an abandoned request is not null");
    }
    memset(&out, UNTOUCHED, sizeof out);
    expect_composition(&s.comm, 1);
    if (job_rank == 1)
        send_int(8, 0, 0, &s.comm);
    if (job_rank == 0) {
        expect_eq(receive_int(1, 0, &s.comm), 8);
        expect_error(lwgrp_comm_barrier(&dup), MPI_ERR_OTHER, "earlier~operation");
    }
    for (size_t i = 0; i < sizeof out; i++)
        expect_eq(((const unsigned char *)&out)[i], UNTOUCHED);
    OK(lwgrp_comm_free(&dup));
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, testany_and_done_say_what_has_finished,
      a_cancelled_send_is_still_delivered, a_freed_send_and_a_freed_receive_go_on,
      abandoned_operations_touch_nothing_and_break_only_their_group)
