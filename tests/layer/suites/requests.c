/* Requests of light communicators, alone and among MPI's own. */
#include <stdlib.h>

#include "completion.h"
#include "kinds.h"
#include "suite.h"

enum { NULL_ONE, LIGHT, REAL, INACTIVE, PERSISTENT, REAL_INACTIVE, COLLECTIVE, KINDS };

/* An array with one request of each kind. The tag of a message is the place of its request. */
typedef struct {
    MPI_Request requests[KINDS];
    MPI_Status statuses[KINDS];
    int values[KINDS];
} Mixture;

/* The receive LIGHT has room for one int, and gets @p light_count. */
static void start_mixture(Mixture *m, int light_count, MPI_Comm comm)
{
    *m = (Mixture){.requests[NULL_ONE] = MPI_REQUEST_NULL, .values[COLLECTIVE] = 1};
    MPI_Request *r = m->requests;
    int *v = m->values;
    MPI_Irecv(&v[LIGHT], 1, MPI_INT, MPI_ANY_SOURCE, LIGHT, comm, &r[LIGHT]);
    MPI_Irecv(&v[REAL], 1, MPI_INT, in_world(left), REAL, MPI_COMM_WORLD, &r[REAL]);
    MPI_Recv_init(&v[INACTIVE], 1, MPI_INT, left, INACTIVE, comm, &r[INACTIVE]);
    MPI_Recv_init(&v[PERSISTENT], 1, MPI_INT, left, PERSISTENT, comm, &r[PERSISTENT]);
    MPI_Recv_init(NULL, 0, MPI_INT, 0, REAL_INACTIVE, MPI_COMM_WORLD, &r[REAL_INACTIVE]);
    MPI_Start(&r[PERSISTENT]);
    MPI_Iallreduce(MPI_IN_PLACE, &v[COLLECTIVE], 1, MPI_INT, MPI_SUM, comm, &r[COLLECTIVE]);

    const int mine[] = {100 + rank, 0};
    MPI_Send(mine, 1, MPI_INT, right, PERSISTENT, comm);
    MPI_Send(mine, 1, MPI_INT, in_world(right), REAL, MPI_COMM_WORLD);
    MPI_Send(mine, light_count, MPI_INT, right, LIGHT, comm);
}

static void expect_received(const Mixture *m, int kind, int source)
{
    expect_eq(m->values[kind], 100 + left);
    expect_eq(m->statuses[kind].MPI_SOURCE, source);
    expect_eq(m->statuses[kind].MPI_TAG, kind);
    expect_eq(count_of(&m->statuses[kind], MPI_INT), 1);
}

/* Check all but the receive LIGHT, and free the persistent requests. */
static void finish_mixture(Mixture *m)
{
    expect_received(m, REAL, in_world(left));
    expect_received(m, PERSISTENT, left);
    expect_eq(m->values[COLLECTIVE], size);
    for (int kind = 0; kind < KINDS; kind++) {
        const bool persists = kind == INACTIVE || kind == PERSISTENT || kind == REAL_INACTIVE;
        expect_eq(m->requests[kind] != MPI_REQUEST_NULL, persists);
        if (persists)
            MPI_Request_free(&m->requests[kind]);
        expect(m->requests[kind] == MPI_REQUEST_NULL);
    }
}

static void expect_empty(const MPI_Status *status)
{
    int cancelled = true;
    MPI_Test_cancelled(status, &cancelled);
    expect(!cancelled);
    expect_eq(status->MPI_SOURCE, MPI_ANY_SOURCE);
    expect_eq(status->MPI_TAG, MPI_ANY_TAG);
    expect_eq(count_of(status, MPI_INT), 0);
}

static void every_wait_and_test_takes_every_kind_of_request(MPI_Comm comm)
{
    for (Completion how = 0; how < COMPLETIONS; how++) {
        Mixture m;
        start_mixture(&m, 1, comm);
        expect_eq(complete_all(how, KINDS, m.requests, m.statuses), MPI_SUCCESS);
        expect_received(&m, LIGHT, left);
        if (how <= BY_TESTALL) {
            expect_empty(&m.statuses[NULL_ONE]);
            expect_empty(&m.statuses[INACTIVE]);
        }
        finish_mixture(&m);
    }
}

static void a_failed_request_is_named_by_its_status(MPI_Comm comm)
{
    if (skips_if_real(comm, "MPICH gives the error to the world, and Open MPI 4 frees requests"))
        return;
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    for (Completion how = 0; how < COMPLETIONS; how++) {
        Mixture m;
        start_mixture(&m, 2, comm);
        const bool one_status = how <= BY_TEST || how == BY_WAITANY || how == BY_TESTANY;
        expect_eq(class_of(complete_all(how, KINDS, m.requests, m.statuses)),
                  one_status ? MPI_ERR_TRUNCATE : MPI_ERR_IN_STATUS);
        for (int kind = 0; kind < KINDS; kind++)
            expect_eq(class_of(m.statuses[kind].MPI_ERROR),
                      kind == LIGHT ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
        finish_mixture(&m);
    }
}

static void a_testall_that_says_no_completes_nothing(MPI_Comm comm)
{
    MPI_Request requests[3];
    int values[3] = {0}, flag = false;
    MPI_Irecv(&values[0], 1, MPI_INT, rank, 0, comm, &requests[0]);
    MPI_Irecv(&values[1], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
    MPI_Irecv(&values[2], 1, MPI_INT, rank, 1, comm, &requests[2]);
    MPI_Ssend(&size, 1, MPI_INT, rank, 0, comm);
    MPI_Ssend(&size, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Testall(3, requests, &flag, MPI_STATUSES_IGNORE);
    expect(!flag);
    for (int i = 0; i < 3; i++)
        expect(requests[i] != MPI_REQUEST_NULL);
    MPI_Send(&size, 1, MPI_INT, rank, 1, comm);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 3; i++)
        expect_eq(values[i], size);
}

static void a_freed_send_still_arrives(MPI_Comm comm)
{
    int *out = new_sequence(rank), *in = new_sequence(-1);
    MPI_Request request;
    for (int persistent = 0; persistent < 2; persistent++) {
        (persistent ? MPI_Send_init : MPI_Isend)(out, LONG_COUNT, MPI_INT, right, 0, comm,
                                                 &request);
        if (persistent)
            MPI_Start(&request);
        MPI_Request_free(&request);
        expect(request == MPI_REQUEST_NULL);
    }
    MPI_Recv(in, LONG_COUNT, MPI_INT, left, 0, comm, MPI_STATUS_IGNORE);
    expect_sequence(in, left);
    in = new_sequence(-1);
    MPI_Recv(in, LONG_COUNT, MPI_INT, left, 0, comm, MPI_STATUS_IGNORE);
    expect_sequence(in, left);
    MPI_Barrier(comm);
    free(out);
}

static bool was_cancelled(MPI_Request *request)
{
    MPI_Status status;
    int cancelled = -1;
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    return cancelled;
}

static void a_cancelled_receive_takes_no_message(MPI_Comm comm)
{
    int unused = -1, value = -1;
    MPI_Request once, persistent;
    MPI_Irecv(&unused, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, &once);
    MPI_Recv_init(&value, 1, MPI_INT, left, 0, comm, &persistent);
    MPI_Start(&persistent);
    MPI_Cancel(&once);
    MPI_Cancel(&persistent);
    expect(was_cancelled(&once));
    expect(was_cancelled(&persistent));
    MPI_Barrier(comm);

    MPI_Start(&persistent);
    MPI_Send(&rank, 1, MPI_INT, right, 0, comm);
    expect(!was_cancelled(&persistent));
    expect_eq(value, left);
    expect_eq(unused, -1);
    MPI_Request_free(&persistent);
}

static void get_status_advances_a_request_and_leaves_it(MPI_Comm comm)
{
    int value = -1, flag = true;
    MPI_Request request;
    MPI_Status early, late;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);
    MPI_Request_get_status(request, &flag, &early);
    expect(!flag);
    MPI_Barrier(comm);
    MPI_Send(&rank, 1, MPI_INT, right, 7, comm);
    while (!flag)
        MPI_Request_get_status(request, &flag, &early);
    expect_eq(value, left);
    expect_eq(early.MPI_SOURCE, left);
    expect_eq(count_of(&early, MPI_INT), 1);
    MPI_Wait(&request, &late);
    expect_eq(late.MPI_TAG, 7);
}

static void add_pairs(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < 2 * *count; i++)
        ((int *)inout)[i] += ((const int *)in)[i];
}

static void a_request_outlives_its_communicator_datatype_and_operation(MPI_Comm parent)
{
    MPI_Comm comm = dup_of(parent);
    MPI_Datatype pair, decoy;
    MPI_Op op;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Op_create(add_pairs, true, &op);
    int *out = new_sequence(rank), *in = new_sequence(-1), sums[] = {1, 2};
    MPI_Request requests[3];
    MPI_Recv_init(in, LONG_COUNT / 2, pair, left, 0, comm, &requests[0]);
    MPI_Isend(out, LONG_COUNT / 2, pair, right, 0, comm, &requests[1]);
    MPI_Iallreduce(MPI_IN_PLACE, sums, 1, pair, op, comm, &requests[2]);
    MPI_Comm_free(&comm);
    MPI_Type_free(&pair);
    MPI_Op_free(&op);

    /* New objects would take the places of the old ones, if those were really gone. */
    MPI_Type_contiguous(3, MPI_CHAR, &decoy);
    comm = dup_of(MPI_COMM_SELF);
    MPI_Start(&requests[0]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    expect_sequence(in, left);
    expect_eq(sums[0], size);
    expect_eq(sums[1], 2 * size);
    MPI_Request_free(&requests[0]);
    MPI_Type_free(&decoy);
    MPI_Comm_free(&comm);
    free(out);
}

static void a_message_with_no_process_completes_at_once(MPI_Comm comm)
{
    MPI_Message message;
    MPI_Status status;
    int value = 5;
    MPI_Send(&value, 1, MPI_INT, MPI_PROC_NULL, 0, comm);
    MPI_Mprobe(MPI_PROC_NULL, 0, comm, &message, &status);
    expect(message == MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(&value, 1, MPI_INT, &message, &status);
    expect(message == MPI_MESSAGE_NULL);
    MPI_Recv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &status);
    expect_eq(status.MPI_SOURCE, MPI_PROC_NULL);
    expect_eq(status.MPI_TAG, MPI_ANY_TAG);
    expect_eq(count_of(&status, MPI_INT), 0);
    expect_eq(value, 5);
}

static void start_and_finish(MPI_Comm comm, MPI_Request *request)
{
    MPI_Irecv(NULL, 0, MPI_INT, rank_in(comm), 0, comm, request);
    MPI_Send(NULL, 0, MPI_INT, rank_in(comm), 0, comm);
    for (int finished = false; !finished;)
        MPI_Request_get_status(*request, &finished, MPI_STATUS_IGNORE);
}

static void waitany_and_testany_take_the_first_finished_request(MPI_Comm parent)
{
    MPI_Comm comms[] = {MPI_COMM_WORLD, light_dup_of(parent)};
    for (int round = 0; round < 8; round++) {
        MPI_Request requests[2];
        start_and_finish(comms[0], &requests[round % 2]);
        start_and_finish(comms[1], &requests[1 - round % 2]);
        int index = -1, flag = false;
        if (round < 4)
            MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
        else
            MPI_Testany(2, requests, &index, &flag, MPI_STATUS_IGNORE);
        expect_eq(index, 0);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    }
    MPI_Comm_free(&comms[1]);
}

SUITE(MPI_THREAD_SINGLE, TEST(every_wait_and_test_takes_every_kind_of_request),
      TEST(a_failed_request_is_named_by_its_status), TEST(a_testall_that_says_no_completes_nothing),
      TEST(a_freed_send_still_arrives), TEST(a_cancelled_receive_takes_no_message),
      TEST(get_status_advances_a_request_and_leaves_it),
      TEST(a_request_outlives_its_communicator_datatype_and_operation),
      TEST(a_message_with_no_process_completes_at_once),
      TEST(waitany_and_testany_take_the_first_finished_request))
