/* Counts, sizes and offsets past 2^31. A rank holds up to 4 GiB, and the library as much again. */
#include <stdlib.h>

#include "support/entries.h"

#define BIG ((MPI_Count)1 << 31 | 8)

/* The pattern counts up within a run, which lets the compiler vectorise the loops over it. */
enum { RUN = 4096 };

/* Differs between bytes that are 2^31 or 2^32 apart. */
static uint8_t pattern(MPI_Count i, int seed)
{
    return (uint8_t)(i + i / RUN + (i >> 27) + seed);
}

static int run_length(MPI_Count at, MPI_Count bytes)
{
    return bytes - at < RUN ? (int)(bytes - at) : RUN;
}

static uint8_t *filled(MPI_Count room, MPI_Count bytes, int seed)
{
    uint8_t *buffer = allocate((size_t)room, 1);
    for (MPI_Count at = 0; at < bytes; at += RUN) {
        uint8_t value = pattern(at, seed);
        for (int i = 0; i < run_length(at, bytes); i++)
            buffer[at + i] = value++;
    }
    return buffer;
}

/* The bytes are the sum of the patterns with seeds from @p first to @p last. */
static void expect_sum(const uint8_t *buffer, MPI_Count bytes, int first, int last)
{
    const uint8_t n = (uint8_t)(last - first + 1);
    for (MPI_Count at = 0; at < bytes; at += RUN) {
        uint8_t value = (uint8_t)(n * pattern(at, first) + n * (n - 1) / 2);
        uint8_t wrong = 0;
        for (int i = 0; i < run_length(at, bytes); i++, value += n)
            wrong |= buffer[at + i] ^ value;
        expect(!wrong, "the data is wrong after byte %lld", (long long)at);
    }
}

static lwgrp_comm comm;

static void for_each_algorithm(const char *call, void (*test)(void))
{
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &comm));
    const char *algorithm = NULL;
    for (int i = 0; (algorithm = algorithm_of(call, i)); i++) {
        trying("%s by %s", call, algorithm);
        tune("%s=%s", call, algorithm);
        test();
    }
    OK(lwgrp_comm_free(&comm));
}

static void bcast_bytes(void)
{
    uint8_t *buffer = filled(BIG, job_rank == 1 ? BIG : 0, 5);
    OK(lwgrp_comm_bcast(buffer, BIG, MPI_BYTE, 1, &comm));
    expect_sum(buffer, BIG, 5, 5);
    free(buffer);
}

START_TEST(a_bcast_carries_more_bytes_than_an_int_counts)
{
    for_each_algorithm("bcast", bcast_bytes);
}
END_TEST

/* Rank 0 holds the bytes in rows with a gap after each. */
START_TEST(a_type_with_gaps_spans_more_bytes_than_an_int_counts)
{
    enum { ROW = 4104, PITCH = ROW + 8 };
    const MPI_Count rows = BIG / ROW + 1;
    MPI_Datatype row;
    MPI_Datatype padded;
    OK(MPI_Type_contiguous(ROW, MPI_BYTE, &row));
    OK(MPI_Type_create_resized(row, 0, PITCH, &padded));
    OK(MPI_Type_commit(&padded));
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &comm));
    uint8_t *buffer = filled(rows * PITCH, job_rank == 1 ? rows * ROW : 0, 5);
    OK(lwgrp_comm_bcast(buffer, job_rank ? rows * ROW : rows, job_rank ? MPI_BYTE : padded, 1,
                        &comm));
    for (MPI_Count i = 0; job_rank == 0 && i < rows * PITCH; i += 13)
        expect_eq(buffer[i], i % PITCH < ROW ? pattern(i / PITCH * ROW + i % PITCH, 5) : 0);
    free(buffer);
    OK(lwgrp_comm_free(&comm));
    OK(MPI_Type_free(&row));
    OK(MPI_Type_free(&padded));
}
END_TEST

START_TEST(reductions_fold_more_elements_than_an_int_counts)
{
    static const Collective collectives[] = {ALLREDUCE, REDUCE, SCAN, REDUCE_SCATTER};
    const MPI_Count counts[MAX_RANKS] = {BIG};
    Shape shape = make_shape("create", 1);
    for (int i = 0; i < LENGTH(collectives); i++) {
        trying("%s", name_of(collectives[i]));
        uint8_t *buffer = filled(BIG, BIG, job_rank);
        Arguments a = arguments_on(&shape, NULL);
        a.send = collectives[i] == REDUCE && job_rank > 0 ? buffer : MPI_IN_PLACE;
        a.recv = buffer;
        a.count = BIG;
        a.type = MPI_UINT8_T;
        a.op = MPI_SUM;
        OK(collectives[i] == REDUCE_SCATTER
               ? lwgrp_comm_reduce_scatter_c(a.send, a.recv, counts, a.type, a.op, a.comm)
               : entry_of(collectives[i], BLOCKING)->call(&a));
        if (job_rank == 0 || collectives[i] == ALLREDUCE || collectives[i] == SCAN)
            expect_sum(buffer, BIG, 0, collectives[i] == SCAN ? job_rank : job_size - 1);
        free(buffer);
    }
    free_shape(&shape);
}
END_TEST

/* Rank 0's block is big, and the others' single bytes come after it. */
START_TEST(wide_arrays_hold_counts_and_displacements_past_an_int)
{
    MPI_Count counts[MAX_RANKS] = {BIG};
    MPI_Aint displs[MAX_RANKS] = {0};
    for (int i = 1; i < job_size; i++) {
        counts[i] = 1;
        displs[i] = BIG + i - 1;
    }
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &comm));
    uint8_t *mine = filled(counts[job_rank], counts[job_rank], job_rank);
    for (int everywhere = 0; everywhere < 2; everywhere++) {
        uint8_t *all = filled(BIG + job_size, 0, 0);
        OK(everywhere ? lwgrp_comm_allgatherv_c(mine, all, counts, displs, MPI_BYTE, &comm)
                      : lwgrp_comm_gatherv_c(mine, counts[job_rank], all, counts, displs, MPI_BYTE,
                                             1, &comm));
        for (int i = 0; i < job_size && (everywhere || job_rank == 1); i++)
            expect_sum(all + displs[i], counts[i], i, i);
        free(mine);
        mine = filled(counts[job_rank], 0, 0);
        OK(lwgrp_comm_scatterv_c(all, counts, displs, mine, counts[job_rank], MPI_BYTE, 1, &comm));
        expect_sum(mine, counts[job_rank], job_rank, job_rank);
        free(all);
    }
    free(mine);
    OK(lwgrp_comm_free(&comm));
}
END_TEST

static void exchange_far_apart(void)
{
    const int apart = BIG / (int)sizeof(double);
    double *buffers[2];
    int ones[MAX_RANKS];
    int displs[MAX_RANKS];
    for (int i = 0; i < 2; i++)
        buffers[i] = allocate((size_t)apart + MAX_RANKS, sizeof(double));
    for (int i = 0; i < job_size; i++) {
        ones[i] = 1;
        displs[i] = i % 2 * apart + i;
        buffers[0][displs[i]] = 100 * job_rank + i;
    }
    OK(lwgrp_comm_alltoallv(buffers[0], ones, displs, buffers[1], ones, displs, MPI_DOUBLE, &comm));
    for (int i = 0; i < job_size; i++)
        expect_eq(buffers[1][displs[i]], 100 * i + job_rank);
    free(buffers[0]);
    free(buffers[1]);
}

START_TEST(an_alltoallv_reaches_blocks_whose_offsets_pass_an_int)
{
    for_each_algorithm("alltoallv", exchange_far_apart);
}
END_TEST

START_TEST(a_message_carries_more_bytes_than_an_int_counts)
{
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &comm));
    if (job_rank < 2) {
        uint8_t *buffer = filled(BIG + 1, job_rank == 0 ? BIG : 0, 1);
        MPI_Status status;
        MPI_Count bytes = BIG;
        if (job_rank == 0) {
            OK(lwgrp_comm_send(buffer, BIG, MPI_BYTE, 1, 0, &comm));
        } else {
            OK(lwgrp_comm_recv(buffer, BIG + 1, MPI_BYTE, 0, 0, &comm, &status));
            OK(MPI_Get_elements_x(&status, MPI_BYTE, &bytes));
        }
        expect_eq(bytes, BIG);
        expect_sum(buffer, BIG, 1, 1);
        free(buffer);
    }
    OK(lwgrp_comm_free(&comm));
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_message_carries_more_bytes_than_an_int_counts,
      a_bcast_carries_more_bytes_than_an_int_counts,
      a_type_with_gaps_spans_more_bytes_than_an_int_counts,
      reductions_fold_more_elements_than_an_int_counts,
      wide_arrays_hold_counts_and_displacements_past_an_int,
      an_alltoallv_reaches_blocks_whose_offsets_pass_an_int)
