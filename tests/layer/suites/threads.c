/* Threads that make, use and free communicators at once. */
#include <pthread.h>
#include <stdlib.h>

#include "kinds.h"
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
    if (!(IS_MPICH_5 && skips_if_real(comm, "MPICH 5 loses attributes that threads set at once")))
        run_threads(keep_attributes, comm);
}

/* The datatype takes every other int, and so many of them. */
static MPI_Datatype every_other;
static int taken;

static void *send_and_receive(void *comm)
{
    int *out = new_sequence(0), *in = new_sequence(0);
    MPI_Sendrecv(out, 1, every_other, 1, 0, in, 1, every_other, 1, 0, *(MPI_Comm *)comm,
                 MPI_STATUS_IGNORE);
    for (int i = 0; i < LONG_COUNT; i++)
        expect_eq(in[i], i % 2 || i >= 2 * taken ? i : -i);
    free(in);
    free(out);
    return NULL;
}

/* Rank 1 says when the thread's message has come, and answers it only after the frees. */
static void free_under_a_call(MPI_Comm comm, MPI_Comm parent)
{
    MPI_Comm threads_handle = comm;
    MPI_Type_vector(taken, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    MPI_Datatype type = every_other;
    pthread_t thread;
    expect_eq(pthread_create(&thread, NULL, send_and_receive, &threads_handle), 0);
    MPI_Recv(NULL, 0, MPI_INT, 1, 0, parent, MPI_STATUS_IGNORE);
    MPI_Comm_free(&comm);
    MPI_Type_free(&type);

    /* New objects would take the places of the old ones, if those were really gone. */
    MPI_Type_contiguous(3, MPI_CHAR, &type);
    comm = dup_of(MPI_COMM_SELF);
    MPI_Send(NULL, 0, MPI_INT, 1, 0, parent);
    expect_eq(pthread_join(thread, NULL), 0);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
}

static void answer_late(MPI_Comm comm, MPI_Comm parent)
{
    int *data = new_sequence(0);
    MPI_Recv(data, taken, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    MPI_Sendrecv(NULL, 0, MPI_INT, 0, 0, NULL, 0, MPI_INT, 0, 0, parent, MPI_STATUS_IGNORE);
    for (int i = 0; i < taken; i++)
        data[i] = -data[i];
    MPI_Send(data, taken, MPI_INT, 0, 0, comm);
    free(data);
    MPI_Comm_free(&comm);
}

static void a_call_outlives_its_communicator_and_datatype(MPI_Comm parent)
{
    for (taken = 5; taken <= LONG_COUNT / 2; taken *= 10) {
        MPI_Comm comm = light_dup_of(parent);
        if (rank == 0)
            free_under_a_call(comm, parent);
        else if (rank == 1)
            answer_late(comm, parent);
        else
            MPI_Comm_free(&comm);
    }
}

/* The MPI libraries mix up the calls of threads that share a peer, whatever their tags. */
static MPI_Comm halves[THREADS], peers[THREADS];

static void *create_intercommunicators(void *argument)
{
    const Work *work = argument;
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Comm inter;
        MPI_Intercomm_create(halves[work->number], 0, peers[work->number], 1 - rank % 2,
                             work->number, &inter);
        int theirs = -1;
        MPI_Allreduce(&work->number, &theirs, 1, MPI_INT, MPI_MAX, inter);
        expect_eq(theirs, work->number);
        MPI_Comm_free(&inter);
    }
    return NULL;
}

static void threads_make_intercommunicators_at_once(MPI_Comm comm)
{
    if (skips(OPEN_MPI_RELEASE == 4 || IS_MPICH_5, "this MPI itself can hang in that"))
        return;
    for (int i = 0; i < THREADS; i++) {
        MPI_Comm_split(comm, rank % 2, 0, &halves[i]);
        peers[i] = dup_of(comm);
    }
    excuse_real_ones();
    run_threads(create_intercommunicators, comm);
    for (int i = 0; i < THREADS; i++) {
        MPI_Comm_free(&halves[i]);
        MPI_Comm_free(&peers[i]);
    }
}

SUITE(MPI_THREAD_MULTIPLE, TEST(tags_keep_overlapping_create_groups_apart),
      TEST(threads_share_one_communicator), TEST(threads_keep_attributes_on_one_communicator),
      TEST(a_call_outlives_its_communicator_and_datatype),
      TEST(threads_make_intercommunicators_at_once))
