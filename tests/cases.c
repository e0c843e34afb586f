/* Inputs that have broken libraries of this kind, with their right results written out.
 *
 * Each runs through every entry of its collective, with every algorithm forced.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/affine.h"
#include "support/entries.h"
#include "support/layers.h"

typedef void Attempt(const Entry *, const Shape *, Arguments *);

static void every_way(const char *recipe, Collective collective, bool commutes, Attempt *attempt)
{
    Shape shape = make_shape(recipe, 1);
    lwgrp_request request;
    for (const Entry *entry = entries; entry->name; entry++) {
        if (entry->collective != collective || (entry->style == COMMUTATIVE && !commutes))
            continue;
        const char *algorithm = "auto";
        for (int i = 0; algorithm;
             algorithm = entry->style < NAMED ? algorithm_of(name_of(collective), i++) : NULL) {
            trying("%s by %s", entry->name, algorithm);
            tune("%s=%s", name_of(collective), algorithm);
            Arguments a = arguments_on(&shape, &request);
            attempt(entry, &shape, &a);
        }
    }
    free_shape(&shape);
}

static void run(const Entry *entry, Arguments *a, const void *send, void *recv, MPI_Count count,
                MPI_Datatype type, MPI_Op op)
{
    a->send = send;
    a->recv = recv;
    a->count = count;
    a->type = type;
    a->op = op;
    OK(call_and_wait(entry, a));
}

/* The storage of an Arrays. */
typedef struct {
    int counts[MAX_RANKS], displs[MAX_RANKS];
    MPI_Count counts_c[MAX_RANKS];
    MPI_Aint displs_c[MAX_RANKS];
} Blocks;

static Arrays in_both_widths(Blocks *b)
{
    for (int i = 0; i < MAX_RANKS; i++) {
        b->counts_c[i] = b->counts[i];
        b->displs_c[i] = b->displs[i];
    }
    return (Arrays){b->counts, b->displs, b->counts_c, b->displs_c, NULL};
}

static void concatenate(void *in, void *inout, int *count, MPI_Datatype *type)
{
    expect(*count == 1 && *type == MPI_LONG_LONG, "the operation got other data than the caller's");
    long long left = *(long long *)in;
    for (long long right = *(long long *)inout; right > 0; right /= 10)
        left *= 10;
    *(long long *)inout += left;
}

static void scan_digits(const Entry *entry, const Shape *s, Arguments *a)
{
    const long long want[] = {1, 12, 123, 1234, 12345, 123456, 1234567, 12345678, 123456789};
    const long long digit = s->rank + 1;
    long long got = 0;
    MPI_Op op;
    OK(MPI_Op_create(concatenate, false, &op));
    run(entry, a, &digit, &got, 1, MPI_LONG_LONG, op);
    OK(MPI_Op_free(&op));
    expect(s->size <= LENGTH(want), "there are only nine digits");
    expect_eq(got, want[s->rank]);
}

START_TEST(a_scan_joins_digits_in_rank_order)
{
    every_way("create shuffle", SCAN, false, scan_digits);
}
END_TEST

static void scatter_maps(const Entry *entry, const Shape *s, Arguments *a)
{
    Blocks blocks = {0};
    uint64_t maps[MAX_RANKS];
    uint64_t got = 0;
    for (int i = 0; i < s->size; i++) {
        blocks.counts[i] = 1;
        maps[i] = affine_of((uint64_t)i, s->rank);
    }
    a->out = in_both_widths(&blocks);
    run(entry, a, maps, &got, 1, MPI_UINT64_T, affine_op);
    expect_eq(got, affine_fold((uint64_t)s->rank, s->size));
}

START_TEST(a_reduce_scatter_folds_in_rank_order)
{
    every_way("create shuffle", REDUCE_SCATTER, false, scatter_maps);
    every_way("create shuffle", REDUCE_SCATTER_BLOCK, false, scatter_maps);
}
END_TEST

static void scatter_in_place(const Entry *entry, const Shape *s, Arguments *a)
{
    Blocks blocks = {0};
    int values[3 * MAX_RANKS];
    int first = 0;
    for (int i = 0; i < s->size; i++) {
        blocks.counts[i] = (const int[]){1, 0, 3}[i % 3];
        first += i < s->rank ? blocks.counts[i] : 0;
    }
    for (int i = 0; i < LENGTH(values); i++)
        values[i] = i + 1;
    a->out = in_both_widths(&blocks);
    run(entry, a, MPI_IN_PLACE, values, 0, MPI_INT, MPI_SUM);
    for (int i = 0; i < blocks.counts[s->rank]; i++)
        expect_eq(values[i], (first + i + 1) * s->size);
}

START_TEST(a_reduce_scatter_in_place_takes_the_counts_1_0_3)
{
    every_way("create", REDUCE_SCATTER, true, scatter_in_place);
}
END_TEST

/* Rank r sends its address and the receiver's rank, except between ranks that add up to 2. */
static void exchange(const Entry *entry, const Shape *s, Arguments *a)
{
    Blocks blocks = {0};
    int values[2][MAX_RANKS];
    for (int in_place = 0; in_place < 2; in_place++) {
        for (int i = 0; i < s->size; i++) {
            blocks.counts[i] = i + s->rank != 2;
            blocks.displs[i] = i;
            values[0][i] = values[1][i] = 100 * job_rank + i;
        }
        a->in = in_both_widths(&blocks);
        a->out = in_place ? (Arrays){0} : a->in;
        run(entry, a, in_place ? MPI_IN_PLACE : values[0], values[1], 0, MPI_INT, MPI_OP_NULL);
        const int highest = job_size - 1 - (job_size - 1 - job_rank) % 2;
        for (int i = 0; i < s->size; i++)
            expect_eq(values[1][i],
                      blocks.counts[i] ? 100 * (highest - 2 * i) + s->rank : 100 * job_rank + i);
    }
}

START_TEST(an_alltoallv_on_every_other_rank_in_reverse_indexes_by_group_rank)
{
    every_way("create range", ALLTOALLV, false, exchange);
}
END_TEST

static void gather_descending(const Entry *entry, const Shape *s, Arguments *a)
{
    Blocks blocks = {0};
    const int mine[] = {s->rank, s->rank};
    int got[MAX_RANKS][3];
    memset(got, -1, sizeof got);
    for (int i = 0; i < s->size; i++) {
        blocks.counts[i] = 2;
        blocks.displs[i] = 3 * (s->size - 1 - i);
    }
    a->in = in_both_widths(&blocks);
    run(entry, a, mine, got, 0, MPI_INT, MPI_OP_NULL);
    for (int i = 0; i < s->size; i++)
        for (int j = 0; j < 3; j++)
            expect_eq(got[i][j], j < 2 ? s->size - 1 - i : -1);
}

START_TEST(an_allgatherv_from_mpi_bottom_takes_addresses_as_displacements)
{
    Shape s = make_shape("create shuffle", 1);
    const char mine = (char)('a' + s.rank);
    char got[MAX_RANKS] = {0};
    MPI_Count counts[MAX_RANKS];
    MPI_Aint addresses[MAX_RANKS];
    for (int i = 0; i < s.size; i++) {
        counts[i] = 1;
        OK(MPI_Get_address(&got[i], &addresses[i]));
    }
    OK(lwgrp_comm_allgatherv_c(&mine, MPI_BOTTOM, counts, addresses, MPI_CHAR, &s.comm));
    for (int i = 0; i < s.size; i++)
        expect_eq(got[i], 'a' + i);
    free_shape(&s);
}
END_TEST

START_TEST(an_allgatherv_with_descending_displacements_leaves_the_gaps)
{
    every_way("create shuffle", ALLGATHERV, false, gather_descending);
}
END_TEST

static void bcast_vector(const Entry *entry, const Shape *s, Arguments *a)
{
    enum { N = 50001 };
    static int values[2 * N];
    const int stride = s->rank == s->size / 2 ? 2 : 1;
    for (int i = 0; i < 2 * N; i++)
        values[i] = stride == 2 && i % 2 == 0 ? i / 2 : -1;
    MPI_Datatype vector;
    OK(MPI_Type_vector(N, 1, 2, MPI_INT, &vector));
    OK(MPI_Type_commit(&vector));
    a->root = s->size / 2;
    run(entry, a, NULL, values, stride == 2 ? 1 : N, stride == 2 ? vector : MPI_INT, MPI_OP_NULL);
    OK(MPI_Type_free(&vector));
    for (int i = 0; i < 2 * N; i++)
        expect_eq(values[i], i % stride == 0 && i / stride < N ? i / stride : -1);
}

START_TEST(a_long_bcast_sends_one_vector_to_plain_ints)
{
    every_way("create", BCAST, false, bcast_vector);
}
END_TEST

/* The root's values lie end to end, and the others' are padded. Odd ranks start from MPI_BOTTOM. */
static void scatter_structs(const Entry *entry, const Shape *s, Arguments *a)
{
    enum { N = 2500, PACKED = sizeof(char) + sizeof(double) };
    static struct {
        char letter;
        double number;
    } padded[N];
    char *packed = allocate((size_t)s->size * N, PACKED);
    for (size_t i = 0; i < (size_t)s->size * N; i++) {
        packed[i * PACKED] = (char)(i % 100);
        memcpy(packed + i * PACKED + 1, &(double){(double)i}, sizeof(double));
    }
    memset(padded, 0, sizeof padded);
    MPI_Aint base = 0;
    if (s->rank % 2)
        OK(MPI_Get_address(padded, &base));
    const MPI_Aint places[] = {base, base + (s->rank == 0 ? 1 : (MPI_Aint)sizeof(double))};
    MPI_Datatype fields, type;
    OK(MPI_Type_create_struct(2, (const int[]){1, 1}, places,
                              (const MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE}, &fields));
    OK(MPI_Type_create_resized(fields, base, s->rank == 0 ? PACKED : sizeof *padded, &type));
    OK(MPI_Type_commit(&type));
    run(entry, a, packed, s->rank % 2 ? MPI_BOTTOM : padded, N, type, MPI_OP_NULL);
    for (int i = 0; s->rank > 0 && i < N; i++)
        expect(padded[i].letter == (s->rank * N + i) % 100 && padded[i].number == s->rank * N + i,
               "element %d is wrong", i);
    OK(MPI_Type_free(&fields));
    OK(MPI_Type_free(&type));
    free(packed);
}

START_TEST(a_long_scatter_sends_packed_structs_to_padded_ones)
{
    every_way("create", SCATTER, false, scatter_structs);
}
END_TEST

static void sum_magnitudes(const Entry *entry, const Shape *s, Arguments *a)
{
    enum { N = 3000 };
    static double values[N];
    static double sums[2][N];
    uint64_t seed = (uint64_t)s->rank;
    for (int i = 0; i < N; i++)
        values[i] = (draw(&seed, 2001) - 1000) / 999.0 * pow(10, draw(&seed, 33) - 16);
    for (int count = 30; count <= N; count *= 100) {
        const size_t bytes = (size_t)count * sizeof(double);
        run(entry, a, values, sums[0], count, MPI_DOUBLE, MPI_SUM);
        run(entry, a, values, sums[1], count, MPI_DOUBLE, MPI_SUM);
        expect(memcmp(sums[0], sums[1], bytes) == 0, "a repeated call gave other bits");
        OK(MPI_Bcast(sums[1], count, MPI_DOUBLE, 0, s->twin));
        expect(memcmp(sums[0], sums[1], bytes) == 0, "rank 0 has other bits");
    }
}

/* The maximum of 0 and -0, or of NaN and a number, depends on which operand comes first. */
static void take_maxima(const Entry *entry, const Shape *s, Arguments *a)
{
    const double values[] = {s->rank % 2 ? 0.0 : -0.0, s->rank % 3 ? 1.0 : NAN,
                             s->rank % 2 ? NAN : 1.0};
    uint64_t bits[2][LENGTH(values)];
    run(entry, a, values, bits[0], LENGTH(values), MPI_DOUBLE, MPI_MAX);
    memcpy(bits[1], bits[0], sizeof bits[0]);
    OK(MPI_Bcast(bits[1], LENGTH(values), MPI_UINT64_T, 0, s->twin));
    expect(memcmp(bits[0], bits[1], sizeof bits[0]) == 0, "rank 0 has other bits");
}

START_TEST(an_allreduce_gives_all_members_the_same_bits_each_time)
{
    every_way("create shuffle", ALLREDUCE, true, sum_magnitudes);
    every_way("create shuffle", ALLREDUCE, true, take_maxima);
}
END_TEST

static void scan_minima(const Entry *entry, const Shape *s, Arguments *a)
{
    const int mine = 100 - s->rank;
    int got = -1;
    run(entry, a, &mine, &got, 1, MPI_INT, MPI_MIN);
    expect_eq(got, s->rank == 0 ? -1 : mine + 1);
}

/* One member has a NaN, at each place of a vector in turn. The pairs' index is the rank. */
#define EXPECT_NAN(T, Index, plain, located)                                              \
    for (int holder = 0; holder < comm->ring.group_size; holder++) {                      \
        T values[COUNT];                                                                  \
        struct {                                                                          \
            T value;                                                                      \
            Index index;                                                                  \
        } pairs[COUNT];                                                                   \
        for (int i = 0; i < COUNT; i++) {                                                 \
            const bool is_nan = rank == (holder + i) % comm->ring.group_size;             \
            values[i] = pairs[i].value = is_nan ? (T)NAN : (T)(100 - 47 * rank);          \
            pairs[i].index = (Index)rank;                                                 \
        }                                                                                 \
        OK(lwgrp_comm_allreduce(MPI_IN_PLACE, values, COUNT, plain, op, comm));           \
        OK(lwgrp_comm_allreduce(MPI_IN_PLACE, pairs, COUNT, located, location_op, comm)); \
        for (int i = 0; i < COUNT; i++) {                                                 \
            expect(isnan(values[i]) && isnan(pairs[i].value), "%s lost NaN %d", #T, i);   \
            expect_eq(pairs[i].index, (holder + i) % comm->ring.group_size);              \
        }                                                                                 \
    }

static void expect_nan(const lwgrp_comm *comm, MPI_Op op, MPI_Op location_op)
{
    enum { COUNT = 37 };
    const int rank = comm->ring.group_rank;
    EXPECT_NAN(float, int, MPI_FLOAT, MPI_FLOAT_INT)
    EXPECT_NAN(double, int, MPI_DOUBLE, MPI_DOUBLE_INT)
    EXPECT_NAN(long double, int, MPI_LONG_DOUBLE, MPI_LONG_DOUBLE_INT)
    EXPECT_NAN(float, float, MPI_REAL, MPI_2REAL)
    EXPECT_NAN(double, double, MPI_DOUBLE_PRECISION, MPI_2DOUBLE_PRECISION)
}

START_TEST(a_maximum_or_minimum_with_a_nan_is_nan_in_any_order)
{
    Shape shape = make_shape("create", 1);
    const char *algorithm = NULL;
    for (int i = 0; (algorithm = algorithm_of("allreduce", i)); i++) {
        tune("allreduce=%s", algorithm);
        expect_nan(&shape.comm, MPI_MAX, MPI_MAXLOC);
        expect_nan(&shape.comm, MPI_MIN, MPI_MINLOC);
    }
    free_shape(&shape);
}
END_TEST

START_TEST(a_pack_that_stops_early_is_completed_or_reported)
{
    Shape shape = make_shape("create", 1);
    const int in[4] = {-1, -1, job_rank, -job_rank};
    int out[2 * MAX_RANKS + 2];
    MPI_Datatype late;
    MPI_Datatype spaced;
    OK(MPI_Type_create_hindexed(1, (const int[]){2}, (const MPI_Aint[]){8}, MPI_INT, &late));
    OK(MPI_Type_create_indexed_block(2, 1, (const int[]){0, 2}, MPI_INT, &spaced));
    OK(MPI_Type_commit(&late));
    OK(MPI_Type_commit(&spaced));
    packs_short = true;
    OK(lwgrp_comm_allgather(in, out, 1, late, &shape.comm));
    for (int rank = 0; rank < job_size; rank++)
        expect_eq(out[2 * rank + 3], -rank);
    expect_error(lwgrp_comm_allgather(in, out, 1, spaced, &shape.comm), MPI_ERR_TYPE,
                 "only~7~of 8");
    packs_short = false;
    OK(MPI_Type_free(&late));
    OK(MPI_Type_free(&spaced));
    free_shape(&shape);
}
END_TEST

START_TEST(an_exscan_assumes_no_identity)
{
    every_way("create shuffle", EXSCAN, true, scan_minima);
}
END_TEST

/* A map with a = 0 forgets all before it: the last operand wins. */
static void find_neighbours(const Entry *entry, const Shape *s, Arguments *a)
{
    const uint64_t mine = (uint64_t)s->rank << 32;
    uint64_t left = mine;
    uint64_t right = mine;
    a->send2 = &mine;
    a->recv2 = &right;
    run(entry, a, &mine, &left, 1, MPI_UINT64_T, affine_op);
    expect_eq(left >> 32, s->rank - (s->rank > 0));
    expect_eq(right >> 32, s->rank + (s->rank + 1 < s->size));
}

START_TEST(a_double_exscan_finds_the_nearest_member_on_both_sides)
{
    every_way("create shuffle", DOUBLE_EXSCAN, false, find_neighbours);
}
END_TEST

/* Each member in turn comes late, after it has looked for word that another has left. */
static void come_late(const Entry *entry, const Shape *s, Arguments *a)
{
    for (int late = 0; late < s->size; late++) {
        int left = false;
        for (int polls = 0; s->rank == late && polls < 20 && !left; polls++)
            OK(MPI_Iprobe(MPI_ANY_SOURCE, late, s->twin, &left, MPI_STATUS_IGNORE));
        expect(!left, "a member left before rank %d came", late);
        OK(call_and_wait(entry, a));
        if (s->rank != late)
            OK(MPI_Send(NULL, 0, MPI_BYTE, late, late, s->twin));
        for (int i = 1; s->rank == late && i < s->size; i++)
            OK(MPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, late, s->twin, MPI_STATUS_IGNORE));
    }
}

START_TEST(nobody_leaves_a_barrier_before_the_last_comes)
{
    every_way("create shuffle", BARRIER, false, come_late);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_scan_joins_digits_in_rank_order, a_reduce_scatter_folds_in_rank_order,
      a_reduce_scatter_in_place_takes_the_counts_1_0_3,
      an_alltoallv_on_every_other_rank_in_reverse_indexes_by_group_rank,
      an_allgatherv_with_descending_displacements_leaves_the_gaps,
      an_allgatherv_from_mpi_bottom_takes_addresses_as_displacements,
      a_long_bcast_sends_one_vector_to_plain_ints,
      a_long_scatter_sends_packed_structs_to_padded_ones,
      an_allreduce_gives_all_members_the_same_bits_each_time, an_exscan_assumes_no_identity,
      a_pack_that_stops_early_is_completed_or_reported,
      a_maximum_or_minimum_with_a_nan_is_nan_in_any_order,
      a_double_exscan_finds_the_nearest_member_on_both_sides,
      nobody_leaves_a_barrier_before_the_last_comes)
