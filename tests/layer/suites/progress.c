/* Light operations beside MPI's own: they advance in its calls, and stay out of its sight. */
#include <stdlib.h>

#include "suite.h"

/* What the blocking calls below work on. All of it belongs to MPI_COMM_WORLD. */
static MPI_Win window;
static MPI_File file;

/* Each of these makes rank 0 of the test's communicator wait until rank 1 has called it. */
static void in_recv(void)
{
    if (rank == 0)
        MPI_Recv(NULL, 0, MPI_INT, size - 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else if (rank == 1)
        MPI_Send(NULL, 0, MPI_INT, size - 1, 0, MPI_COMM_WORLD);
}

static void in_probe(void)
{
    if (rank == 0)
        MPI_Probe(size - 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    in_recv();
}

static void in_a_loop_of_iprobes(void)
{
    for (int found = rank != 0; !found;)
        MPI_Iprobe(size - 2, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    in_recv();
}

static void in_ssend(void)
{
    if (rank == 0)
        MPI_Ssend(NULL, 0, MPI_INT, size - 2, 0, MPI_COMM_WORLD);
    else if (rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void in_wait(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0)
        MPI_Irecv(NULL, 0, MPI_INT, size - 2, 0, MPI_COMM_WORLD, &request);
    else
        in_recv();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void in_barrier(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

static void in_fence(void)
{
    MPI_Win_fence(0, window);
}

static void in_write_all(void)
{
    MPI_File_write_at_all(file, rank, "x", 1, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_write_all(file, "x", rank == 0, MPI_CHAR, MPI_STATUS_IGNORE);
}

static void (*const blocking_calls[])(void) = {
    in_recv, in_probe, in_a_loop_of_iprobes, in_ssend, in_wait, in_barrier, in_fence, in_write_all};

static void for_each_blocking_call(void (*check)(void (*block)(void), MPI_Comm), MPI_Comm comm)
{
    int *memory = NULL;
    MPI_Win_allocate(sizeof *memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_File_open(MPI_COMM_WORLD, "progress.data",
                  MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                  &file);
    for (int i = 0; i < LENGTH(blocking_calls); i++)
        check(blocking_calls[i], comm);
    MPI_File_close(&file);
    MPI_Win_free(&window);
}

/* Rank 1 cannot leave its synchronous send until rank 0's receive has advanced. */
static void receive_while(void (*block)(void), MPI_Comm comm)
{
    int *data = new_sequence(rank);
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0)
        MPI_Irecv(data, LONG_COUNT, MPI_INT, 1, 0, comm, &request);
    else if (rank == 1)
        MPI_Ssend(data, LONG_COUNT, MPI_INT, 0, 0, comm);
    block();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_sequence(data, rank == 0 ? 1 : rank);
}

/* The others cannot finish a long allreduce without rank 0's later rounds. */
static void reduce_while(void (*block)(void), MPI_Comm comm)
{
    int *data = new_sequence(rank);
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, data, LONG_COUNT, MPI_INT, MPI_MAX, comm, &request);
    if (rank != 0)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    block();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_sequence(data, size - 1);
}

static void a_light_receive_advances_in_every_blocking_call(MPI_Comm comm)
{
    for_each_blocking_call(receive_while, comm);
}

static void a_light_collective_advances_in_every_blocking_call(MPI_Comm comm)
{
    for_each_blocking_call(reduce_while, comm);
}

static void mpis_own_receive_advances_in_a_light_call(MPI_Comm comm)
{
    int *in = new_sequence(-1), *out = new_sequence(rank);
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0)
        MPI_Irecv(in, LONG_COUNT, MPI_INT, size - 2, 0, MPI_COMM_WORLD, &request);
    else if (rank == 1)
        MPI_Ssend(out, LONG_COUNT, MPI_INT, size - 1, 0, MPI_COMM_WORLD);
    MPI_Barrier(comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_sequence(in, rank == 0 ? 1 : -1);
    free(out);
}

static void make_traffic(MPI_Comm parent)
{
    MPI_Comm comm;
    MPI_Comm_split(parent, 0, rank, &comm);
    int *data = new_sequence(rank);
    MPI_Sendrecv_replace(data, LONG_COUNT, MPI_INT, right, 0, left, 0, comm, MPI_STATUS_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, data, LONG_COUNT, MPI_INT, MPI_MIN, parent);
    expect_sequence(data, 0);
    MPI_Win unused;
    MPI_Win_allocate(0, 1, MPI_INFO_NULL, parent, &data, &unused);
    MPI_Win_free(&unused);
    MPI_Comm_free(&comm);
}

static void expect_no_traffic_on(MPI_Comm comm)
{
    MPI_Request wildcard;
    MPI_Status status;
    int flag = false;
    MPI_Irecv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &wildcard);
    make_traffic(comm);
    MPI_Cancel(&wildcard);
    MPI_Wait(&wildcard, &status);
    MPI_Test_cancelled(&status, &flag);
    expect(flag);

    MPI_Request barrier;
    MPI_Ibarrier(comm, &barrier);
    for (int done = false; !done; MPI_Test(&barrier, &done, MPI_STATUS_IGNORE)) {
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &flag, MPI_STATUS_IGNORE);
        expect(!flag);
    }
}

static void a_wildcard_sees_only_the_programs_messages(MPI_Comm comm)
{
    expect_no_traffic_on(comm);
    expect_no_traffic_on(MPI_COMM_WORLD);
}

static void a_message_stays_on_its_communicator(MPI_Comm parent)
{
    MPI_Comm comms[] = {parent, dup_of(parent), dup_of(parent)};
    MPI_Request sends[LENGTH(comms)];
    const int numbers[] = {0, 1, 2};
    for (int i = 0; i < LENGTH(comms); i++)
        MPI_Isend(&numbers[i], 1, MPI_INT, right, 0, comms[i], &sends[i]);
    for (int i = LENGTH(comms) - 1; i >= 0; i--) {
        int got = -1;
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comms[i], MPI_STATUS_IGNORE);
        expect_eq(got, i);
    }
    MPI_Waitall(LENGTH(sends), sends, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&comms[1]);
    MPI_Comm_free(&comms[2]);
}

SUITE(MPI_THREAD_SINGLE, TEST(a_light_receive_advances_in_every_blocking_call),
      TEST(a_light_collective_advances_in_every_blocking_call),
      TEST(mpis_own_receive_advances_in_a_light_call),
      TEST(a_wildcard_sees_only_the_programs_messages), TEST(a_message_stays_on_its_communicator))
