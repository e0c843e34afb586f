#include "members.h"

const Members nobody;

Members everybody(uint64_t seed)
{
    Members all = {.size = job_size};
    for (int i = 0; i < job_size; i++)
        all.addresses[i] = i;
    if (seed)
        shuffle(seed, job_size, all.addresses);
    return all;
}

int rank_among(const Members *members)
{
    int rank = members->size - 1;
    while (rank >= 0 && members->addresses[rank] != job_rank)
        rank--;
    return rank;
}

Members split_members(const Members *parent, const int colors[], const int keys[])
{
    const int color = colors[rank_among(parent)];
    Members child = nobody;
    for (int i = 0; i < parent->size && color >= 0; i++) {
        if (colors[i] != color)
            continue;
        int rank = 0;
        for (int j = 0; j < parent->size; j++)
            rank += colors[j] == color && (keys && keys[j] != keys[i] ? keys[j] < keys[i] : j < i);
        child.addresses[rank] = parent->addresses[i];
        child.size++;
    }
    return child;
}

static int neighbour(const Members *members, int distance, bool wraps)
{
    const int rank = rank_among(members);
    const int far = rank + distance;
    if (rank < 0 || (!wraps && (far < 0 || far >= members->size)))
        return MPI_PROC_NULL;
    return members->addresses[(far + members->size) % members->size];
}

static void expect_list(int size, const int list[], const Members *members, int side, bool wraps)
{
    int level = 0;
    for (int d = 1; d < members->size && neighbour(members, side * d, wraps) != MPI_PROC_NULL;
         d *= 2) {
        expect(level < size, "a log list has only %d entries", size);
        expect_eq(list[level++], neighbour(members, side * d, wraps));
    }
    expect_eq(size, level + 1);
    expect_eq(list[level], MPI_PROC_NULL);
}

static void expect_descriptors(const lwgrp_chain *got, const lwgrp_logchain *lists,
                               const Members *members, bool wraps)
{
    const int rank = rank_among(members);
    expect_eq(got->group_size, rank < 0 ? 0 : members->size);
    expect_eq(got->group_rank, rank);
    expect_eq(got->comm == MPI_COMM_NULL, rank < 0);
    expect_eq(got->comm_rank, neighbour(members, 0, wraps));
    expect_eq(got->comm_left, neighbour(members, -1, wraps));
    expect_eq(got->comm_right, neighbour(members, 1, wraps));
    if (lists) {
        expect_list(lists->left_size, lists->left_list, members, -1, wraps);
        expect_list(lists->right_size, lists->right_list, members, 1, wraps);
    }
}

void expect_ring(const lwgrp_ring *ring, const lwgrp_logring *logring, const Members *members)
{
    expect_descriptors(ring, logring, members, true);
}

void expect_chain(const lwgrp_chain *chain, const lwgrp_logchain *logchain, const Members *members)
{
    expect_descriptors(chain, logchain, members, false);
}

void expect_group(const lwgrp_comm *comm, const Members *members)
{
    int rank = 0;
    int size = 0;
    int addresses[MAX_RANKS];
    expect_ring(&comm->ring, &comm->logring, members);
    OK(lwgrp_comm_rank(comm, &rank));
    OK(lwgrp_comm_size(comm, &size));
    expect_eq(rank, comm->ring.group_rank);
    expect_eq(size, comm->ring.group_size);
    OK(lwgrp_comm_allgather(&job_rank, addresses, 1, MPI_INT, comm));
    for (int i = 0; i < size; i++)
        expect_eq(addresses[i], members->addresses[i]);
}

void expect_and_free(lwgrp_comm *comm, const Members *members)
{
    expect_group(comm, members);
    OK(lwgrp_comm_free(comm));
    expect_ring(&comm->ring, &comm->logring, &nobody);
}

void expect_index(const lwgrp_comm *comm, const Members *members)
{
    for (int address = 0; address < job_size; address++) {
        int want = members->size - 1;
        while (want >= 0 && members->addresses[want] != address)
            want--;
        int got = 0;
        OK(lwgrp_comm_rank_of(comm, address, &got));
        expect_eq(got, want < 0 ? MPI_UNDEFINED : want);
        if (want >= 0) {
            OK(lwgrp_comm_address(comm, want, &got));
            expect_eq(got, address);
        }
    }
}
