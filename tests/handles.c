/* The life of a request: stale handles, persistent requests, hooks and parts. */
#include <lwgrp/extending.h>
#include <stdlib.h>

#include "support/post.h"
#include "support/shapes.h"

enum { LONG_COUNT = 50000 };

static lwgrp_request receive_from_self(int *value, int tag, MPI_Status *status, const Shape *s)
{
    lwgrp_request request;
    OK(lwgrp_comm_irecv(value, 1, MPI_INT, s->rank, tag, &s->comm, status, &request));
    return request;
}

static void expect_refused(lwgrp_request stale, lwgrp_request finished)
{
    lwgrp_request pair[] = {finished, stale};
    int number = 0;
    int indices[2];
    expect_eq(lwgrp_request_state_of(stale), LWGRP_STALE);
    expect_error(lwgrp_wait(&stale), MPI_ERR_REQUEST, "lwgrp_wait");
    expect_error(lwgrp_test(&stale, &number), MPI_ERR_REQUEST, "lwgrp_test");
    expect_error(lwgrp_request_done(stale, &number), MPI_ERR_REQUEST, "lwgrp_request_done");
    expect_error(lwgrp_cancel(&stale), MPI_ERR_REQUEST, "lwgrp_cancel");
    expect_error(lwgrp_request_free(&stale), MPI_ERR_REQUEST, "lwgrp_request_free");
    expect_error(lwgrp_start(&stale), MPI_ERR_REQUEST, "lwgrp_start");
    expect_error(lwgrp_waitall(2, pair), MPI_ERR_REQUEST, "lwgrp_waitall");
    expect_error(lwgrp_testall(2, pair, &number), MPI_ERR_REQUEST, "lwgrp_testall");
    expect_error(lwgrp_waitsome(2, pair, &number, indices), MPI_ERR_REQUEST, "lwgrp_waitsome");
    expect_eq(lwgrp_request_state_of(finished), LWGRP_FINISHED);
}

/* The later requests take the memory of the earlier ones. */
START_TEST(a_copy_of_a_completed_or_freed_request_is_refused_and_nothing_is_completed)
{
    Shape s = make_shape("create", 1);
    int value = 0;
    for (int frees = 0; frees < 2; frees++) {
        lwgrp_request request = receive_from_self(&value, 0, MPI_STATUS_IGNORE, &s);
        lwgrp_request copy = request;
        send_int(1, s.rank, 0, &s.comm);
        OK(frees ? lwgrp_request_free(&request) : lwgrp_wait(&request));
        send_int(2, s.rank, 0, &s.comm);
        request = receive_from_self(&value, 0, MPI_STATUS_IGNORE, &s);
        expect_refused(copy, request);
        lwgrp_request twice[] = {request, request};
        expect_error(lwgrp_waitall(2, twice), MPI_ERR_REQUEST, "lwgrp_waitall");
        OK(lwgrp_wait(&request));
        expect_eq(value, 2);
    }
    free_shape(&s);
}
END_TEST

static void shift_three_times(int count, bool synchronous)
{
    Shape s = make_shape("create shuffle", 1);
    const int left = left_of(&s.comm);
    int *out = allocate(2 * (size_t)count, sizeof *out);
    int *in = allocate((size_t)count, sizeof *in);
    lwgrp_request requests[2];
    MPI_Status status;
    MPI_Datatype every_other;
    OK(MPI_Type_vector(count, 1, 2, MPI_INT, &every_other));
    OK(MPI_Type_commit(&every_other));
    OK(lwgrp_comm_recv_init(in, count, MPI_INT, MPI_ANY_SOURCE, 3, &s.comm, &status, &requests[0]));
    OK((synchronous ? lwgrp_comm_ssend_init : lwgrp_comm_send_init)(
        out, 1, every_other, right_of(&s.comm), 3, &s.comm, &requests[1]));
    OK(MPI_Type_free(&every_other));
    free_shape(&s);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 2 * count; i++)
            out[i] = round + i;
        expect_eq(lwgrp_request_state_of(requests[0]), LWGRP_INACTIVE);
        OK(lwgrp_startall(2, requests));
        expect_error(lwgrp_start(&requests[0]), MPI_ERR_REQUEST, "lwgrp_start");
        OK(lwgrp_waitall(2, requests));
        expect_status(&status, left, 3, count * (int)sizeof(int));
        for (int i = 0; i < count; i++)
            expect_eq(in[i], round + 2 * i);
    }
    int index = 0;
    OK(lwgrp_waitany(2, requests, &index));
    expect_eq(index, MPI_UNDEFINED);
    for (int i = 0; i < 2; i++)
        OK(lwgrp_request_free(&requests[i]));
    free(out);
    free(in);
}

START_TEST(a_persistent_message_runs_again_after_its_group_and_datatype_are_freed)
{
    for (int i = 0; i < 4; i++)
        shift_three_times(i / 2 ? LONG_COUNT : 1, i % 2);
}
END_TEST

START_TEST(a_persistent_synchronous_send_waits_and_a_cancelled_receive_starts_again)
{
    Shape s = make_shape("create", 1);
    lwgrp_request send;
    lwgrp_request receive;
    MPI_Status status;
    int got = 0;
    int flag = false;
    OK(lwgrp_comm_recv_init(&got, 1, MPI_INT, s.rank, 0, &s.comm, &status, &receive));
    OK(lwgrp_comm_ssend_init(&job_size, 1, MPI_INT, s.rank, 0, &s.comm, &send));
    OK(lwgrp_start(&receive));
    OK(lwgrp_cancel(&receive));
    OK(lwgrp_wait(&receive));
    OK(MPI_Test_cancelled(&status, &flag));
    expect(flag, "the receive was not cancelled");
    OK(lwgrp_start(&send));
    OK(lwgrp_test(&send, &flag));
    expect(!flag, "a synchronous send has finished with no receive");
    OK(lwgrp_start(&receive));
    OK(lwgrp_waitall(2, (lwgrp_request[]){send, receive}));
    OK(MPI_Test_cancelled(&status, &flag));
    expect(!flag && got == job_size, "the second start has got %d", got);
    OK(lwgrp_request_free(&send));
    OK(lwgrp_request_free(&receive));
    free_shape(&s);
}
END_TEST

typedef struct {
    const Shape *shape;
    int values[2];
    int reports, releases, error;
} Owner;

static void count_report(void *data, int error)
{
    Owner *owner = data;
    owner->reports++;
    owner->error = error;
}

static void count_release(void *data, int error)
{
    Owner *owner = data;
    owner->releases++;
    owner->error |= error;
}

static const lwgrp_request_hooks counting = {.report = count_report, .release = count_release};

START_TEST(hooks_run_once_and_a_freed_request_is_released_when_it_has_finished)
{
    Shape s = make_shape("create", 1);
    for (int frees = 0; frees < 2; frees++) {
        Owner owner = {0};
        void *data = NULL;
        lwgrp_request request = receive_from_self(owner.values, 0, MPI_STATUS_IGNORE, &s);
        OK(lwgrp_request_set_hooks(request, &counting, &owner));
        expect(lwgrp_request_get_hooks(request, &data) == &counting && data == &owner,
               "the request has other hooks");
        if (frees)
            OK(lwgrp_request_free(&request));
        OK(lwgrp_progress());
        expect(lwgrp_has_pending() && owner.releases == 0, "a pending request was released");
        send_int(5, s.rank, 0, &s.comm);
        OK(frees ? lwgrp_progress() : lwgrp_wait(&request));
        expect_eq(owner.values[0], 5);
        expect_eq(owner.reports, !frees);
        expect_eq(owner.releases, 1);
        expect_eq(owner.error, LWGRP_SUCCESS);
    }
    free_shape(&s);
}
END_TEST

static int add_two_receives(lwgrp_request request, void *data)
{
    Owner *owner = data;
    for (int tag = 0; tag < 2; tag++) {
        lwgrp_request part =
            receive_from_self(&owner->values[tag], tag, MPI_STATUS_IGNORE, owner->shape);
        OK(lwgrp_request_add(request, &part));
        expect(!part, "a part keeps its handle");
    }
    return lwgrp_request_close(request);
}

/* In the second round, the second part has too little room. */
START_TEST(a_request_of_parts_has_the_first_ones_status_and_the_first_error)
{
    static const lwgrp_request_hooks hooks = {add_two_receives, count_report, count_release};
    Shape s = make_shape("create", 1);
    Owner owner = {&s};
    lwgrp_request request;
    OK(lwgrp_request_create(&hooks, &owner, &request));
    for (int round = 0; round < 2; round++) {
        MPI_Status status;
        int flag = true;
        OK(lwgrp_start(&request));
        send_int(round + 7, s.rank, 0, &s.comm);
        OK(lwgrp_request_get_status(request, &flag, &status));
        expect(!flag, "the request has finished before its second part");
        OK(lwgrp_comm_send((int[]){8, 9}, round + 1, MPI_INT, s.rank, 1, &s.comm));
        OK(lwgrp_request_await(1, &request));
        const int error = round ? MPI_ERR_TRUNCATE : LWGRP_SUCCESS;
        expect_eq(lwgrp_wait_status(&request, &status), error);
        expect_status(&status, s.rank, 0, sizeof(int));
        expect(owner.values[0] == round + 7 && owner.values[1] == 8, "a part has wrong data");
        expect(owner.reports == round + 1 && owner.error == error, "the report is wrong");
    }
    expect_eq(owner.releases, 0);
    OK(lwgrp_request_free(&request));
    expect_eq(owner.releases, 1);
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_copy_of_a_completed_or_freed_request_is_refused_and_nothing_is_completed,
      a_persistent_message_runs_again_after_its_group_and_datatype_are_freed,
      a_persistent_synchronous_send_waits_and_a_cancelled_receive_starts_again,
      hooks_run_once_and_a_freed_request_is_released_when_it_has_finished,
      a_request_of_parts_has_the_first_ones_status_and_the_first_error)
