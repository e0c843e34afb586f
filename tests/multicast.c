/* Members that share cells must not hold each other up. Needs a square number of ranks. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/ledger.h"
#include "support/shapes.h"
#include "support/system.h"

enum { LONG_INTS = 1 << 18 };

static int *numbers_from(int first, int count, bool is_root)
{
    int *numbers = allocate((size_t)count, sizeof *numbers);
    for (int i = 0; is_root && i < count; i++)
        numbers[i] = first + i;
    return numbers;
}

static void expect_numbers(int *numbers, int first, int count)
{
    for (int i = 0; i < count; i++)
        expect(numbers[i] == first + i, "number %d of those from %d is %d", i, first, numbers[i]);
    free(numbers);
}

static void broadcast(const lwgrp_comm *comm, int first, int count)
{
    int *numbers = numbers_from(first, count, comm->ring.group_rank == 0);
    OK(lwgrp_comm_bcast(numbers, count, MPI_INT, 0, comm));
    expect_numbers(numbers, first, count);
}

/* The last rank sleeps in MPI until all the others have finished their work on another group. A
 * group runs its calls in order, so they can share one buffer. */
static void outlast_a_sleeper(const lwgrp_comm *all, const lwgrp_comm *others, int count)
{
    enum { BCASTS = 200, OTHER_BCASTS = 5, MOST_HEAP = 4 << 20 };
    lwgrp_request requests[BCASTS];
    int *numbers = numbers_from(0, count, job_rank == 0);
    const long heap = ledger.peak_bytes = ledger.bytes;
    for (int i = 0; others->group && i < BCASTS; i++)
        OK(lwgrp_comm_ibcast(numbers, count, MPI_INT, 0, all, &requests[i]));
    for (int i = 0; others->group && i < OTHER_BCASTS; i++)
        broadcast(others, i, LONG_INTS >> 2 * i);
    OK(MPI_Barrier(MPI_COMM_WORLD));
    for (int i = 0; !others->group && i < BCASTS; i++)
        OK(lwgrp_comm_ibcast(numbers, count, MPI_INT, 0, all, &requests[i]));
    OK(lwgrp_waitall(BCASTS, requests));
    expect_numbers(numbers, 0, count);
    expect(ledger.peak_bytes - heap < MOST_HEAP, "the heap grew by %ld", ledger.peak_bytes - heap);
}

START_TEST(a_reader_that_sleeps_holds_up_no_other_group)
{
    lwgrp_comm all, others;
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &all));
    OK(lwgrp_comm_split(&all, job_rank < job_size - 1 ? 0 : MPI_UNDEFINED, 0, &others));
    for (int count = LONG_INTS; count >= 256; count /= 32) {
        trying("bcasts of %d ints", count);
        outlast_a_sleeper(&all, &others, count);
    }
    OK(lwgrp_comm_free(&others));
    OK(lwgrp_comm_free(&all));
}
END_TEST

START_TEST(long_bcasts_on_rows_and_columns_may_start_in_opposite_orders)
{
    int side = 1;
    while (side * side < job_size)
        side++;
    lwgrp_comm all, lines[2];
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &all));
    OK(lwgrp_comm_split(&all, job_rank / side, 0, &lines[0]));
    OK(lwgrp_comm_split(&all, job_rank % side, 0, &lines[1]));
    for (int turn = 0; turn < 8; turn++) {
        const int count = LONG_INTS >> turn, root = turn % side;
        int *numbers[2];
        lwgrp_request requests[2];
        trying("%d ints from member %d", count, root);
        for (int i = 0; i < 2; i++) {
            const int line = (int)(mix((uint64_t)turn, job_rank) + (uint64_t)i) & 1;
            numbers[line] = numbers_from(line, count, lines[line].ring.group_rank == root);
            OK(lwgrp_comm_ibcast(numbers[line], count, MPI_INT, root, &lines[line], &requests[i]));
        }
        OK(lwgrp_wait(&requests[0]));
        OK(lwgrp_wait(&requests[1]));
        for (int line = 0; line < 2; line++)
            expect_numbers(numbers[line], line, count);
    }
    OK(lwgrp_comm_free(&lines[0]));
    OK(lwgrp_comm_free(&lines[1]));
    OK(lwgrp_comm_free(&all));
}
END_TEST

/* It is later than the others are prepared to wait for a share of the cells. */
START_TEST(a_late_reader_of_a_blocking_bcast_gets_its_data)
{
    Shape s = make_shape("create", 1);
    for (int count = LONG_INTS; count >= 8192; count /= 32) {
        if (job_rank == 1)
            usleep(300000);
        for (int i = 0; i < 4; i++)
            broadcast(&s.comm, i, count);
    }
    free_shape(&s);
}
END_TEST

START_TEST(data_goes_through_the_rings_if_there_are_no_pages_for_the_cells)
{
    for (int first = LONG_INTS; first >= 128; first /= 8) {
        Shape s = make_shape("create", 1);
        madvise_fault = ENOMEM;
        for (int count = first; count >= 128; count /= 8)
            broadcast(&s.comm, first, count);
        madvise_fault = 0;
        free_shape(&s);
    }
}
END_TEST

/* MPI would finish this too, since it sends such data eagerly. */
START_TEST(short_bcasts_do_not_wait_for_readers_that_are_in_mpi)
{
    enum { BCASTS = 300, INTS = 256 };
    lwgrp_comm all, three;
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &all));
    OK(lwgrp_comm_range(&all, 0, 2, 1, 0, &three));
    if (job_rank > 0)
        OK(MPI_Barrier(MPI_COMM_WORLD));
    for (int i = 0; three.group && i < BCASTS; i++)
        broadcast(&three, i, INTS);
    if (job_rank == 0)
        OK(MPI_Barrier(MPI_COMM_WORLD));
    OK(lwgrp_comm_free(&three));
    OK(lwgrp_comm_free(&all));
}
END_TEST

SUITE(MPI_THREAD_SINGLE, data_goes_through_the_rings_if_there_are_no_pages_for_the_cells,
      short_bcasts_do_not_wait_for_readers_that_are_in_mpi,
      a_reader_that_sleeps_holds_up_no_other_group,
      long_bcasts_on_rows_and_columns_may_start_in_opposite_orders,
      a_late_reader_of_a_blocking_bcast_gets_its_data)
