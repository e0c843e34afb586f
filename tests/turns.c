/* The rule of progress, and what MPI's buffering lets a program do. Needs 2 ranks. */
#include <stdlib.h>
#include <unistd.h>

#include "support/post.h"
#include "support/shapes.h"

enum { MOST_STEPS = 500, LATE_MICROSECONDS = 300 };

/* Rank 0 is always late, so it never waits. Rank 1 tests its request in each step. */
static void loop_until_done(MPI_Request *request, const lwgrp_comm *comm)
{
    for (int step = 0, done = false; !done; step++) {
        expect(step < MOST_STEPS, "MPI has had no turn in %d steps", step);
        if (job_rank == 0)
            usleep(LATE_MICROSECONDS);
        else
            OK(MPI_Test(request, &done, MPI_STATUS_IGNORE));
        OK(lwgrp_comm_allreduce(MPI_IN_PLACE, &done, 1, MPI_INT, MPI_MAX, comm));
    }
}

START_TEST(a_member_that_never_waits_gives_mpi_its_turns)
{
    Shape s = make_shape("create", 1);
    MPI_Request request;
    OK(job_rank == 0 ? MPI_Irecv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, &request) : MPI_SUCCESS);
    OK(lwgrp_comm_barrier(&s.comm));
    if (job_rank == 1) {
        usleep(10 * LATE_MICROSECONDS);
        OK(MPI_Issend(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &request));
    }
    loop_until_done(&request, &s.comm);
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    free_shape(&s);
}
END_TEST

static MPI_Count counter(const char *name)
{
    MPI_Count value = 0;
    OK(lwgrp_counter(name, &value));
    return value;
}

START_TEST(one_test_takes_a_bounded_part_of_a_stream)
{
    enum { STREAM = 100000, BYTES = 256, MOST_RECORDS = 1000 };
    static char data[BYTES];
    Shape s = make_shape("create", 1);
    for (int i = 0; job_rank == 1 && i <= STREAM; i++)
        OK(lwgrp_comm_send(data, BYTES, MPI_BYTE, 0, i == STREAM, &s.comm));
    if (job_rank == 0) {
        lwgrp_request last;
        OK(lwgrp_comm_irecv(data, BYTES, MPI_BYTE, 1, 1, &s.comm, MPI_STATUS_IGNORE, &last));
        for (int done = false; !done;) {
            const MPI_Count before = counter("shared.read");
            OK(lwgrp_test(&last, &done));
            const MPI_Count taken = (counter("shared.read") - before) / BYTES;
            expect(taken <= MOST_RECORDS, "one test has taken %lld messages", (long long)taken);
        }
        for (int i = 0; i < STREAM; i++)
            OK(lwgrp_comm_recv(data, BYTES, MPI_BYTE, 1, 0, &s.comm, MPI_STATUS_IGNORE));
    }
    free_shape(&s);
}
END_TEST

/* The sender makes no call at all until a file says that the receiver has everything. */
START_TEST(a_send_that_has_returned_needs_no_more_of_its_sender)
{
    enum { SENDS = 200, BYTES = 1000 };
    static char data[BYTES];
    char path[] = "/tmp/lwgrp-turns-XXXXXX";
    Shape s = make_shape("create", 1);
    if (job_rank == 0)
        close(mkstemp(path));
    OK(MPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD));
    if (job_rank == 1)
        usleep(100000);
    for (int i = 0; i < SENDS; i++)
        OK(job_rank == 0
               ? lwgrp_comm_send(data, BYTES, MPI_BYTE, 1, 0, &s.comm)
               : lwgrp_comm_recv(data, BYTES, MPI_BYTE, 0, 0, &s.comm, MPI_STATUS_IGNORE));
    if (job_rank == 1)
        expect_eq(unlink(path), 0);
    while (access(path, F_OK) == 0)
        usleep(1000);
    free_shape(&s);
}
END_TEST

/* The standard does not promise these, but MPICH and Open MPI finish them, so programs do it. */
START_TEST(both_may_send_first_what_mpi_would_buffer)
{
    const int lengths[] = {2000, 4032, (int)number_from_environment("LWGRP_TEST_BUFFERED", 0)};
    Shape s = make_shape("create", 1);
    for (int k = 0; k < LENGTH(lengths); k++) {
        const int sends = k == 0 ? 20000 : 1;
        Letter out = write_letter(lengths[k], (uint64_t)job_rank);
        trying("%d sends of %d bytes", sends, out.length);
        for (int i = 0; i < sends; i++)
            OK(lwgrp_comm_send(out.bytes, out.length, MPI_BYTE, 1 - job_rank, i, &s.comm));
        OK(MPI_Barrier(MPI_COMM_WORLD));
        for (int i = 0; i < sends; i++) {
            Letter in = blank_letter(out.length);
            OK(lwgrp_comm_recv(in.bytes, out.length, MPI_BYTE, 1 - job_rank, MPI_ANY_TAG, &s.comm,
                               &in.status));
            expect_eq(in.status.MPI_TAG, i);
            read_letter(&in, out.length, (uint64_t)(1 - job_rank));
        }
        free(out.bytes);
    }
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_member_that_never_waits_gives_mpi_its_turns,
      one_test_takes_a_bounded_part_of_a_stream,
      a_send_that_has_returned_needs_no_more_of_its_sender,
      both_may_send_first_what_mpi_would_buffer)
