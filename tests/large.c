/* Counts, sizes and offsets past 2^31. A rank holds up to 4 GiB, and the library as much again. */
#include <string.h>

#include "support/entries.h"

#define BIG ((MPI_Count)1 << 31 | 8)

/* The first touch of a page costs more than all later work on it, so the tests share two buffers.
 * Each has room for BIG bytes and some gaps. */
static uint8_t *shared_buffer(int which)
{
    static uint8_t *buffers[2];
    if (!buffers[which])
        buffers[which] = allocate(BIG + BIG / 256, 1);
    return buffers[which];
}

/* The data counts up within a run of bytes, so memcpy and memcmp can take each run from a table. */
enum { RUN = 4096 };

typedef struct {
    uint8_t bytes[UINT8_MAX + RUN];
} Pattern;

/* The sum of the data with seeds from @p first to @p last. */
static Pattern sum_of(int first, int last)
{
    Pattern sum = {0};
    for (int i = 0; i < LENGTH(sum.bytes); i++)
        for (int seed = first; seed <= last; seed++)
            sum.bytes[i] = (uint8_t)(sum.bytes[i] + i + seed);
    return sum;
}

/* The data from byte @p at to the end of its run. It differs between bytes that are 2^31 or 2^32
 * apart. */
static const uint8_t *run_at(const Pattern *pattern, MPI_Count at)
{
    return &pattern->bytes[(uint8_t)(at + at / RUN + (at >> 27))];
}

static int run_length(MPI_Count at, MPI_Count end)
{
    const MPI_Count rest = RUN - at % RUN;
    return (int)(end - at < rest ? end - at : rest);
}

static uint8_t *filled(int which, MPI_Count bytes, int seed)
{
    const Pattern pattern = sum_of(seed, seed);
    uint8_t *buffer = shared_buffer(which);
    for (MPI_Count at = 0; at < bytes; at += RUN)
        memcpy(buffer + at, run_at(&pattern, at), (size_t)run_length(at, bytes));
    return buffer;
}

/* So that the data of an earlier call cannot pass for this one's. */
static uint8_t *cleared(int which, MPI_Count bytes)
{
    return memset(shared_buffer(which), 0, (size_t)bytes);
}

/* The buffer holds the bytes of the data from @p start up to @p end. */
static void expect_part(const uint8_t *buffer, const Pattern *pattern, MPI_Count start,
                        MPI_Count end)
{
    for (MPI_Count at = start; at < end; at += run_length(at, end))
        expect(memcmp(buffer + (at - start), run_at(pattern, at), (size_t)run_length(at, end)) == 0,
               "the data is wrong after byte %lld", (long long)at);
}

static void expect_sum(const uint8_t *buffer, MPI_Count bytes, int first, int last)
{
    const Pattern sum = sum_of(first, last);
    expect_part(buffer, &sum, 0, bytes);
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
    uint8_t *buffer = job_rank == 1 ? filled(0, BIG, 5) : cleared(0, BIG);
    OK(lwgrp_comm_bcast(buffer, BIG, MPI_BYTE, 1, &comm));
    expect_sum(buffer, BIG, 5, 5);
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
    uint8_t *buffer = job_rank == 1 ? filled(0, rows * ROW, 5) : cleared(0, rows * PITCH);
    OK(lwgrp_comm_bcast(buffer, job_rank ? rows * ROW : rows, job_rank ? MPI_BYTE : padded, 1,
                        &comm));
    const Pattern pattern = sum_of(5, 5);
    const uint8_t gap[PITCH - ROW] = {0};
    for (MPI_Count i = 0; job_rank == 0 && i < rows; i++) {
        expect_part(buffer + i * PITCH, &pattern, i * ROW, (i + 1) * ROW);
        expect_eq(memcmp(buffer + i * PITCH + ROW, gap, sizeof gap), 0);
    }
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
        uint8_t *buffer = filled(0, BIG, job_rank);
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
    uint8_t *mine = filled(1, counts[job_rank], job_rank);
    for (int everywhere = 0; everywhere < 2; everywhere++) {
        uint8_t *all = cleared(0, everywhere || job_rank == 1 ? BIG + job_size : 0);
        OK(everywhere ? lwgrp_comm_allgatherv_c(mine, all, counts, displs, MPI_BYTE, &comm)
                      : lwgrp_comm_gatherv_c(mine, counts[job_rank], all, counts, displs, MPI_BYTE,
                                             1, &comm));
        for (int i = 0; i < job_size && (everywhere || job_rank == 1); i++)
            expect_sum(all + displs[i], counts[i], i, i);
        cleared(1, counts[job_rank]);
        OK(lwgrp_comm_scatterv_c(all, counts, displs, mine, counts[job_rank], MPI_BYTE, 1, &comm));
        expect_sum(mine, counts[job_rank], job_rank, job_rank);
    }
    OK(lwgrp_comm_free(&comm));
}
END_TEST

static void exchange_far_apart(void)
{
    const int apart = BIG / (int)sizeof(double);
    double *buffers[] = {(double *)shared_buffer(0), (double *)shared_buffer(1)};
    int ones[MAX_RANKS];
    int displs[MAX_RANKS];
    for (int i = 0; i < job_size; i++) {
        ones[i] = 1;
        displs[i] = i % 2 * apart + i;
        buffers[0][displs[i]] = 100 * job_rank + i;
        buffers[1][displs[i]] = -1;
    }
    OK(lwgrp_comm_alltoallv(buffers[0], ones, displs, buffers[1], ones, displs, MPI_DOUBLE, &comm));
    for (int i = 0; i < job_size; i++)
        expect_eq(buffers[1][displs[i]], 100 * i + job_rank);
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
        uint8_t *buffer = job_rank == 0 ? filled(0, BIG, 1) : cleared(0, BIG);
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
