/* Generalized requests and those of files, among the requests of a communicator. */
#include "completion.h"
#include "holdup.h"
#include "kinds.h"
#include "suite.h"

enum { ITS_TAG = 55, ITS_COUNT = 3 };

/* What the callbacks of a generalized request have heard. */
typedef struct {
    int frees;
    bool cancelled;
    MPI_Comm comm; /* which the last callback uses and frees */
} State;

static int query(void *state, MPI_Status *status)
{
    MPI_Status_set_elements(status, MPI_INT, ITS_COUNT);
    MPI_Status_set_cancelled(status, ((const State *)state)->cancelled);
    status->MPI_SOURCE = MPI_UNDEFINED;
    status->MPI_TAG = ITS_TAG;
    return MPI_SUCCESS;
}

static int release(void *argument)
{
    State *state = argument;
    state->frees++;
    expect_eq(size_of(state->comm), size);
    return MPI_Comm_free(&state->comm);
}

static int cancel(void *state, int complete)
{
    ((State *)state)->cancelled = !complete;
    return MPI_SUCCESS;
}

static void every_wait_and_test_takes_a_generalized_request(MPI_Comm parent)
{
    MPI_Comm comm = light_dup_of(parent);
    for (Completion how = 0; how < COMPLETIONS; how++) {
        State state = {.comm = dup_of(comm)};
        int in = -1, cancelled = -1;
        MPI_Request requests[3];
        MPI_Status statuses[3];
        MPI_Irecv(&in, 1, MPI_INT, left, 0, comm, &requests[0]);
        MPI_Grequest_start(query, release, cancel, &state, &requests[1]);
        MPI_Isend(&rank, 1, MPI_INT, right, 0, comm, &requests[2]);
        if (how % 2)
            MPI_Cancel(&requests[1]);
        MPI_Grequest_complete(requests[1]);
        expect_eq(complete_all(how, 3, requests, statuses), MPI_SUCCESS);
        MPI_Test_cancelled(&statuses[1], &cancelled);
        expect_eq(cancelled, how % 2);
        expect_eq(statuses[1].MPI_TAG, ITS_TAG);
        expect_eq(count_of(&statuses[1], MPI_INT), ITS_COUNT);
        expect_eq(state.frees, 1);
        expect_eq(in, left);
    }
    MPI_Comm_free(&comm);
}

static void a_pending_generalized_request_does_not_hide_a_message(MPI_Comm parent)
{
    MPI_Comm comm = light_dup_of(parent);
    State state = {.comm = dup_of(comm)};
    MPI_Request requests[2];
    int index = -1;
    MPI_Grequest_start(query, release, cancel, &state, &requests[0]);
    MPI_Irecv(NULL, 0, MPI_INT, left, 0, comm, &requests[1]);
    MPI_Send(NULL, 0, MPI_INT, right, 0, comm);
    MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    expect_eq(index, 1);
    expect_eq(state.frees, 0);
    MPI_Grequest_complete(requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    expect_eq(state.frees, 1);
    MPI_Comm_free(&comm);
}

static MPI_File open_ints(const char *path, MPI_Comm comm)
{
    MPI_File file;
    expect_eq(MPI_File_open(comm, path, MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                            MPI_INFO_NULL, &file),
              MPI_SUCCESS);
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    return file;
}

static void make_writes_visible(MPI_File file, MPI_Comm comm)
{
    MPI_File_sync(file);
    MPI_Barrier(comm);
    MPI_File_sync(file);
}

/* Complete a file's request for one int, together with a collective on @p comm. */
static void complete_in_company(Completion how, MPI_Request request, MPI_Comm comm)
{
    int sum = 1;
    MPI_Request requests[] = {request, MPI_REQUEST_NULL};
    MPI_Status statuses[2];
    MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm, &requests[1]);
    expect_eq(complete_all(how, 2, requests, statuses), MPI_SUCCESS);
    expect_eq(sum, size);
}

static void write_and_read(bool collective, MPI_Comm parent)
{
    MPI_Comm comm = light_dup_of(parent);
    MPI_File file = open_ints("requests.data", comm);
    for (Completion how = 0; how < COMPLETIONS; how++) {
        if (skips(how == BY_TESTALL && !collective && !OPEN_MPI_RELEASE,
                  "MPICH's MPI_Testall fails on these requests"))
            continue;
        const int first = (int)how * size, out = first + rank;
        int in = -1;
        MPI_Request request;
        (collective ? MPI_File_iwrite_at_all : MPI_File_iwrite_at)(file, out, &out, 1, MPI_INT,
                                                                   &request);
        complete_in_company(how, request, comm);
        make_writes_visible(file, comm);
        (collective ? MPI_File_iread_at_all : MPI_File_iread_at)(file, first + left, &in, 1,
                                                                 MPI_INT, &request);
        complete_in_company(how, request, comm);
        expect_eq(in, first + left);
    }
    MPI_File_close(&file);
    MPI_Comm_free(&comm);
}

static void every_wait_and_test_takes_a_files_request(MPI_Comm comm)
{
    write_and_read(false, comm);
}

static void every_wait_and_test_takes_a_files_collective_request(MPI_Comm comm)
{
    write_and_read(true, comm);
}

static void a_light_receive_advances_in_a_files_unfinished_collectives(MPI_Comm parent)
{
    MPI_Comm comm = light_dup_of(parent);
    MPI_File file = open_ints("progress.data", comm);
    MPI_Request access, receive = hold_up_rank_1(comm);
    MPI_File_iwrite_at_all(file, rank, &rank, 1, MPI_INT, &access);
    MPI_Wait(&access, MPI_STATUS_IGNORE);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    make_writes_visible(file, comm);

    int in = -1;
    receive = hold_up_rank_1(comm);
    MPI_File_read_at_all_begin(file, left, &in, 1, MPI_INT);
    MPI_File_read_at_all_end(file, &in, MPI_STATUS_IGNORE);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    expect_eq(in, left);
    MPI_File_close(&file);
    MPI_Comm_free(&comm);
}

static void two_files_keep_their_data_apart_and_outlive_their_communicator(MPI_Comm parent)
{
    MPI_Comm comm = light_dup_of(parent);
    MPI_File files[] = {open_ints("first.data", comm), open_ints("second.data", comm)};
    MPI_Comm_free(&comm);
    const int out[] = {rank, 100 + rank};
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++)
        MPI_File_iwrite_at_all(files[i], rank, &out[i], 1, MPI_INT, &requests[i]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 2; i++) {
        int in = -1;
        make_writes_visible(files[i], parent);
        MPI_File_read_at_all(files[i], left, &in, 1, MPI_INT, MPI_STATUS_IGNORE);
        expect_eq(in, 100 * i + left);
        MPI_File_close(&files[i]);
    }
}

SUITE(MPI_THREAD_SINGLE, TEST(every_wait_and_test_takes_a_generalized_request),
      TEST(a_pending_generalized_request_does_not_hide_a_message),
      TEST(every_wait_and_test_takes_a_files_request),
      TEST(every_wait_and_test_takes_a_files_collective_request),
      TEST(a_light_receive_advances_in_a_files_unfinished_collectives),
      TEST(two_files_keep_their_data_apart_and_outlive_their_communicator))
