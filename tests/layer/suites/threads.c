/* Threads that make, use and free communicators at once. */
#include <pthread.h>

#include "suite.h"

enum { THREADS = 3, ROUNDS = 10 };

typedef struct {
    int number;
    MPI_Comm comm;
} Work;

static void run_threads(void *(*function)(void *), MPI_Comm comm)
{
    pthread_t threads[THREADS];
    Work work[THREADS];
    for (int i = 0; i < THREADS; i++) {
        work[i] = (Work){i, comm};
        expect_eq(pthread_create(&threads[i], NULL, function, &work[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        expect_eq(pthread_join(threads[i], NULL), 0);
}

/* Thread 0 takes all ranks but the first, and the others all ranks: the groups overlap or agree. */
static void *create_groups(void *argument)
{
    const Work *work = argument;
    const int left_out = work->number == 0;
    if (rank < left_out)
        return NULL;
    MPI_Group all, group;
    MPI_Comm_group(work->comm, &all);
    MPI_Group_excl(all, left_out, (int[]){0}, &group);
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Comm comm;
        MPI_Comm_create_group(work->comm, group, work->number, &comm);
        int sum = 100 * work->number + round;
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm);
        expect_eq(sum, (100 * work->number + round) * (size - left_out));
        MPI_Comm_free(&comm);
    }
    MPI_Group_free(&group);
    MPI_Group_free(&all);
    return NULL;
}

static void tags_keep_overlapping_create_groups_apart(MPI_Comm comm)
{
    run_threads(create_groups, comm);
}

/* Each thread sends with its number as the tag, and takes what the next thread's peer sent. */
static void *exchange(void *argument)
{
    const Work *work = argument;
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Request send;
        MPI_Message message;
        const int wanted = (work->number + 1) % THREADS, out = 100 * work->number + round;
        int in = -1;
        MPI_Issend(&out, 1, MPI_INT, right, work->number, work->comm, &send);
        MPI_Mprobe(MPI_ANY_SOURCE, wanted, work->comm, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(&in, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
        MPI_Wait(&send, MPI_STATUS_IGNORE);
        expect_eq(in, 100 * wanted + round);
    }
    return NULL;
}

static void threads_share_one_communicator(MPI_Comm comm)
{
    run_threads(exchange, comm);
}

static void *keep_attributes(void *argument)
{
    Work *work = argument;
    for (int round = 0; round < 20 * ROUNDS; round++) {
        int key, found = false;
        void *value = NULL;
        MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
        MPI_Comm_set_attr(work->comm, key, work);
        MPI_Comm_get_attr(work->comm, key, &value, &found);
        expect(found && value == work);
        MPI_Comm_delete_attr(work->comm, key);
        MPI_Comm_free_keyval(&key);
    }
    return NULL;
}

static void threads_keep_attributes_on_one_communicator(MPI_Comm comm)
{
    run_threads(keep_attributes, comm);
}

SUITE(MPI_THREAD_MULTIPLE, TEST(tags_keep_overlapping_create_groups_apart),
      TEST(threads_share_one_communicator), TEST(threads_keep_attributes_on_one_communicator))
