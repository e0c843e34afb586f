/* A session that allows more threads than the world. It starts before the world does, unless the
 * argument is `late`. */
#include <pthread.h>
#include <string.h>

#include "holdup.h"
#include "kinds.h"
#include "suite.h"

static MPI_Session session;

/* These are made before MPI_Init. */
static MPI_Errhandler early_handler;
static int early_key;

static int deletions;
static MPI_Comm heard;

static int note_deletion(MPI_Comm comm, int key, void *value, void *state)
{
    (void)key, (void)value, (void)state;
    deletions++;
    heard = comm;
    return MPI_SUCCESS;
}

static void hear(MPI_Comm *comm, int *error, ...)
{
    (void)error;
    heard = *comm;
}

static void start_the_session(void)
{
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "thread_level", "MPI_THREAD_MULTIPLE");
    MPI_Session_init(info, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Info_free(&info);
}

static MPI_Comm from_the_session(void)
{
    excuse_real_ones();
    MPI_Group group;
    MPI_Comm comm;
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Group_free(&group);
    return comm;
}

static void an_early_key_is_copied_and_deleted(MPI_Comm comm)
{
    MPI_Comm_set_attr(comm, early_key, &session);
    MPI_Comm copy = light_dup_of(comm), handle = copy;
    expect(value_of(copy, early_key) == &session);
    deletions = 0;
    MPI_Comm_free(&copy);
    expect(deletions == 1 && heard == handle);
}

static void an_early_handler_gets_the_programs_handle(MPI_Comm comm)
{
    MPI_Comm_set_errhandler(comm, early_handler);
    MPI_Comm comms[] = {comm, light_dup_of(comm)};
    for (int i = 0; i < LENGTH(comms); i++) {
        heard = MPI_COMM_NULL;
        MPI_Send(NULL, 0, MPI_INT, size, 0, comms[i]);
        expect(heard == comms[i]);
    }
    MPI_Comm_free(&comms[1]);
}

static void a_sessions_communicators_and_their_children_stay_real(MPI_Comm parent)
{
    MPI_Comm comm = light_dup_of(parent), made[3] = {from_the_session()};
    made[1] = dup_of(made[0]);
    MPI_Comm_split(made[1], 0, 0, &made[2]);
    for (int i = 0; i < LENGTH(made); i++) {
        expect_real(made[i]);
        MPI_Request request = hold_up_rank_1(comm);
        expect_working(made[i]);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Comm_free(&made[i]);
    }
    MPI_Comm_free(&comm);
}

static void *probe_until_a_message_comes(void *argument)
{
    MPI_Comm comm = *(MPI_Comm *)argument;
    for (int found = false; !found;)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, comm, &found, MPI_STATUS_IGNORE);
    MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
    return NULL;
}

static bool session_allows_threads(void)
{
    MPI_Info info;
    char level[32] = "";
    int found = false;
    MPI_Session_get_info(session, &info);
    MPI_Info_get(info, "thread_level", sizeof level - 1, level, &found);
    MPI_Info_free(&info);
    return strcmp(level, "MPI_THREAD_MULTIPLE") == 0;
}

static void a_sessions_thread_may_probe_beside_a_funnelled_world(MPI_Comm parent)
{
    if (skips(!session_allows_threads(), "this MPI gives the session no threads"))
        return;
    MPI_Comm comm = light_dup_of(parent), other = from_the_session();
    pthread_t thread;
    expect_eq(pthread_create(&thread, NULL, probe_until_a_message_comes, &other), 0);
    for (int round = 0; round < 3000; round++) {
        int in = -1, sum = round;
        MPI_Request requests[3];
        MPI_Irecv(&in, 1, MPI_INT, left, 0, comm, &requests[0]);
        MPI_Issend(&round, 1, MPI_INT, right, 0, comm, &requests[1]);
        MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm, &requests[2]);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
        expect(in == round && sum == round * size);
    }
    MPI_Send(NULL, 0, MPI_INT, (rank_in(other) + 1) % size, 0, other);
    expect_eq(pthread_join(thread, NULL), 0);
    MPI_Comm_free(&other);
    MPI_Comm_free(&comm);
}

static void a_session_that_starts_after_the_world_may_have_threads(MPI_Comm comm)
{
    if (skips(!OPEN_MPI_RELEASE && !IS_MPICH_5, "MPICH 4 promises the threads, and then crashes"))
        return;
    start_the_session();
    a_sessions_thread_may_probe_beside_a_funnelled_world(comm);
    MPI_Session_finalize(&session);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "late") == 0)
        return run_suite(
            1, argv, MPI_THREAD_FUNNELED,
            (const Test[]){TEST(a_session_that_starts_after_the_world_may_have_threads), {0}});
    start_the_session();
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, note_deletion, &early_key, NULL);
    MPI_Comm_create_errhandler(hear, &early_handler);
    const int status =
        run_suite(argc, argv, MPI_THREAD_FUNNELED,
                  (const Test[]){TEST(an_early_key_is_copied_and_deleted),
                                 TEST(an_early_handler_gets_the_programs_handle),
                                 TEST(a_sessions_communicators_and_their_children_stay_real),
                                 TEST(a_sessions_thread_may_probe_beside_a_funnelled_world),
                                 {0}});
    MPI_Comm_free_keyval(&early_key);
    MPI_Errhandler_free(&early_handler);
    MPI_Session_finalize(&session);
    return status;
}
