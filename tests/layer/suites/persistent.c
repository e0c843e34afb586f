/* MPI 4's persistent collectives and partitioned messages, each started several times. */
#include <stdlib.h>

#include "kinds.h"
#include "suite.h"

enum { ROUNDS = 3, PARTS = 4, PART = LONG_COUNT / PARTS };

/* The members start the two in different orders, which MPI allows. */
static void persistent_collectives_read_their_buffers_at_each_start(MPI_Comm comm)
{
    int mine = 0, sum = 0, all[MAX_RANKS];
    MPI_Request requests[2];
    MPI_Allreduce_init(&mine, &sum, 1, MPI_INT, MPI_SUM, comm, MPI_INFO_NULL, &requests[0]);
    MPI_Allgather_init(&mine, 1, MPI_INT, all, 1, MPI_INT, comm, MPI_INFO_NULL, &requests[1]);
    for (int round = 0; round < ROUNDS; round++) {
        mine = 100 * round + rank;
        MPI_Start(&requests[rank % 2]);
        MPI_Start(&requests[1 - rank % 2]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        expect_eq(sum, 100 * round * size + size * (size - 1) / 2);
        for (int i = 0; i < size; i++)
            expect_eq(all[i], 100 * round + i);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

/* The receiver has half as many partitions. An ordinary message with the same tag passes by. */
static void partitions_may_be_ready_in_any_order(MPI_Comm comm)
{
    if (OPEN_MPI_RELEASE &&
        skips_if_real(comm, "Open MPI fails if the two sides' partitions differ"))
        return;
    int *out = new_sequence(0), *in = new_sequence(0);
    MPI_Request requests[2];
    MPI_Psend_init(out, PARTS, PART, MPI_INT, right, 3, comm, MPI_INFO_NULL, &requests[0]);
    MPI_Precv_init(in, PARTS / 2, 2L * PART, MPI_INT, left, 3, comm, MPI_INFO_NULL, &requests[1]);
    for (int round = 1; round <= ROUNDS; round++) {
        MPI_Startall(2, requests);
        int other = rank;
        MPI_Sendrecv_replace(&other, 1, MPI_INT, right, 3, left, 3, comm, MPI_STATUS_IGNORE);
        expect_eq(other, left);
        for (int i = 0; i < LONG_COUNT; i++)
            out[i] = round * rank + i;
        MPI_Pready(3, requests[0]);
        MPI_Pready_list(1, (int[]){0}, requests[0]);
        MPI_Pready_range(1, 2, requests[0]);
        for (int arrived = false; !arrived;)
            MPI_Parrived(requests[1], 1, &arrived);
        expect_eq(in[LONG_COUNT - 1], round * left + LONG_COUNT - 1);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    expect_sequence(in, ROUNDS * left);
    free(out);
}

static void making_a_persistent_collective_waits_for_nobody(MPI_Comm comm)
{
    int sum = 1;
    MPI_Request requests[2];
    if (rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    MPI_Barrier_init(comm, MPI_INFO_NULL, &requests[0]);
    MPI_Allreduce_init(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm, MPI_INFO_NULL, &requests[1]);
    if (rank == 0)
        MPI_Send(NULL, 0, MPI_INT, 1, 0, comm);
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    expect_eq(sum, size);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void a_partitioned_receive_that_is_freed_unused_leaves_its_tag(MPI_Comm comm)
{
    if (!OPEN_MPI_RELEASE && skips_if_real(comm, "MPICH keeps such a receive posted"))
        return;
    int unused = -1, in = -1;
    MPI_Request requests[2];
    MPI_Precv_init(&unused, 1, 1, MPI_INT, left, 3, comm, MPI_INFO_NULL, &requests[0]);
    MPI_Request_free(&requests[0]);
    MPI_Barrier(comm);
    MPI_Sendrecv(&rank, 1, MPI_INT, right, 3, &in, 1, MPI_INT, left, 3, comm, MPI_STATUS_IGNORE);
    expect_eq(in, left);

    in = -1;
    MPI_Precv_init(&in, 1, 1, MPI_INT, left, 3, comm, MPI_INFO_NULL, &requests[0]);
    MPI_Psend_init(&rank, 1, 1, MPI_INT, right, 3, comm, MPI_INFO_NULL, &requests[1]);
    MPI_Startall(2, requests);
    MPI_Pready(0, requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    expect_eq(in, left);
    expect_eq(unused, -1);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

SUITE(MPI_THREAD_SINGLE, TEST(persistent_collectives_read_their_buffers_at_each_start),
      TEST(partitions_may_be_ready_in_any_order),
      TEST(making_a_persistent_collective_waits_for_nobody),
      TEST(a_partitioned_receive_that_is_freed_unused_leaves_its_tag))
