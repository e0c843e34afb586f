/* What a full node writes, and what it reads across its sockets. Needs 128 ranks. */
#include <stdlib.h>
#include <string.h>

#include "support/counts.h"
#include "support/entries.h"
#include "support/harness.h"

enum { KIB = 1 << 10, MIB = 1 << 20, KB = 1000, MB = 1000 * KB };

static const char *two_halves(void)
{
    static char letters[MAX_RANKS + 1];
    for (int rank = 0; rank < job_size; rank++)
        letters[rank] = rank < job_size / 2 ? 'a' : 'b';
    return letters;
}

static int wanted_at(Collective collective, int count, int i)
{
    if (collective == REDUCE || collective == ALLREDUCE)
        return job_size * i + job_size * (job_size - 1) / 2;
    if (collective == BCAST)
        return i;
    return i / count + i % count + (collective == ALLTOALL ? job_rank * count : 0);
}

/* Rank r gives the numbers from r on, and the root is rank 0. Returns what the call has counted. */
static Counts run(const lwgrp_comm *comm, Collective collective, Style style, int bytes)
{
    const int count = bytes / (int)sizeof(int);
    const int all = has(collective, GETS_EACH) ? count * job_size : count;
    int *send = allocate((size_t)all, sizeof *send);
    int *recv = allocate((size_t)all, sizeof *recv);
    for (int i = 0; i < all; i++)
        send[i] = job_rank + i;
    if (collective == BCAST && job_rank == 0)
        memcpy(recv, send, (size_t)bytes);
    lwgrp_request request = LWGRP_REQUEST_NULL;
    const Arguments a = {.send = send,
                         .recv = recv,
                         .count = count,
                         .type = MPI_INT,
                         .op = MPI_SUM,
                         .comm = comm,
                         .request = &request};
    const Counts before = counts_now();
    OK(call_and_wait(entry_of(collective, style), &a));
    const Counts counts = counts_since(before);
    for (int i = 0; i < all && (collective != REDUCE || job_rank == 0); i++)
        expect_eq(recv[i], wanted_at(collective, count, i));
    free(send);
    free(recv);
    return counts;
}

/* The first call on a new group must keep to these. */
static const struct {
    Collective collective;
    int bytes;
    long long written, read_far; /* by all members */
    long long busiest;           /* what one member may write */
} limits[] = {{BCAST, MIB, 3 * MB, 1300 * KB, 1100 * KB},
              {ALLGATHER, 4 * KIB, 2 * MB, 800 * KB, 16 * KB},
              {REDUCE, 64 * KIB, 9 * MB, 200 * KB, 80 * KB},
              {ALLREDUCE, 128, 128 * KIB, 8 * KIB, 2 * KIB},
              {ALLREDUCE, 64 * KIB, 9500 * KB, 300 * KB, 80 * KB},
              {ALLREDUCE, MIB, 145 * MB, 4500 * KB, 1100 * KB}};

static void expect_within_limits(const lwgrp_comm *comm, int row, Style style)
{
    trying("%s of %d bytes", entry_of(limits[row].collective, style)->name, limits[row].bytes);
    const Counts own = run(comm, limits[row].collective, style, limits[row].bytes);
    const Counts total = total_of(own);
    expect(total.written <= limits[row].written, "%lld bytes are written", total.written);
    expect(total.read_far <= limits[row].read_far && total.read_far >= limits[row].bytes,
           "%lld bytes are read far", total.read_far);
    expect(own.written <= limits[row].busiest, "this member writes %lld bytes", own.written);
}

START_TEST(a_split_and_its_dups_write_once_and_cross_once_from_their_first_call)
{
    lwgrp_comm root, split, dup;
    place_in_domains(two_halves());
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &root));
    for (int row = 0; row < LENGTH(limits); row++) {
        OK(lwgrp_comm_split(&root, 0, 0, &split));
        OK(lwgrp_comm_dup(&split, &dup));
        expect_within_limits(&split, row, BLOCKING);
        if (limits[row].bytes < MIB)
            expect_within_limits(&dup, row, BLOCKING);
        OK(lwgrp_comm_free(&dup));
        OK(lwgrp_comm_free(&split));
    }
    trying("an alltoall");
    const Counts counts = run(&root, ALLTOALL, BLOCKING, 16 * KIB);
    expect(counts.records <= 400, "an alltoall takes %lld records", counts.records);
    OK(lwgrp_comm_free(&root));
}
END_TEST

/* Its parent is too large for a flat allgather of the records. */
START_TEST(a_large_split_sends_one_message_each_way_in_its_first_short_reduction)
{
    lwgrp_comm root, split, dup;
    place_on_nodes(two_halves());
    tune("split.small=%d", job_size / 2);
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &root));
    OK(lwgrp_comm_split(&root, 0, 0, &split));
    OK(lwgrp_comm_dup(&split, &dup));
    expect_eq(total_of(run(&split, ALLREDUCE, BLOCKING, 64)).messages, 2);
    expect_eq(total_of(run(&dup, ALLREDUCE, NONBLOCKING, 64)).messages, 2);
    OK(lwgrp_comm_free(&dup));
    OK(lwgrp_comm_free(&split));

    trying("a split that counts, and so must search");
    tune("split.small=0");
    OK(lwgrp_comm_split(&root, 0, 0, &split));
    run(&split, ALLREDUCE, NONBLOCKING, 64);
    expect_eq(total_of(run(&split, ALLREDUCE, BLOCKING, 64)).messages, 2);
    OK(lwgrp_comm_free(&split));
    OK(lwgrp_comm_free(&root));
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_split_and_its_dups_write_once_and_cross_once_from_their_first_call,
      a_large_split_sends_one_message_each_way_in_its_first_short_reduction)
