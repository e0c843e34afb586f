/* Rank 0 is blocked in MPI_Allreduce with its part of an iallreduce pending, which rank 1 waits for
 * first. So the job ends only if there is a progress thread, which the program never stops.
 *
 *     multiple, single   that thread level; the test sets LWGRP_PROGRESS
 *     session            no MPI_Init, and it asks for the thread before it has a communicator
 */
#include <lwgrp.h>
#include <stdio.h>
#include <string.h>

static int sum_while_blocked(MPI_Comm comm)
{
    enum { COUNT = 1 << 18 };
    static int sums[COUNT];
    lwgrp_comm group;
    lwgrp_request request;
    int members = 1;
    lwgrp_comm_create(comm, &group);
    sums[COUNT - 1] = 1;
    lwgrp_comm_iallreduce(MPI_IN_PLACE, sums, COUNT, MPI_INT, MPI_SUM, &group, &request);
    if (group.ring.group_rank == 1)
        lwgrp_wait(&request);
    MPI_Allreduce(MPI_IN_PLACE, &members, 1, MPI_INT, MPI_SUM, comm);
    lwgrp_wait(&request);
    lwgrp_comm_free(&group);
    return sums[COUNT - 1] == members;
}

#ifdef HAS_SESSIONS
static int in_a_session(void)
{
    MPI_Info info;
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_Info_create(&info);
    MPI_Info_set(info, "thread_level", "MPI_THREAD_MULTIPLE");
    MPI_Session_init(info, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Info_free(&info);
    const int asked = lwgrp_progress_thread(1) == LWGRP_SUCCESS;
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "lwgrp.test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Group_free(&group);
    const int right = asked && sum_while_blocked(comm);
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
    return right;
}
#endif

/* MPI_Finalize runs this after the library's own callback, since it was set before. */
static int expect_thread_to_have_ended(MPI_Comm self, int key, void *refused, void *extra)
{
    (void)key;
    (void)extra;
    MPI_Comm_set_errhandler(self, MPI_ERRORS_RETURN);
    /* While a thread runs, asking for one succeeds. */
    *(int *)refused = lwgrp_progress_thread(1) == MPI_ERR_OTHER;
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    const char *mode = argc == 2 ? argv[1] : "";
#ifdef HAS_SESSIONS
    if (strcmp(mode, "session") == 0)
        return !in_a_session();
#endif
    int provided = 0;
    int refused = 0;
    int key = MPI_KEYVAL_INVALID;
    MPI_Init_thread(&argc, &argv,
                    strcmp(mode, "single") == 0 ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE,
                    &provided);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, expect_thread_to_have_ended, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &refused);
    MPI_Comm_free_keyval(&key);
    const int right = sum_while_blocked(MPI_COMM_WORLD);
    puts("the program ran to its end");
    MPI_Finalize();
    return !(right && refused && lwgrp_progress_thread(1) == MPI_ERR_OTHER &&
             lwgrp_progress_thread(0) == LWGRP_SUCCESS);
}
