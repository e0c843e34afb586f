/* Collectives on pretend nodes and domains give the right result wherever the members are. Needs 8
 * ranks or more. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/affine.h"
#include "support/trial.h"

/* A letter for each rank. A job of 8 takes the first half. */
static const char *const placements[] = {
    "aaaabbbbccccdddd", /* even */
    "aabbccddeeffgghh", /* even, on many nodes */
    "abbbccceeefffggg", /* blocked, with a short first node */
    "aabcccccdddeeeef", /* uneven */
    "abababababababab", /* round-robin */
    "abcabcabcabcabca", /* round-robin, uneven */
    "abbabaabccdcddcd", /* even, in no order */
    "abcbbacbdaebbcaf", /* uneven, in no order */
    "abcdefghijklmnop", /* one member a node */
};

enum { LONG_BYTES = 64 << 10 };

static void run(Trial *trial, Collective collective, const char *letters, uint64_t seed)
{
    const Entry *entry = entry_of(collective, seed % 2 ? BLOCKING : NONBLOCKING);
    const char *thresholds = seed / 2 % 3 ? tiny_thresholds(seed) : "";
    const char *levels = seed / 6 % 3 ? "2" : "auto";
    trying("%s on %s with levels=%s%s: %s", entry->name, letters, levels, thresholds,
           describe(trial));
    tune("levels=%s%s", levels, thresholds);
    const Arguments a = arm(trial);
    OK(call_and_wait(entry, &a));
    expect_result(trial);
}

static void run_random_case(const Shape *shape, Collective collective, const char *letters,
                            uint64_t seed)
{
    const Case c = draw_case(collective, seed);
    Trial *trial = make_trial(&c, shape);
    for (int i = 0; i < 3; i++)
        run(trial, collective, letters, mix(seed, i));
    free_trial(trial);
}

/* Past the last placement, each serves again for the domains of one node. */
static const char *place(int p)
{
    const char *letters = placements[p % LENGTH(placements)];
    place_on_nodes(p < LENGTH(placements) ? letters : "a");
    place_in_domains(p < LENGTH(placements) ? "aab" : letters);
    return letters;
}

START_TEST(every_kind_of_group_gives_the_result_of_mpi_on_every_placement)
{
    static const char *const recipes[] = {"create", "create shuffle dup", "create incl",
                                          "create dup range"};
    const uint64_t first = (uint64_t)number_from_environment("LWGRP_TEST_SEED", 1);
    for (int p = 0; p < 2 * LENGTH(placements); p++) {
        const char *letters = place(p);
        for (int r = 0; r < LENGTH(recipes); r++) {
            const uint64_t seed = mix(mix(first, p), r);
            OK(lwgrp_tune(seed % 3 ? "" : "split.small=0"));
            Shape shape = make_shape(recipes[r], seed);
            for (Collective collective = 0; collective < COLLECTIVES; collective++)
                run_random_case(&shape, collective, letters, mix(seed, collective));
            free_shape(&shape);
        }
    }
}
END_TEST

static uint64_t *maps_of(int rank, int count)
{
    uint64_t *maps = allocate((size_t)count, sizeof *maps);
    for (int i = 0; i < count; i++)
        maps[i] = affine_of((uint64_t)i, rank);
    return maps;
}

/* The root gathers and scatters maps, broadcasts its own, and folds them in two ways. */
static void expect_rooted_calls(const lwgrp_comm *comm, int root)
{
    enum { COUNT = 5 };
    const int rank = comm->ring.group_rank;
    const int size = comm->ring.group_size;
    uint64_t *own = maps_of(rank, COUNT);
    uint64_t all[MAX_RANKS][COUNT];
    uint64_t got[4][COUNT];
    int counts[MAX_RANKS];
    int displs[MAX_RANKS];
    for (int r = 0; r < size; r++) {
        counts[r] = COUNT;
        displs[r] = r * COUNT;
    }
    memcpy(got[0], own, sizeof got[0]);
    OK(lwgrp_comm_bcast(got[0], COUNT, MPI_UINT64_T, root, comm));
    OK(lwgrp_comm_reduce(own, got[1], COUNT, MPI_UINT64_T, affine_op, root, comm));
    OK(lwgrp_comm_reduce(own, got[2], COUNT, MPI_UINT64_T, MPI_SUM, root, comm));
    for (int i = 0; i < COUNT; i++) {
        uint64_t sum = 0;
        for (int r = 0; r < size; r++)
            sum += affine_of((uint64_t)i, r);
        expect_eq(got[0][i], affine_of((uint64_t)i, root));
        expect(rank != root || got[1][i] == affine_fold((uint64_t)i, size), "a wrong order");
        expect(rank != root || got[2][i] == sum, "a wrong sum");
    }
    for (int varied = 0; varied < 2; varied++) {
        memset(all, 0, sizeof all);
        memset(got[3], 0, sizeof got[3]);
        OK(varied ? lwgrp_comm_gatherv(own, COUNT, all, counts, displs, MPI_UINT64_T, root, comm)
                  : lwgrp_comm_gather(own, all, COUNT, MPI_UINT64_T, root, comm));
        for (int i = 0; i < size * COUNT && rank == root; i++)
            expect_eq(all[i / COUNT][i % COUNT], affine_of((uint64_t)(i % COUNT), i / COUNT));
        OK(varied
               ? lwgrp_comm_scatterv(all, counts, displs, got[3], COUNT, MPI_UINT64_T, root, comm)
               : lwgrp_comm_scatter(all, got[3], COUNT, MPI_UINT64_T, root, comm));
        expect(memcmp(got[3], own, sizeof got[3]) == 0, "a wrong block");
    }
    free(own);
}

START_TEST(every_member_can_be_the_root)
{
    for (int p = 0; p < 2 * LENGTH(placements); p++) {
        const char *letters = place(p);
        lwgrp_comm comm;
        OK(lwgrp_comm_create(MPI_COMM_WORLD, &comm));
        for (int i = 0; i < 2 * job_size; i++) {
            trying("root %d on %s, in %s", i / 2, letters, i % 2 ? "lanes" : "one lane");
            tune("levels=2,lanes.long=%s", i % 2 ? "0,direct.long=0" : "1M");
            expect_rooted_calls(&comm, i / 2);
        }
        OK(lwgrp_comm_free(&comm));
    }
}
END_TEST

/* The same members as a range, by lwgrp_comm_incl(). */
static void make_as_list(const lwgrp_comm *root, int first, int last, int stride, lwgrp_comm *out)
{
    int ranks[MAX_RANKS];
    const int n = (last - first) / stride + 1;
    for (int i = 0; i < n; i++)
        ranks[i] = first + i * stride;
    OK(lwgrp_comm_incl(root, n, ranks, 0, out));
}

/* Members that disagreed on a range's levels would wait for each other, or fold out of order. */
START_TEST(every_range_works_however_and_whenever_its_members_made_their_handles)
{
    static const int chosen[] = {0, 2, 3, 5, LENGTH(placements) + 3};
    static const int strides[] = {1, -1, 2, -2, 3};
    for (int p = 0; p < LENGTH(chosen); p++) {
        const char *letters = place(chosen[p]);
        lwgrp_comm root;
        OK(lwgrp_comm_create(MPI_COMM_WORLD, &root));
        for (int i = 0; i < 3 * 3 * LENGTH(strides); i++) {
            const int stride = strides[i / 9];
            const int ends[] = {i % 3, job_size - 1 - i / 3 % 3};
            const int first = ends[stride < 0];
            const int last = ends[stride > 0];
            lwgrp_comm range;
            trying("ranks %d to %d by %d on %s", first, last, stride, letters);
            OK(lwgrp_comm_range(&root, first, last, stride, 0, &range));
            for (int call = 0; call < 3 && range.group; call++) {
                OK(lwgrp_tune(call == 1 ? "" : "levels=2"));
                if (call > 0 && job_rank % 2) {
                    OK(lwgrp_comm_free(&range));
                    make_as_list(&root, first, last, stride, &range);
                }
                expect_composition(&range, (uint64_t)i);
                OK(lwgrp_comm_barrier(&range));
            }
            OK(lwgrp_comm_free(&range));
        }
        OK(lwgrp_comm_free(&root));
    }
}
END_TEST

/* Sums of these depend on the order of the additions. */
static void sum_floats(const lwgrp_comm *comm, int count, bool blocking, float sums[])
{
    float *own = allocate((size_t)count, sizeof *own);
    for (int i = 0; i < count; i++)
        own[i] = (float)(mix((uint64_t)i, job_rank) % 100003) / 7;
    lwgrp_request request = LWGRP_REQUEST_NULL;
    OK(blocking ? lwgrp_comm_allreduce(own, sums, count, MPI_FLOAT, MPI_SUM, comm)
                : lwgrp_comm_iallreduce(own, sums, count, MPI_FLOAT, MPI_SUM, comm, &request));
    OK(lwgrp_wait(&request));
    free(own);
}

START_TEST(a_sum_has_the_same_bits_on_all_members_before_and_after_the_levels_are_found)
{
    enum { SHORT = 100, LONG = LONG_BYTES / sizeof(float) };
    static float first[SHORT + LONG], again[SHORT + LONG], flat[LONG];
    place_on_nodes("aabccccc");
    Shape shape = make_shape("create shuffle", 1);
    sum_floats(&shape.comm, SHORT, true, first);
    sum_floats(&shape.comm, LONG, false, first + SHORT);
    sum_floats(&shape.comm, SHORT, false, again);
    sum_floats(&shape.comm, LONG, true, again + SHORT);
    expect(memcmp((char *)first, (char *)again, sizeof first) == 0, "a repeated sum differs");
    OK(MPI_Bcast(again, SHORT + LONG, MPI_FLOAT, 0, MPI_COMM_WORLD));
    expect(memcmp((char *)first, (char *)again, sizeof first) == 0, "the members' sums differ");

    OK(lwgrp_tune("levels=1"));
    sum_floats(&shape.comm, LONG, true, flat);
    expect(memcmp((char *)(first + SHORT), (char *)flat, sizeof flat) != 0,
           "the route makes no difference, so this test shows nothing");
    free_shape(&shape);
}
END_TEST

static int errors_raised;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
static void count_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    (void)code;
    errors_raised++;
}

/* Rank 7 passes nothing on, so the others finish without it. */
static void expect_one_error(const lwgrp_comm *root, bool varied, int sent, int expected, int class)
{
    enum { MOST = 1000 };
    static int all[MAX_RANKS * MOST];
    static int own[MOST];
    int counts[MAX_RANKS];
    int displs[MAX_RANKS] = {0};
    for (int rank = 0; rank < job_size; rank++)
        counts[rank] = sent;
    const bool wrong = job_rank == 7;
    const int count = wrong ? expected : sent;
    lwgrp_comm comm;
    OK(lwgrp_comm_dup(root, &comm));
    errors_raised = 0;
    const int error = varied
                          ? lwgrp_comm_scatterv(all, counts, displs, own, count, MPI_INT, 0, &comm)
                          : lwgrp_comm_bcast(own, count, MPI_INT, 0, &comm);
    expect_error(error, wrong ? class : LWGRP_SUCCESS,
                 !wrong   ? ""
                 : varied ? "lwgrp_comm_scatterv"
                          : "lwgrp_comm_bcast");
    expect_eq(errors_raised, wrong);
    OK(lwgrp_comm_free(&comm));
}

START_TEST(a_failure_inside_a_level_is_reported_once_under_the_name_of_the_call)
{
    lwgrp_errors_are_fatal(false);
    MPI_Comm parent;
    MPI_Errhandler handler;
    lwgrp_comm root;
    place_on_nodes("aaaabbbbccccdddd");
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &parent));
    OK(MPI_Comm_create_errhandler(count_error, &handler));
    OK(MPI_Comm_set_errhandler(parent, handler));
    OK(lwgrp_comm_create(parent, &root));
    expect_one_error(&root, false, 3, 2, MPI_ERR_TRUNCATE);
    expect_one_error(&root, false, 3, 4, MPI_ERR_COUNT);
    expect_one_error(&root, true, 3, 2, MPI_ERR_TRUNCATE);
    /* This block goes straight, though its receiver has room only for one that is relayed. */
    expect_one_error(&root, true, 1000, 3, MPI_ERR_TRUNCATE);
    OK(lwgrp_comm_free(&root));

    /* Now rank 7 is a leader, and gets its own block in a bundle. */
    place_on_nodes("aaaaaaabcccccccc");
    tune("levels=2");
    OK(lwgrp_comm_create(parent, &root));
    expect_one_error(&root, true, 3, 2, MPI_ERR_TRUNCATE);
    OK(lwgrp_comm_free(&root));
    OK(MPI_Errhandler_free(&handler));
    OK(MPI_Comm_free(&parent));
}
END_TEST

START_TEST(a_bad_value_of_levels_is_refused)
{
    expect_error(lwgrp_tune("levels=3"), MPI_ERR_ARG, "levels \"3\" auto,~1~or~2");
    expect_error(lwgrp_tune("levels=0"), MPI_ERR_ARG, "levels \"0\"");
    expect_error(lwgrp_tune("levels"), MPI_ERR_ARG, "levels \"\"");
    OK(lwgrp_tune(" levels = auto "));
}
END_TEST

SUITE(MPI_THREAD_SINGLE, every_kind_of_group_gives_the_result_of_mpi_on_every_placement,
      every_member_can_be_the_root,
      every_range_works_however_and_whenever_its_members_made_their_handles,
      a_sum_has_the_same_bits_on_all_members_before_and_after_the_levels_are_found,
      a_failure_inside_a_level_is_reported_once_under_the_name_of_the_call,
      a_bad_value_of_levels_is_refused)
