/* Many operations in flight on overlapping groups, each member starting and waiting in an order of
 * its own, while a wildcard receive of the program's stays unmatched.
 */
#include <stdlib.h>

#include "support/affine.h"
#include "support/overlap.h"
#include "support/trial.h"

enum { DEPTH = 32 };

START_TEST(hundreds_of_collectives_overlap)
{
    uint64_t seed = shared_seed();
    Shape shapes[GROUPS];
    Trial *trials[GROUPS][DEPTH];
    Collective collectives[GROUPS][DEPTH];
    make_overlapping(shapes, seed);
    for (int i = 0; i < GROUPS * DEPTH; i++) {
        const Collective collective = collectives[i / DEPTH][i % DEPTH] =
            (Collective)draw(&seed, COLLECTIVES);
        const Case c = draw_case(collective, seed);
        trials[i / DEPTH][i % DEPTH] = make_trial(&c, &shapes[i / DEPTH]);
    }

    MPI_Request wildcard = post_wildcard();
    for (int tiny = 0; tiny < 2; tiny++) {
        int order[GROUPS * DEPTH];
        int started[GROUPS] = {0};
        lwgrp_request requests[GROUPS * DEPTH];
        tune("%s", tiny ? tiny_thresholds(shared_seed()) : "");
        seed = mix(seed, job_rank);
        shuffle(seed, LENGTH(order), order);
        for (int i = 0; i < LENGTH(order); i++) {
            const int group = order[i] % GROUPS;
            const int next = started[group]++;
            Arguments a = arm(trials[group][next]);
            a.request = &requests[i];
            OK(entry_of(collectives[group][next], NONBLOCKING)->call(&a));
        }
        complete_somehow(LENGTH(requests), requests, seed);
        for (int i = 0; i < GROUPS * DEPTH; i++)
            expect_result(trials[i / DEPTH][i % DEPTH]);
    }
    expect_unmatched(&wildcard);

    for (int i = 0; i < GROUPS * DEPTH; i++)
        free_trial(trials[i / DEPTH][i % DEPTH]);
    for (int i = 0; i < GROUPS; i++)
        free_shape(&shapes[i]);
}
END_TEST

/* One composition on each group, started and completed in this member's own order. */
static void compose_on_all(int n, const lwgrp_comm groups[], uint64_t seed)
{
    int *order = allocate((size_t)n, sizeof *order);
    Composition *compositions = allocate((size_t)n, sizeof *compositions);
    lwgrp_request *requests = allocate((size_t)n, sizeof(lwgrp_request));
    shuffle(mix(seed, job_rank), n, order);
    for (int i = 0; i < n; i++) {
        start_composition(&compositions[i], &groups[order[i]], (uint64_t)order[i]);
        requests[i] = compositions[i].request;
    }
    complete_somehow(n, requests, mix(seed, job_rank));
    for (int i = 0; i < n; i++)
        expect_eq(compositions[i].value, compositions[i].want);
    free(order);
    free(compositions);
    free(requests);
}

START_TEST(thousands_of_patches_each_have_a_list)
{
    enum { PATCHES = 2000 };
    static lwgrp_comm patches[PATCHES];
    uint64_t seed = shared_seed();
    Shape world = make_shape("create", 1);
    MPI_Request wildcard = post_wildcard();
    for (int id = 0; id < PATCHES; id++) {
        int ranks[MAX_RANKS];
        const int n = 1 + draw(&seed, job_size < 4 ? job_size : 4);
        shuffle(seed, job_size, ranks);
        OK(lwgrp_comm_incl(&world.comm, n, ranks, id, &patches[id]));
    }
    compose_on_all(PATCHES, patches, seed);
    expect_unmatched(&wildcard);
    for (int id = 0; id < PATCHES; id++)
        OK(lwgrp_comm_free(&patches[id]));
    free_shape(&world);
}
END_TEST

START_TEST(splits_in_flight_at_once_give_independent_groups)
{
    enum { CHILDREN = 5 * GROUPS };
    Shape parents[GROUPS];
    make_overlapping(parents, shared_seed());
    const char *path = NULL;
    for (int p = 0; (path = algorithm_of("split", p)); p++) {
        trying("the %s split", path);
        tune("split=%s", path);
        const uint64_t seed = mix(shared_seed(), p);
        int order[CHILDREN];
        int started[GROUPS] = {0};
        lwgrp_comm children[CHILDREN];
        lwgrp_request requests[CHILDREN];
        Members want[CHILDREN];
        shuffle(mix(seed, job_rank), CHILDREN, order);
        for (int i = 0; i < CHILDREN; i++) {
            const int parent = order[i] % GROUPS;
            const int child = parent + GROUPS * started[parent]++;
            want[child] =
                start_child(&parents[parent], mix(seed, child), &children[child], &requests[i]);
        }
        complete_somehow(CHILDREN, requests, mix(seed, job_rank));
        compose_on_all(CHILDREN, children, seed);
        for (int i = 0; i < CHILDREN; i++)
            expect_and_free(&children[i], &want[i]);
    }
    for (int i = 0; i < GROUPS; i++)
        free_shape(&parents[i]);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, hundreds_of_collectives_overlap, thousands_of_patches_each_have_a_list,
      splits_in_flight_at_once_give_independent_groups)
