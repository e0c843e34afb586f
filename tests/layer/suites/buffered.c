/* Buffered sends, and the calls that wait for them. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "holdup.h"
#include "kinds.h"
#include "suite.h"

#define HAS_FLUSH (MPI_VERSION * 10 + MPI_SUBVERSION >= 41)

enum { ROUNDS = 5, BYTES = LONG_COUNT * sizeof(int) + MPI_BSEND_OVERHEAD };

static char space[BYTES];

/* One way to attach the buffer, to wait for its messages, and to be rid of it. */
typedef void Call(MPI_Comm comm);
typedef struct {
    Call *attach, *wait, *finish;
} Way;

static void attach(MPI_Comm comm)
{
    (void)comm;
    MPI_Buffer_attach(space, BYTES);
}

static void detach(MPI_Comm comm)
{
    (void)comm;
    void *address = NULL;
    int bytes = 0;
    MPI_Buffer_detach(&address, &bytes);
    expect(address == space && bytes == BYTES);
}

#if HAS_FLUSH
static void flush(MPI_Comm comm)
{
    (void)comm;
    MPI_Buffer_flush();
}

static void attach_to(MPI_Comm comm)
{
    MPI_Comm_attach_buffer(comm, space, BYTES);
}

static void detach_from(MPI_Comm comm)
{
    void *address = NULL;
    int bytes = 0;
    MPI_Comm_detach_buffer(comm, &address, &bytes);
    expect(address == space && bytes == BYTES);
}

static void flush_that_of(MPI_Comm comm)
{
    MPI_Comm_flush_buffer(comm);
}

static void flush_by_request(MPI_Comm comm)
{
    (void)comm;
    MPI_Request request;
    MPI_Buffer_iflush(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}
#endif

static const Way ways[] = {
    {attach, detach},
#if HAS_FLUSH
    {attach, flush, detach},  {attach, flush_by_request, detach},
    {attach_to, detach_from}, {attach_to, flush_that_of, detach_from},
#endif
};

/* Rank 0 attaches the buffer, sends on @p comm, and returns when the message has left it. */
static void send_and_wait(const Way *way, MPI_Comm comm, int to, int first)
{
    int *data = new_sequence(first);
    way->attach(comm);
    MPI_Bsend(data, LONG_COUNT, MPI_INT, to, 0, comm);
    free(data);
    way->wait(comm);
}

static void receive(MPI_Comm comm, int first)
{
    int *data = new_sequence(-1);
    MPI_Recv(data, LONG_COUNT, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
    expect_sequence(data, first);
}

static void make_file(const char *path)
{
    FILE *file = fopen(path, "w");
    expect(file && fclose(file) == 0);
}

/* The sender hears from the receiver through files, so MPI can do nothing more for it. */
static void send_to_a_late_receiver(const Way *way, MPI_Comm comm, int round)
{
    if (rank == 0) {
        send_and_wait(way, comm, 1, round);
        expect_eq(unlink("receiving"), 0);
        while (unlink("received") != 0)
            usleep(1000);
        if (way->finish)
            way->finish(comm);
    } else if (rank == 1) {
        let_others_go_first();
        make_file("receiving");
        receive(comm, round);
        make_file("received");
    }
    MPI_Barrier(comm);
}

static void detach_and_flush_wait_for_the_messages(MPI_Comm parent)
{
    MPI_Comm comm = light_dup_of(parent);
    skips(!HAS_FLUSH, "this MPI has detach, but no flush");
    for (int i = 0; i < LENGTH(ways); i++)
        for (int round = 0; round < ROUNDS; round++)
            send_to_a_late_receiver(&ways[i], comm, round);
    MPI_Comm_free(&comm);
}

static void a_light_receive_advances_in_detach_and_flush(MPI_Comm parent)
{
    MPI_Comm comm = light_dup_of(parent);
    for (int i = 0; i < LENGTH(ways); i++) {
        MPI_Request request = hold_up_rank_1(comm);
        if (rank == 0)
            send_and_wait(&ways[i], MPI_COMM_WORLD, in_world(1), i);
        if (rank == 0 && ways[i].finish)
            ways[i].finish(MPI_COMM_WORLD);
        if (rank == 1)
            receive(MPI_COMM_WORLD, i);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Comm_free(&comm);
}

SUITE(MPI_THREAD_SINGLE, TEST(detach_and_flush_wait_for_the_messages),
      TEST(a_light_receive_advances_in_detach_and_flush))
