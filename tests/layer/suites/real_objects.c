/* Light communicators beside the objects that stay with MPI. Needs 3 ranks. */
#include "suite.h"

/* Rank 1 cannot go on until rank 0's receive has advanced. */
static MPI_Request hold_up_rank_1(MPI_Comm comm)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0)
        MPI_Irecv(NULL, 0, MPI_INT, 1, 0, comm, &request);
    if (rank == 0)
        MPI_Send(NULL, 0, MPI_INT, size - 2, 0, MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1)
        MPI_Ssend(NULL, 0, MPI_INT, 0, 0, comm);
    return request;
}

static MPI_Group group_of_one(MPI_Comm comm, int member)
{
    MPI_Group all, one;
    MPI_Comm_group(comm, &all);
    MPI_Group_incl(all, 1, &member, &one);
    MPI_Group_free(&all);
    return one;
}

static void a_light_receive_advances_in_an_epoch_of_post_and_start(MPI_Comm comm)
{
    int *memory = NULL;
    MPI_Win window;
    MPI_Group origin = group_of_one(comm, left), target = group_of_one(comm, right);
    MPI_Win_allocate(64, sizeof *memory, MPI_INFO_NULL, comm, &memory, &window);
    MPI_Request request = hold_up_rank_1(comm);
    MPI_Win_post(origin, 0, window);
    MPI_Win_start(target, 0, window);
    MPI_Put(&rank, 1, MPI_INT, right, 0, 1, MPI_INT, window);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    expect_eq(*memory, left);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    /* The target of a lock waits in a light call. */
    MPI_Barrier(comm);
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
        MPI_Get(&(int){0}, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
        MPI_Win_unlock(1, window);
    }
    MPI_Barrier(comm);
    MPI_Win_free(&window);
    MPI_Group_free(&origin);
    MPI_Group_free(&target);
}

static void use_real(MPI_Comm real, MPI_Comm comm)
{
    int *memory = NULL;
    MPI_Win window;
    MPI_Request request = hold_up_rank_1(comm);
    expect_working(real);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_allocate(sizeof *memory, 1, MPI_INFO_NULL, real, &memory, &window);
    request = hold_up_rank_1(comm);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void a_light_receive_advances_on_an_intercommunicator_and_its_merger(MPI_Comm comm)
{
    MPI_Comm half, inter, merged;
    MPI_Comm_split(comm, rank % 2, rank, &half);
    MPI_Request request = hold_up_rank_1(comm);
    MPI_Intercomm_create(half, 0, comm, 1 - rank % 2, 7, &inter);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    request = hold_up_rank_1(comm);
    MPI_Intercomm_merge(inter, rank % 2, &merged);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    use_real(merged, comm);
    MPI_Comm_free(&merged);
    MPI_Comm_free(&inter);
    MPI_Comm_disconnect(&half);
    expect(half == MPI_COMM_NULL);
    expect_in_report("light: 3"); /* the half, and the communicator of each test */
}

SUITE(MPI_THREAD_SINGLE, TEST(a_light_receive_advances_in_an_epoch_of_post_and_start),
      TEST(a_light_receive_advances_on_an_intercommunicator_and_its_merger))
