/* Copying from the sender's buffer through the kernel, and doing without. Needs 2 ranks. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/ledger.h"
#include "support/post.h"
#include "support/shapes.h"
#include "support/system.h"

enum { INTS = 200000 };

/* Rank 0 starts a long broadcast or reduction. If `leaves`, it is in MPI until rank 1 has the data.
 */
static void pass_long_data(const lwgrp_comm *comm, bool reduces, bool leaves)
{
    int *data = allocate(INTS, sizeof *data);
    lwgrp_request request;
    for (int i = 0; i < INTS; i++)
        data[i] = job_rank == 0 ? i : 3;
    OK(reduces ? lwgrp_comm_ireduce(job_rank == 0 ? data : MPI_IN_PLACE, data, INTS, MPI_INT,
                                    MPI_SUM, 1, comm, &request)
               : lwgrp_comm_ibcast(data, INTS, MPI_INT, 0, comm, &request));
    if (job_rank == 1 || !leaves)
        OK(lwgrp_wait(&request));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    OK(lwgrp_wait(&request));
    for (int i = 0; job_rank == 1 && i < INTS; i++)
        expect_eq(data[i], i + (reduces ? 3 : 0));
    free(data);
}

/* Without pulling, a broadcast and a reduction each send their data and its record through MPI. */
enum { UNPULLED_MESSAGES = 4 };

/* Returns the messages that both have sent through MPI for a broadcast and a reduction. */
static long messages_for_long_data(const lwgrp_comm *comm, bool leaves)
{
    ledger.messages = 0;
    pulls = 0;
    pass_long_data(comm, false, leaves);
    pass_long_data(comm, true, leaves);
    return messages_of_all();
}

/* Where the system forbids pulling, the tests of that case are all that can run. */
static bool system_allows_pulling(void)
{
    refused_pulls = 0;
    Shape s = make_shape("create", 1);
    free_shape(&s);
    int refused = refused_pulls;
    OK(MPI_Allreduce(MPI_IN_PLACE, &refused, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
    return refused == 0;
}

START_TEST(the_setting_says_when_a_receiver_pulls)
{
    const bool allowed = system_allows_pulling();
    static const char *const settings[] = {"auto", "on", "off"};
    for (int i = 0; i < LENGTH(settings); i++) {
        tune("shared.pull=%s", settings[i]);
        Shape s = make_shape("create", 1);
        const bool may_pull = allowed && i < 2;
        /* With `on` it pulls even from a sender that is there to help. */
        expect_eq(messages_for_long_data(&s.comm, i != 1), may_pull ? 0 : UNPULLED_MESSAGES);
        expect_eq(pulls > 0, may_pull && job_rank == 1);
        free_shape(&s);
    }
    expect_error(lwgrp_tune("shared.pull=yes"), MPI_ERR_ARG, "shared.pull \"yes\" auto,~on~or~off");
}
END_TEST

START_TEST(where_one_member_cannot_pull_long_data_goes_through_mpi)
{
    OK(lwgrp_tune("shared.pull=on"));
    for (int i = 0; i < 4; i++) {
        const bool is_victim = job_rank == i % 2;
        pull_fault = is_victim && i < 2 ? EPERM : 0;
        /* In another PID namespace, a member's number may be that of the wrong process. */
        int pids[] = {(int)getpid(), 0};
        OK(MPI_Sendrecv(pids, 1, MPI_INT, 1 - job_rank, 0, pids + 1, 1, MPI_INT, 1 - job_rank, 0,
                        MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        pretend_pid = is_victim && i >= 2 ? pids[1] : 0;
        Shape s = make_shape("create", 1);
        pull_fault = pretend_pid = 0;
        expect_eq(messages_for_long_data(&s.comm, true), UNPULLED_MESSAGES);
        expect_eq(pulls, 0);
        free_shape(&s);
    }
}
END_TEST

/* A fold takes several pulls, so some of it has been done when the kernel stops. */
START_TEST(a_pull_that_fails_or_copies_only_part_is_finished_by_the_sender)
{
    const bool allowed = system_allows_pulling();
    OK(lwgrp_tune("shared.pull=on"));
    for (int i = 0; allowed && i < 4; i++) {
        const bool reduces = i % 2;
        Shape s = make_shape("create", 1);
        pulls = 0;
        good_pulls = reduces ? 3 : 0;
        pull_fault = i < 2 ? EPERM : COPIES_HALF;
        pass_long_data(&s.comm, reduces, false);
        expect_eq(pulls, job_rank == 1 ? 1 + 3 * reduces : 0);
        pull_fault = good_pulls = 0;
        expect_eq(messages_for_long_data(&s.comm, true), UNPULLED_MESSAGES);
        free_shape(&s);
    }
}
END_TEST

START_TEST(an_abandoned_send_is_never_pulled_from_its_old_buffer)
{
    const bool allowed = system_allows_pulling();
    for (int always = 0; allowed && always < 2; always++) {
        tune("shared.pull=%s", always ? "on" : "auto");
        Shape s = make_shape("create", 1);
        Letter letter = write_letter(INTS, 1);
        lwgrp_request request;
        if (job_rank == 0) {
            OK(lwgrp_comm_isend(letter.bytes, INTS, MPI_BYTE, 1, 0, &s.comm, &request));
            OK(lwgrp_request_abandon(&request));
        }
        OK(MPI_Barrier(MPI_COMM_WORLD));
        if (job_rank == 1)
            expect_error(
                lwgrp_comm_recv(letter.bytes, INTS, MPI_BYTE, 0, 0, &s.comm, MPI_STATUS_IGNORE),
                MPI_ERR_OTHER, "rank~0~failed");
        OK(MPI_Barrier(MPI_COMM_WORLD));
        free(letter.bytes);
        free_shape(&s);
    }
}
END_TEST

/* The sender learns of the receive's end through MPI, while the receiver's answers are unread. They
 * stand behind short messages, which may fill the ring. */
START_TEST(a_buffer_is_never_read_once_its_receiver_has_finished)
{
    enum { BYTES = 1 << 20 };
    const bool allowed = system_allows_pulling();
    Shape s = make_shape("create", 1);
    for (int fillers = 0; allowed && fillers < 2000; fillers = 10 * fillers + 1) {
        char *data = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        lwgrp_request request;
        memset(data, job_rank == 0 ? 7 : 0, BYTES);
        if (job_rank == 0) {
            OK(lwgrp_comm_isend(data, BYTES, MPI_BYTE, 1, 0, &s.comm, &request));
            OK(lwgrp_request_free(&request));
        }
        OK(MPI_Barrier(MPI_COMM_WORLD));
        if (job_rank == 1) {
            OK(lwgrp_comm_irecv(data, BYTES, MPI_BYTE, 0, 0, &s.comm, MPI_STATUS_IGNORE, &request));
            for (int i = 0; i < fillers; i++)
                send_int(i, 0, 1, &s.comm);
            OK(lwgrp_wait(&request));
            expect(data[0] == 7 && data[BYTES - 1] == 7, "the data has not come");
        }
        OK(MPI_Barrier(MPI_COMM_WORLD));
        expect_eq(mprotect(data, BYTES, PROT_NONE), 0);
        for (int i = 0; job_rank == 0 && i < fillers; i++)
            expect_eq(receive_int(1, 1, &s.comm), i);
        OK(lwgrp_comm_barrier(&s.comm));
        expect_eq(munmap(data, BYTES), 0);
    }
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, the_setting_says_when_a_receiver_pulls,
      where_one_member_cannot_pull_long_data_goes_through_mpi,
      a_pull_that_fails_or_copies_only_part_is_finished_by_the_sender,
      an_abandoned_send_is_never_pulled_from_its_old_buffer,
      a_buffer_is_never_read_once_its_receiver_has_finished)
