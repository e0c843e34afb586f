/* LWGRP_CHECK's report of a stall. Each rank but 0 waits for rank 0, in a way of its own. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "support/harness.h"
#include "support/ledger.h"

enum { PENDING = 1, BLOCKING, RECEIVE, ADOPTED, MPI_WAIT, RANKS, COUNT = 100000, TEXT = 8192 };

static const char *const reports[RANKS] = {
    [PENDING] = "process 1 has waited over 1 s in lwgrp_comm_iallreduce for rank 1 (address 0),",
    [BLOCKING] = "process 2 has waited over 1 s in lwgrp_comm_bcast for rank 1 (address 0),",
    [RECEIVE] = "process 3 has waited over 1 s in lwgrp_comm_recv for rank 1,",
    [ADOPTED] = "process 4 has waited over 1 s in lwgrp_request_adopt for an MPI request,",
    [MPI_WAIT] = "process 5 has waited over 1 s in lwgrp_wait_mpi for an MPI request,",
};

static int sums[COUNT];

static int read_lines(int file, char text[TEXT])
{
    const ssize_t bytes = pread(file, text, TEXT - 1, 0);
    expect(bytes >= 0, "cannot read the reports");
    text[bytes] = '\0';
    int lines = 0;
    for (const char *c = text; *c; c++)
        lines += *c == '\n';
    return lines;
}

/* Rank 0 stays out of the library until all have complained, and a little longer. */
static void keep_them_waiting(int file, const lwgrp_comm pairs[])
{
    char text[TEXT];
    lwgrp_request request;
    int value = 7;
    OK(lwgrp_comm_iallreduce(MPI_IN_PLACE, sums, COUNT, MPI_INT, MPI_SUM, &pairs[PENDING],
                             &request));
    for (bool all = false; !all; nanosleep(&(struct timespec){0, 50000000}, NULL))
        all = read_lines(file, text) >= RANKS - 1;
    OK(lwgrp_wait(&request));
    OK(lwgrp_comm_bcast(&value, 1, MPI_INT, 1, &pairs[BLOCKING]));
    OK(lwgrp_comm_send(&value, 1, MPI_INT, 0, 0, &pairs[RECEIVE]));
    OK(MPI_Send(&value, 1, MPI_INT, ADOPTED, 0, MPI_COMM_WORLD));
    OK(MPI_Send(&value, 1, MPI_INT, MPI_WAIT, 0, MPI_COMM_WORLD));
}

/* Returns the value that it has waited for. */
static int wait_for_rank_0(const lwgrp_comm *pair)
{
    lwgrp_request request;
    MPI_Request mpi;
    int value = 0;
    int index = 0;
    switch (job_rank) {
    case PENDING:
        sums[0] = 7;
        OK(lwgrp_comm_iallreduce(MPI_IN_PLACE, sums, COUNT, MPI_INT, MPI_SUM, pair, &request));
        OK(lwgrp_wait(&request));
        return sums[0];
    case BLOCKING:
        OK(lwgrp_comm_bcast(&value, 1, MPI_INT, 1, pair));
        return value;
    case RECEIVE:
        OK(lwgrp_comm_recv(&value, 1, MPI_INT, 1, 0, pair, MPI_STATUS_IGNORE));
        return value;
    case ADOPTED:
        OK(MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &mpi));
        OK(lwgrp_request_adopt(&mpi, MPI_STATUS_IGNORE, &request));
        OK(lwgrp_waitany(1, &request, &index));
        return value;
    default:
        OK(MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &mpi));
        OK(lwgrp_wait_mpi(1, &mpi, MPI_STATUSES_IGNORE));
        return value;
    }
}

START_TEST(each_kind_of_wait_names_its_call_and_member_once_and_goes_on)
{
    expect_eq(job_size, RANKS);
    lwgrp_comm world;
    lwgrp_comm pairs[RANKS];
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &world));
    for (int i = 1; i < RANKS; i++)
        OK(lwgrp_comm_split(&world, job_rank == 0 || job_rank == i ? 0 : MPI_UNDEFINED, -job_rank,
                            &pairs[i]));

    char name[32];
    int job = (int)getpid();
    OK(MPI_Bcast(&job, 1, MPI_INT, 0, MPI_COMM_WORLD));
    snprintf(name, sizeof name, "stall-%d.txt", job);
    const int file = open(name, O_RDWR | O_CREAT | O_APPEND, 0600);
    expect(file >= 0, "cannot open %s", name);
    OK(MPI_Barrier(MPI_COMM_WORLD));

    if (job_rank == 0) {
        /* The members' limits may differ. */
        unlink(name);
        keep_them_waiting(file, pairs);
    } else {
        tune("stall=1");
        ledger.names_places = true;
        const int real_stderr = dup(STDERR_FILENO);
        dup2(file, STDERR_FILENO);
        const int value = wait_for_rank_0(&pairs[job_rank]);
        dup2(real_stderr, STDERR_FILENO);
        close(real_stderr);
        expect_eq(value, 7);
    }
    OK(MPI_Barrier(MPI_COMM_WORLD));

    char text[TEXT];
    expect(read_lines(file, text) == RANKS - 1, "the reports are:\n%s", text);
    expect(job_rank == 0 || strstr(text, reports[job_rank]), "the reports are:\n%s", text);
    expect(strstr(text, ", in ") && strstr(text, "stall"), "the reports are:\n%s", text);
    close(file);
    for (int i = 1; i < RANKS; i++)
        OK(lwgrp_comm_free(&pairs[i]));
    OK(lwgrp_comm_free(&world));
}
END_TEST

SUITE(MPI_THREAD_SINGLE, each_kind_of_wait_names_its_call_and_member_once_and_goes_on)
