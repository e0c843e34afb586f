#include "overlap.h"

#include <stdlib.h>

uint64_t shared_seed(void)
{
    return mix((uint64_t)number_from_environment("LWGRP_TEST_SEED", 1), job_size);
}

void complete_somehow(int n, lwgrp_request requests[], uint64_t seed)
{
    int *indices = allocate((size_t)n, sizeof *indices);
    for (int i = 0; i < n; i++) {
        const int first = draw(&seed, n);
        const int length = draw(&seed, n - first < 8 ? n - first : 8) + 1;
        int out = 0;
        /* clang-format off */
        switch (draw(&seed, 6)) {
        case 0:  OK(lwgrp_wait(requests + first)); break;
        case 1:  OK(lwgrp_test(requests + first, &out)); break;
        case 2:  OK(lwgrp_testall(length, requests + first, &out)); break;
        case 3:  OK(lwgrp_waitany(length, requests + first, &out)); break;
        case 4:  OK(lwgrp_waitsome(length, requests + first, &out, indices)); break;
        default: OK(lwgrp_progress()); break;
        }
        /* clang-format on */
    }
    OK(lwgrp_waitall(n, requests));
    free(indices);
}

void make_overlapping(Shape shapes[GROUPS], uint64_t seed)
{
    const int width = job_size % 3 ? 2 : 3;
    const int row = job_rank / width * width;
    const int row_end = row + width < job_size ? row + width : job_size;
    lwgrp_comm world;
    lwgrp_comm comm;
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &world));
    shapes[0] = shape_of(world, 0, 0);
    OK(lwgrp_comm_range(&world, row, row_end - 1, 1, 0, &comm));
    shapes[1] = shape_of(comm, row, 0);
    OK(lwgrp_comm_range(&world, job_rank % width, job_size - 1, width, 0, &comm));
    shapes[2] = shape_of(comm, job_rank % width, 0);
    seed = mix(seed, job_rank);
    for (int i = 3; i < GROUPS; i++) {
        const int color = draw(&seed, 1 + i % 3);
        const int key = draw(&seed, 100);
        OK(lwgrp_comm_split(&world, color, key, &comm));
        shapes[i] = shape_of(comm, color, key);
    }
}

Members start_child(const Shape *parent, uint64_t seed, lwgrp_comm *out, lwgrp_request *request)
{
    int colors[MAX_RANKS];
    int keys[MAX_RANKS];
    for (int i = 0; i < MAX_RANKS; i++) {
        colors[i] = draw(&seed, 5) / 2 - 1 + draw(&seed, 2);
        keys[i] = draw(&seed, 5);
    }
    const int color = colors[parent->rank];
    switch (draw(&seed, 4)) {
    case 0:
        OK(lwgrp_comm_idup(&parent->comm, out, request));
        return parent->members;
    case 1:
        OK(lwgrp_comm_isplit_bin(&parent->comm, 3, color, out, request));
        return split_members(&parent->members, colors, NULL);
    default:
        OK(lwgrp_comm_isplit(&parent->comm, color < 0 ? MPI_UNDEFINED : color, keys[parent->rank],
                             out, request));
        return split_members(&parent->members, colors, keys);
    }
}
