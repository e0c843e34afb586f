/* The setting "reproducible": sums of floats have the same bits wherever the members are. */
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

enum { REDUCE, ALLREDUCE, SCAN, EXSCAN, DOUBLE_EXSCAN, SCATTER, SCATTER_BLOCK, IALLREDUCE, CALLS };
enum { MOST = 300000, FEWEST_MEMBERS = 3, GROUPS = 4 };

/* On each side of each threshold between two algorithms. */
static const int counts[] = {8, 40, 100, 500, 1500, 2100, 5000, 40000, MOST};

static float in[MOST], out[2 * MOST];

static void run(int call, int count, const lwgrp_comm *comm)
{
    int size = 0;
    int parts[MAX_RANKS];
    lwgrp_request request = LWGRP_REQUEST_NULL;
    OK(lwgrp_comm_size(comm, &size));
    for (int rank = 0; rank < size; rank++)
        parts[rank] = rank % 2 ? count / size : count / size / 2;
    /* clang-format off */
    switch (call) {
    case REDUCE: OK(lwgrp_comm_reduce(in, out, count, MPI_FLOAT, MPI_SUM, 1, comm)); break;
    case ALLREDUCE: OK(lwgrp_comm_allreduce(in, out, count, MPI_FLOAT, MPI_SUM, comm)); break;
    case SCAN: OK(lwgrp_comm_scan(in, out, count, MPI_FLOAT, MPI_SUM, comm)); break;
    case EXSCAN: OK(lwgrp_comm_exscan(in, out, count, MPI_FLOAT, MPI_SUM, comm)); break;
    case DOUBLE_EXSCAN:
        OK(lwgrp_comm_double_exscan(in, out, in, out + count, count, MPI_FLOAT, MPI_SUM, comm));
        break;
    case SCATTER: OK(lwgrp_comm_reduce_scatter(in, out, parts, MPI_FLOAT, MPI_SUM, comm)); break;
    case SCATTER_BLOCK:
        OK(lwgrp_comm_reduce_scatter_block(in, out, count / size, MPI_FLOAT, MPI_SUM, comm));
        break;
    default: OK(lwgrp_comm_iallreduce(in, out, count, MPI_FLOAT, MPI_SUM, comm, &request));
    }
    /* clang-format on */
    OK(lwgrp_wait(&request));
}

static uint64_t digest_of_sum(int call, int count, const lwgrp_comm *comm)
{
    uint64_t digest = 0;
    memset(out, 0, 2 * (size_t)count * sizeof *out);
    run(call, count, comm);
    for (int i = 0; i < 2 * count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &out[i], sizeof bits);
        digest = digest * 0x100000001b3U + bits;
    }
    return digest;
}

typedef struct {
    const char *nodes, *domains, *settings;
} Placement;

static const Placement placements[] = {
    {"a", "a", "shared=0"},   {"a", "a", ""},           {"a", "aabbb", ""},
    {"aaaabbbb", "aabb", ""}, {"abc", "a", "levels=2"}, {"abbbbbcc", "ab", "levels=2"},
};

typedef uint64_t Digests[GROUPS][CALLS][LENGTH(counts)];

/* The groups have 3, 5, 6 and all members. Every other placement makes them as ranges. */
static void take_digests(int placement, bool is_reproducible, Digests digests)
{
    const Placement *p = &placements[placement];
    const int sizes[GROUPS] = {FEWEST_MEMBERS, 5, 6, job_size};
    lwgrp_comm world;
    place_on_nodes(p->nodes);
    place_in_domains(p->domains);
    tune("reproducible=%d,%s", is_reproducible, p->settings);
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &world));
    memset(digests, 0, sizeof(Digests));
    for (int g = 0; g < GROUPS; g++) {
        lwgrp_comm group;
        OK(placement % 2
               ? lwgrp_comm_range(&world, 0, sizes[g] - 1, 1, g, &group)
               : lwgrp_comm_split(&world, job_rank < sizes[g] ? 0 : MPI_UNDEFINED, 0, &group));
        for (int call = 0; call < CALLS && job_rank < sizes[g]; call++) {
            for (int i = 0; i < LENGTH(counts); i++) {
                trying("placement %d, %d members, call %d of %d", placement, sizes[g], call,
                       counts[i]);
                digests[g][call][i] = digest_of_sum(call, counts[i], &group);
            }
        }
        OK(lwgrp_comm_free(&group));
    }
    OK(lwgrp_comm_free(&world));
}

static void fill_input(void)
{
    uint64_t seed = mix(1, job_rank);
    for (int i = 0; i < MOST; i++)
        in[i] = 1.0F / (float)(1 + draw(&seed, 1000));
}

START_TEST(every_reduction_and_scan_has_the_same_bits_on_every_placement)
{
    Digests wanted, got;
    fill_input();
    take_digests(0, true, wanted);
    for (int placement = 1; placement < LENGTH(placements); placement++) {
        take_digests(placement, true, got);
        for (int g = 0; g < GROUPS; g++)
            for (int call = 0; call < CALLS; call++)
                for (int i = 0; i < LENGTH(counts); i++)
                    expect(got[g][call][i] == wanted[g][call][i],
                           "placement %d, group %d, call %d of %d", placement, g, call, counts[i]);
    }
}
END_TEST

START_TEST(without_the_setting_the_bits_do_differ)
{
    Digests flat, by_levels;
    fill_input();
    take_digests(0, false, flat);
    take_digests(3, false, by_levels);
    int differ = memcmp(flat, by_levels, sizeof flat) != 0;
    OK(MPI_Allreduce(MPI_IN_PLACE, &differ, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD));
    expect(differ, "the inputs cannot show the order of a sum");
}
END_TEST

SUITE(MPI_THREAD_SINGLE, every_reduction_and_scan_has_the_same_bits_on_every_placement,
      without_the_setting_the_bits_do_differ)
