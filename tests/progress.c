/* The progress thread. */
#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "support/shapes.h"

static void sleep_ms(long milliseconds)
{
    nanosleep(&(struct timespec){0, milliseconds * 1000000}, NULL);
}

static int next_rank(void)
{
    return (job_rank + 1) % job_size;
}

static int previous_rank(void)
{
    return (job_rank + job_size - 1) % job_size;
}

/* Rank 0 needs the sum before it joins MPI's collective, in which the others are blocked. */
START_TEST(an_operation_finishes_while_its_member_is_in_another_librarys_collective)
{
    enum { LONG = 200000 };
    static double sums[LONG];
    Shape shape = make_shape("create shuffle", 1);
    OK(lwgrp_progress_thread(1));
    for (int count = 1; count <= LONG; count += LONG - 1) {
        lwgrp_request request;
        int members = 1;
        for (int i = 0; i < count; i++)
            sums[i] = i + job_rank;
        sleep_ms(5); /* so that the thread must be woken */
        OK(lwgrp_comm_iallreduce(MPI_IN_PLACE, sums, count, MPI_DOUBLE, MPI_SUM, &shape.comm,
                                 &request));
        if (job_rank == 0)
            OK(lwgrp_wait(&request));
        OK(MPI_Allreduce(MPI_IN_PLACE, &members, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
        OK(lwgrp_wait(&request));
        for (int i = 0; i < count; i++)
            expect_eq(sums[i], i * members + members * (members - 1) / 2);
    }
    OK(lwgrp_progress_thread(0));
    free_shape(&shape);
}
END_TEST

START_TEST(a_long_message_arrives_while_its_receiver_is_blocked_in_mpi)
{
    enum { COUNT = 300000 };
    static int out[COUNT];
    static int in[COUNT];
    Shape shape = make_shape("create", 0);
    lwgrp_request request;
    for (int i = 0; i < COUNT; i++)
        out[i] = i + job_rank;
    OK(lwgrp_comm_irecv(in, COUNT, MPI_INT, previous_rank(), 0, &shape.comm, MPI_STATUS_IGNORE,
                        &request));
    OK(lwgrp_progress_thread(1));
    for (int sender = 0; sender < job_size; sender++) {
        if (sender == job_rank)
            OK(lwgrp_comm_ssend(out, COUNT, MPI_INT, next_rank(), 0, &shape.comm));
        OK(MPI_Barrier(MPI_COMM_WORLD));
    }
    OK(lwgrp_wait(&request));
    for (int i = 0; i < COUNT; i++)
        expect_eq(in[i], i + previous_rank());
    OK(lwgrp_progress_thread(0));
    free_shape(&shape);
}
END_TEST

static int threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    expect(tasks, "cannot list the threads");
    int count = 0;
    while (readdir(tasks))
        count++;
    closedir(tasks);
    return count;
}

/* The kernel lists a thread for a moment after it has been joined. */
static void expect_threads(int count)
{
    for (int i = 0; i < 2000 && threads() != count; i++)
        sleep_ms(1);
    expect_eq(threads(), count);
}

static void *switch_on_and_off(void *unused)
{
    for (int i = 0; i < 20; i++)
        OK(lwgrp_progress_thread(i % 2 == 0));
    return unused;
}

START_TEST(there_is_at_most_one_thread_however_it_is_switched)
{
    pthread_t other;
    expect_eq(pthread_create(&other, NULL, switch_on_and_off, NULL), 0);
    switch_on_and_off(NULL);
    expect_eq(pthread_join(other, NULL), 0);
    sleep_ms(20);
    const int without = threads();
    for (int i = 0; i < 8; i++) {
        OK(lwgrp_progress_thread(i % 4 < 2 ? i + 1 : 0));
        expect_threads(without + (i % 4 < 2));
    }
}
END_TEST

static pthread_t last_to_add;
static atomic_bool has_added;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI_User_function */
static void add_and_tell(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((int *)inout)[i] += ((const int *)in)[i];
    last_to_add = pthread_self();
    has_added = true;
}

START_TEST(the_thread_uses_no_cpu_while_nothing_is_pending)
{
    /* The others start late, so rank 0's operation runs on the thread, which gives it away. */
    Shape shape = make_shape("create", 0);
    MPI_Op op;
    lwgrp_request request;
    int sum = 1;
    OK(MPI_Op_create(add_and_tell, true, &op));
    OK(lwgrp_progress_thread(1));
    tune("allreduce=gathered,levels=1");
    if (job_rank != 0)
        OK(MPI_Barrier(MPI_COMM_WORLD));
    OK(lwgrp_comm_iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, op, &shape.comm, &request));
    if (job_rank == 0)
        OK(MPI_Barrier(MPI_COMM_WORLD));
    while (!has_added)
        sleep_ms(1);
    OK(lwgrp_wait(&request));
    expect_eq(sum, job_size);

    if (job_rank == 0) {
        clockid_t clock;
        struct timespec before = {0};
        struct timespec after = {.tv_nsec = -1};
        expect(!pthread_equal(last_to_add, pthread_self()), "the thread did not do the work");
        expect_eq(pthread_getcpuclockid(last_to_add, &clock), 0);
        /* Once it has fallen asleep, its clock stands still to the nanosecond. */
        for (int i = 0; i < 100 && before.tv_nsec != after.tv_nsec; i++) {
            expect_eq(clock_gettime(clock, &before), 0);
            sleep_ms(40);
            expect_eq(clock_gettime(clock, &after), 0);
        }
        expect_eq(after.tv_nsec, before.tv_nsec);
    }
    OK(lwgrp_progress_thread(0));
    OK(MPI_Op_free(&op));
    free_shape(&shape);
}
END_TEST

SUITE(MPI_THREAD_MULTIPLE, an_operation_finishes_while_its_member_is_in_another_librarys_collective,
      a_long_message_arrives_while_its_receiver_is_blocked_in_mpi,
      there_is_at_most_one_thread_however_it_is_switched,
      the_thread_uses_no_cpu_while_nothing_is_pending)
