/* Light communicators beside the objects that stay with MPI. Needs 3 ranks. */
#include <stdlib.h>

#include "holdup.h"
#include "kinds.h"
#include "suite.h"

/* In that call, MPICH 5's leaders do not advance its own receives from the same node. */
static bool skips_intercomm_create(void)
{
    return skips(IS_MPICH_5 && given_credit() < 0, "MPICH 5 itself hangs in MPI_Intercomm_create");
}

static MPI_Group group_of_one(MPI_Comm comm, int member)
{
    MPI_Group all, one;
    MPI_Comm_group(comm, &all);
    MPI_Group_incl(all, 1, &member, &one);
    MPI_Group_free(&all);
    return one;
}

static void a_light_receive_advances_in_an_epoch_of_post_and_start(MPI_Comm parent)
{
    MPI_Comm comm = light_dup_of(parent);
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
    MPI_Comm_free(&comm);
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

static void a_light_receive_advances_on_an_intercommunicator_and_its_merger(MPI_Comm parent)
{
    if (skips_intercomm_create())
        return;
    MPI_Comm comm = light_dup_of(parent), half, inter, merged;
    excuse_real_ones();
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
    MPI_Comm_free(&comm);
}

static void create_group_on(MPI_Comm real)
{
    MPI_Group group;
    MPI_Comm made;
    MPI_Comm_group(real, &group);
    MPI_Comm_create_group(real, group, 0, &made);
    expect_working(made);
    MPI_Comm_free(&made);
    MPI_Group_free(&group);
}

#ifdef HAS_MPI_4_CALLS
static void create_from_group_of(MPI_Comm real)
{
    MPI_Group group;
    MPI_Comm made;
    MPI_Comm_group(real, &group);
    MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &made);
    expect_working(made);
    MPI_Comm_free(&made);
    MPI_Group_free(&group);
}
#endif

/* The first two members of the test's communicator meet, through @p real as their peer. */
static void join_two_through(MPI_Comm real)
{
    if (rank >= 2)
        return;
    MPI_Group world, peers;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Comm_group(real, &peers);
    int other = -1;
    MPI_Group_translate_ranks(world, 1, (int[]){in_world(1 - rank)}, peers, &other);
    MPI_Comm inter;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, real, other, 7, &inter);
    MPI_Allreduce(&rank, &other, 1, MPI_INT, MPI_SUM, inter);
    expect_eq(other, 1 - rank);
    MPI_Comm_free(&inter);
    MPI_Group_free(&peers);
    MPI_Group_free(&world);
}

static void expect_progress_in(void (*construct)(MPI_Comm real), MPI_Comm parent)
{
    MPI_Comm comm = light_dup_of(parent), reals[] = {MPI_COMM_WORLD, merger_of(parent)};
    for (int i = 0; i < LENGTH(reals); i++) {
        refill_credit();
        MPI_Request request = hold_up_rank_1(comm);
        construct(reals[i]);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Comm_free(&reals[1]);
    MPI_Comm_free(&comm);
}

static void a_light_receive_advances_in_create_group(MPI_Comm comm)
{
    expect_progress_in(create_group_on, comm);
}

static void a_light_receive_advances_in_create_from_group(MPI_Comm comm)
{
#ifdef HAS_MPI_4_CALLS
    if (!skips(OPEN_MPI_RELEASE && given_credit() < 0, "Open MPI's own receives stop in that call"))
        expect_progress_in(create_from_group_of, comm);
#else
    skips(comm != MPI_COMM_NULL, "this MPI lacks the call");
#endif
}

static void a_light_receive_advances_in_intercomm_create(MPI_Comm comm)
{
    if (!skips_intercomm_create())
        expect_progress_in(join_two_through, comm);
}

/* Rank 1 holds the lock of rank 2's memory while rank 0 asks for it. */
static void contend_for_a_lock(MPI_Win window, MPI_Comm comm)
{
    int seen = -1;
    if (rank == 1) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 2, 0, window);
        MPI_Put(&rank, 1, MPI_INT, 2, 0, 1, MPI_INT, window);
        MPI_Win_flush(2, window);
    }
    MPI_Barrier(comm);
    MPI_Request request = hold_up_rank_1(comm);
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 2, 0, window);
        MPI_Get(&seen, 1, MPI_INT, 2, 0, 1, MPI_INT, window);
    }
    if (rank < 2)
        MPI_Win_unlock(2, window);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_eq(seen, rank == 0 ? 1 : -1);
}

static void a_light_receive_advances_in_a_contended_lock(MPI_Comm parent)
{
    MPI_Comm comm = light_dup_of(parent);
    if (!skips(!OPEN_MPI_RELEASE && is_light(comm) && !getenv("LWGRP_PROGRESS"),
               "under MPICH, this needs --progress=thread")) {
        int *memory = NULL;
        MPI_Win window;
        MPI_Win_allocate(64, sizeof *memory, MPI_INFO_NULL, parent, &memory, &window);
        contend_for_a_lock(window, comm);
        MPI_Win_free(&window);
    }
    MPI_Comm_free(&comm);
}

SUITE(MPI_THREAD_SINGLE, TEST(a_light_receive_advances_in_an_epoch_of_post_and_start),
      TEST(a_light_receive_advances_on_an_intercommunicator_and_its_merger),
      TEST(a_light_receive_advances_in_create_group),
      TEST(a_light_receive_advances_in_create_from_group),
      TEST(a_light_receive_advances_in_intercomm_create),
      TEST(a_light_receive_advances_in_a_contended_lock))
