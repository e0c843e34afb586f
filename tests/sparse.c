/* The sparse exchange and connect. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "support/ledger.h"
#include "support/overlap.h"
#include "support/parcels.h"

static void run_exchange(Exchange *e, const lwgrp_comm *comm, bool blocking)
{
    lwgrp_request request = LWGRP_REQUEST_NULL;
    OK(start_exchange(e, comm, blocking ? NULL : &request));
    OK(lwgrp_wait(&request));
    expect_parcels(e);
}

START_TEST(random_parcels_arrive_as_mpi_delivers_them)
{
    static const char *const limits[] = {"2K", "1", "100", "32K"};
    const int rounds = (int)number_from_environment("LWGRP_TEST_ROUNDS", 3);
    for (int i = 0; i < SHAPES; i++) {
        Shape shape = standard_shape(i);
        for (int round = 0; round < rounds; round++) {
            uint64_t seed = mix(mix(shared_seed(), i), round);
            const Kind kind = round % 3 ? (Kind)((2 * i + round) % KINDS) : WORD_KINDS;
            const char *limit = limits[draw(&seed, LENGTH(limits))];
            const int window = draw(&seed, 2) ? 1 : 32;
            trying("round %d on %s, kind %d, sparse.long=%s,window=%d", round, shape.recipe, kind,
                   limit, window);
            tune("sparse.long=%s,window=%d", limit, window);
            Exchange *e = draw_exchange(&shape, kind, draw(&seed, 2) ? MOST_PARCELS : 3,
                                        draw(&seed, 2) ? 400 : 16, seed);
            run_exchange(e, &shape.comm, !shape.private || draw(&seed, 2));
            free_exchange(e);
        }
        free_shape(&shape);
    }
}
END_TEST

/* The first `size` processes in reverse, with no index. */
static lwgrp_comm first_few(const lwgrp_comm *world, int size)
{
    lwgrp_comm comm;
    OK(lwgrp_comm_split(world, job_rank < size ? 0 : MPI_UNDEFINED, -job_rank, &comm));
    return comm;
}

START_TEST(every_member_reaches_every_other_in_groups_of_every_size)
{
    lwgrp_comm world;
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &world));
    for (int i = 0; i < 2 * job_size; i++) {
        trying("%d members, %s", i / 2 + 1, i % 2 ? "by notes" : "forwarded");
        tune("sparse.long=%d", i % 2 ? 1 : 100);
        lwgrp_comm comm = first_few(&world, i / 2 + 1);
        const int size = comm.ring.group_size;
        int values[MAX_RANKS];
        lwgrp_parcel send[MAX_RANKS];
        lwgrp_parcel *received = NULL;
        int n = -1;
        for (int rank = 0; rank < size; rank++) {
            values[rank] = comm.ring.group_rank * MAX_RANKS + rank;
            send[size - 1 - rank] = (lwgrp_parcel){rank, 1, &values[rank]};
        }
        OK(lwgrp_comm_sparse_alltoall(size, send, MPI_INT, &n, &received, &comm));
        expect_eq(n, size);
        for (int rank = 0; rank < size; rank++) {
            expect_eq(received[rank].rank, rank);
            expect_eq(*(const int *)received[rank].data, rank * MAX_RANKS + comm.ring.group_rank);
        }
        OK(lwgrp_parcels_free(&received));
        OK(lwgrp_comm_free(&comm));
    }
    OK(lwgrp_comm_free(&world));
}
END_TEST

START_TEST(exchanges_back_to_back_keep_their_own_parcels)
{
    enum { EXCHANGES = 12 };
    Shape shape = make_shape("create shuffle", 2);
    Exchange *exchanges[EXCHANGES];
    lwgrp_request requests[EXCHANGES];
    tune("sparse.long=200");
    for (int i = 0; i < EXCHANGES; i++)
        exchanges[i] = draw_exchange(&shape, i % 2 ? VECTOR : DOUBLE, i % 3 * 4, 50, (uint64_t)i);
    for (int i = 0; i < EXCHANGES; i++)
        run_exchange(exchanges[i], &shape.comm, true);
    for (int i = 0; i < EXCHANGES; i++) {
        OK(start_exchange(exchanges[i], &shape.comm, &requests[i]));
        free_layout(&exchanges[i]->layout);
    }
    OK(lwgrp_comm_free(&shape.comm));
    complete_somehow(EXCHANGES, requests, (uint64_t)job_rank);
    for (int i = 0; i < EXCHANGES; i++) {
        expect_parcels(exchanges[i]);
        free_exchange(exchanges[i]);
    }
    free_shape(&shape);
}
END_TEST

START_TEST(when_nobody_sends_it_costs_a_barriers_messages_and_no_heap)
{
    tune("shared=0");
    Shape shape = make_shape("create shuffle", 3);
    lwgrp_parcel *received = &(lwgrp_parcel){0};
    int n = -1;
    tune("barrier=radix4,levels=1");
    ledger.messages = 0;
    OK(lwgrp_comm_barrier(&shape.comm));
    const long of_a_barrier = atomic_exchange(&ledger.messages, 0);
    /* The guard against floods copies one send in each 256 KiB, which may be in either call. */
    int calls_that_allocate = 0;
    for (int i = 0; i < 2; i++) {
        ledger.allocations = 0;
        OK(lwgrp_comm_sparse_alltoall(0, NULL, MPI_INT, &n, &received, &shape.comm));
        expect_eq(atomic_exchange(&ledger.messages, 0), of_a_barrier);
        calls_that_allocate += ledger.allocations > 0;
    }
    /* A message that travels by envelope is stored if it comes early. */
    expect(calls_that_allocate < 2 || getenv("LWGRP_CHECK") || getenv("LWGRP_TEST_TAG_UB"),
           "it has allocated memory");
    expect_eq(n, 0);
    expect(!received, "there is an array of no parcels");
    free_shape(&shape);
}
END_TEST

START_TEST(all_send_many_parcels_to_rank_0)
{
    enum { EACH = 3000 };
    static int values[EACH];
    static lwgrp_parcel send[EACH];
    Shape shape = make_shape("create shuffle", 4);
    lwgrp_parcel *received = NULL;
    int n = -1;
    for (int i = 0; i < EACH; i++) {
        values[i] = shape.rank * EACH + i;
        send[i] = (lwgrp_parcel){0, i % 7 > 0, i % 7 ? &values[i] : NULL};
    }
    OK(lwgrp_comm_sparse_alltoall(EACH, send, MPI_INT, &n, &received, &shape.comm));
    expect_eq(n, shape.rank == 0 ? shape.size * EACH : 0);
    for (int i = 0; i < n; i++) {
        expect_eq(received[i].rank, i / EACH);
        expect_eq(received[i].count, i % EACH % 7 > 0);
        expect(!received[i].count || *(const int *)received[i].data == i, "parcel %d is wrong", i);
    }
    OK(lwgrp_parcels_free(&received));
    free_shape(&shape);
}
END_TEST

START_TEST(many_long_parcels_are_not_all_in_flight_at_once)
{
    enum { EACH = 300, WINDOW = 4, MARKERS = 2 };
    static lwgrp_parcel send[EACH];
    tune("shared=0");
    Shape shape = make_shape("create shuffle", 4);
    tune("sparse.long=1,window=%d", WINDOW);
    lwgrp_parcel *received = NULL;
    lwgrp_request request;
    int n = -1;
    for (int i = 0; i < EACH; i++)
        send[i] = (lwgrp_parcel){(shape.rank + i) % shape.size, 1, &shape.rank};
    OK(lwgrp_comm_isparse_alltoall(EACH, send, MPI_INT, &n, &received, &shape.comm, &request));
    for (int done = 0; !done; sched_yield()) {
        /* The guard against floods has requests of its own, and so have envelopes. */
        expect(ledger.requests <= 2L * WINDOW + MARKERS || getenv("LWGRP_TEST_TAG_UB"),
               "%ld requests are in flight", (long)ledger.requests);
        OK(lwgrp_test(&request, &done));
    }
    expect_eq(n, EACH);
    for (int i = 0; i < n; i++)
        expect_eq(*(const int *)received[i].data, received[i].rank);
    OK(lwgrp_parcels_free(&received));
    free_shape(&shape);
}
END_TEST

/* Rank 3 is two hops from rank 0, and no neighbour of it in a group of 6, or of more than 7. */
START_TEST(a_long_parcel_is_not_forwarded_or_copied)
{
    enum { SLACK = 64 << 10 };
    const long words = (long)number_from_environment("LWGRP_TEST_PARCEL_BYTES", 1 << 20) / 8;
    tune("shared=0");
    Shape shape = make_shape("create shuffle", 5);
    const int receiver = 3 % shape.size;
    int64_t *data = allocate(shape.rank == 0 ? (size_t)words : 0, sizeof *data);
    for (long i = 0; shape.rank == 0 && i < words; i++)
        data[i] = 3 * i + 1;
    lwgrp_parcel *received = NULL;
    int n = -1;
    const long held = ledger.bytes;
    ledger.peak_bytes = held;
    ledger.sent_bytes = 0;
    OK(lwgrp_comm_sparse_alltoall(shape.rank == 0, &(lwgrp_parcel){receiver, words, data},
                                  MPI_INT64_T, &n, &received, &shape.comm));
    expect_eq(n, shape.rank == receiver);
    expect(ledger.sent_bytes < (shape.rank == 0 ? 8 * words : 0) + SLACK, "%ld bytes were sent",
           (long)ledger.sent_bytes);
    expect(ledger.peak_bytes - held < 8 * words * n + SLACK, "%ld bytes were allocated",
           ledger.peak_bytes - held);
    expect(n == 0 || received->count == words, "the parcel's count is wrong");
    for (long i = 0; i < n * words; i++)
        expect(((const int64_t *)received->data)[i] == 3 * i + 1, "word %ld is wrong", i);
    OK(lwgrp_parcels_free(&received));
    free(data);
    free_shape(&shape);
}
END_TEST

START_TEST(a_type_of_absolute_addresses_needs_only_its_own_room)
{
    Shape shape = make_shape("create", 0);
    unsigned value = (unsigned)job_rank + 7;
    Layout layout = make_layout(WORD, 1, true);
    MPI_Aint address = 0;
    OK(MPI_Get_address(&value, &address));
    make_absolute(&layout, address);
    commit_layout(&layout);
    lwgrp_parcel *received = NULL;
    int n = -1;
    OK(lwgrp_comm_sparse_alltoall(1, &(lwgrp_parcel){(job_rank + 1) % job_size, 1, MPI_BOTTOM},
                                  layout.type, &n, &received, &shape.comm));
    expect_eq(n, 1);
    memcpy(&value, offset_by(received->data, address), sizeof value);
    expect_eq(value, (job_rank + job_size - 1) % job_size + 7);
    OK(lwgrp_parcels_free(&received));
    free_layout(&layout);
    free_shape(&shape);
}
END_TEST

START_TEST(a_parcel_that_does_not_fit_the_receivers_type_is_its_error_alone)
{
    static char bytes[5001];
    Shape shape = make_shape("create shuffle", 6);
    for (int size = 3; size <= LENGTH(bytes) && shape.size > 1; size += LENGTH(bytes) - 3) {
        lwgrp_parcel *received = NULL;
        int n = -1;
        const int error =
            lwgrp_comm_sparse_alltoall(shape.rank > 0, &(lwgrp_parcel){0, size, bytes},
                                       shape.rank ? MPI_CHAR : MPI_INT, &n, &received, &shape.comm);
        if (shape.rank == 0)
            expect_error(error, MPI_ERR_TYPE, "bytes~came~from~rank~1 size~is~4");
        else
            OK(error);
        expect(n == 0 && !received, "%d parcels came", n);
        expect_group(&shape.comm, &shape.members);
    }
    free_shape(&shape);
}
END_TEST

START_TEST(bad_arguments_are_refused_with_nothing_sent)
{
    tune("shared=0");
    Shape shape = make_shape("create shuffle", 7);
    Shape borrowed = make_shape("borrow", 0);
    lwgrp_comm *comm = &shape.comm;
    int x = 0;
    int n = -1;
    lwgrp_parcel send[2] = {{0, 1, &x}};
    lwgrp_parcel *got = send;
    lwgrp_request request;
    const struct {
        lwgrp_parcel parcel;
        int class;
        const char *words;
    } bad[] = {
        {{job_size, 1, &x}, MPI_ERR_RANK, "lwgrp_comm_sparse_alltoall: send[1].rank~is"},
        {{MPI_PROC_NULL, 1, &x}, MPI_ERR_RANK, "send[1].rank~is~-"},
        {{0, -1, &x}, MPI_ERR_COUNT, "send[1].count~is~-1"},
        {{0, INT64_MAX / 2, &x}, MPI_ERR_COUNT, "send[1].count more~bytes"},
        {{0, 2, NULL}, MPI_ERR_BUFFER, "send[1].data~is~NULL 8~bytes"},
        {{0, 1, MPI_IN_PLACE}, MPI_ERR_BUFFER, "send[1].data~is~MPI_IN_PLACE"},
    };
    ledger.messages = 0;
    for (int i = 0; i < LENGTH(bad); i++) {
        send[1] = bad[i].parcel;
        expect_error(lwgrp_comm_sparse_alltoall(2, send, MPI_INT, &n, &got, comm), bad[i].class,
                     bad[i].words);
        expect(n == 0 && !got, "a refused call left its outputs unset");
    }
    expect_error(lwgrp_comm_sparse_alltoall(-1, send, MPI_INT, &n, &got, comm), MPI_ERR_COUNT,
                 "n~is~-1");
    expect_error(lwgrp_comm_sparse_alltoall(1, NULL, MPI_INT, &n, &got, comm), MPI_ERR_ARG,
                 "send~is~NULL");
    expect_error(lwgrp_comm_sparse_alltoall(1, send, MPI_DATATYPE_NULL, &n, &got, comm),
                 MPI_ERR_TYPE, "MPI_DATATYPE_NULL");
    expect_error(lwgrp_comm_sparse_alltoall(1, send, MPI_INT, NULL, &got, comm), MPI_ERR_ARG,
                 "n_received~is~NULL");
    expect_error(lwgrp_comm_sparse_alltoall(1, send, MPI_INT, &n, NULL, comm), MPI_ERR_ARG,
                 ":~received~is~NULL");
    expect_error(lwgrp_comm_sparse_alltoall(1, send, MPI_INT, &n, &got, NULL), MPI_ERR_COMM,
                 "comm~is~NULL");
    expect_error(lwgrp_comm_isparse_alltoall(1, send, MPI_INT, &n, &got, comm, NULL), MPI_ERR_ARG,
                 "request~is~NULL");
    expect_error(lwgrp_comm_isparse_alltoall(1, send, MPI_INT, &n, &got, &borrowed.comm, &request),
                 MPI_ERR_COMM, "borrowed");

    expect_error(lwgrp_comm_connect(comm, 2, (const int[]){0, job_size}), MPI_ERR_RANK,
                 "lwgrp_comm_connect: ranks[1]");
    expect_error(lwgrp_comm_connect(comm, 1, (const int[]){-3}), MPI_ERR_RANK, "ranks[0]~is~-3");
    expect_error(lwgrp_comm_connect(comm, -1, &x), MPI_ERR_ARG, "n~is~-1");
    expect_error(lwgrp_comm_connect(comm, 1, NULL), MPI_ERR_ARG, "ranks~is~NULL");
    expect_error(lwgrp_comm_connect(NULL, 1, &x), MPI_ERR_COMM, "comm~is~NULL");
    expect_error(lwgrp_comm_connect(&borrowed.comm, 1, &x), MPI_ERR_COMM, "borrowed");
    expect_eq(ledger.messages, 0);

    OK(lwgrp_parcels_free(NULL));
    OK(lwgrp_parcels_free(&got));
    expect_group(comm, &shape.members);
    free_shape(&borrowed);
    free_shape(&shape);
}
END_TEST

/* Whether `from` lists `to` in a call. */
static bool lists(uint64_t seed, int from, int to, int size)
{
    seed = mix(mix(seed, from), to);
    return draw(&seed, size) == 0;
}

/* Each member sends to all that it should reach, and is refused for all others. */
static void expect_reach(const lwgrp_comm *comm, const bool reaches[])
{
    const int own = comm->ring.group_rank;
    lwgrp_request sends[MAX_RANKS];
    for (int rank = 0; rank < comm->ring.group_size; rank++)
        expect_error(lwgrp_comm_isend(&own, 1, MPI_INT, rank, rank, comm, &sends[rank]),
                     reaches[rank] ? LWGRP_SUCCESS : MPI_ERR_GROUP, "");
    for (int rank = 0; rank < comm->ring.group_size; rank++) {
        int sender = rank;
        if (reaches[rank]) {
            sender = -1;
            OK(lwgrp_comm_recv(&sender, 1, MPI_INT, rank, own, comm, MPI_STATUS_IGNORE));
        }
        expect_eq(sender, rank);
    }
    OK(lwgrp_waitall(comm->ring.group_size, sends));
}

START_TEST(connections_work_both_ways_and_add_up)
{
    lwgrp_comm world;
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &world));
    for (int members = 1; members <= job_size; members++) {
        lwgrp_comm comm = first_few(&world, members);
        lwgrp_comm copy;
        OK(lwgrp_comm_copy(&comm, &copy));
        const int own = comm.ring.group_rank;
        const int size = comm.ring.group_size;
        bool reaches[MAX_RANKS] = {false};
        for (int step = -1; step <= 1 && size > 0; step++)
            reaches[(own + size + step) % size] = true;
        /* The first call lists nobody, and the last all. */
        for (int call = 0; call <= 3; call++) {
            trying("call %d in a group of %d", call, members);
            const uint64_t seed = mix(shared_seed(), call);
            int ranks[2 * MAX_RANKS];
            int n = 0;
            for (int rank = 0; rank < size && call > 0; rank++) {
                const bool listed = call == 3 || lists(seed, own, rank, size);
                for (int times = listed ? 1 + rank % 2 : 0; times > 0; times--)
                    ranks[n++] = rank;
                reaches[rank] |= listed || lists(seed, rank, own, size);
            }
            OK(lwgrp_comm_connect(&comm, n, n ? ranks : NULL));
            expect_reach(&copy, reaches);
        }
        OK(lwgrp_comm_free(&copy));
        OK(lwgrp_comm_free(&comm));
    }
    OK(lwgrp_comm_free(&world));
}
END_TEST

START_TEST(long_parcels_use_connections_but_make_none)
{
    Shape shape = make_shape("create shuffle", 8);
    const int opposite = (shape.rank + shape.size / 2) % shape.size;
    bool reaches[MAX_RANKS] = {false};
    for (int step = -1; step <= 1; step++)
        reaches[(shape.rank + shape.size + step) % shape.size] = true;
    reaches[opposite] = reaches[(shape.rank + shape.size - shape.size / 2) % shape.size] = true;
    OK(lwgrp_comm_connect(&shape.comm, 1, &opposite));
    tune("sparse.long=1");
    Exchange *e = draw_exchange(&shape, DOUBLE, MOST_PARCELS, 100, 8);
    run_exchange(e, &shape.comm, true);
    free_exchange(e);
    expect_reach(&shape.comm, reaches);
    free_shape(&shape);
}
END_TEST

START_TEST(connect_sends_nothing_in_an_indexed_group)
{
    tune("shared=0");
    Shape shape = make_shape("create dup", 9);
    bool reaches[MAX_RANKS];
    memset(reaches, true, sizeof reaches);
    ledger.messages = 0;
    OK(lwgrp_comm_connect(&shape.comm, 1, &(int){shape.size / 2}));
    expect(ledger.messages == 0 || getenv("LWGRP_CHECK"), "connect sent messages");
    expect_reach(&shape.comm, reaches);
    free_shape(&shape);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, random_parcels_arrive_as_mpi_delivers_them,
      every_member_reaches_every_other_in_groups_of_every_size,
      exchanges_back_to_back_keep_their_own_parcels,
      when_nobody_sends_it_costs_a_barriers_messages_and_no_heap, all_send_many_parcels_to_rank_0,
      many_long_parcels_are_not_all_in_flight_at_once, a_long_parcel_is_not_forwarded_or_copied,
      a_type_of_absolute_addresses_needs_only_its_own_room,
      a_parcel_that_does_not_fit_the_receivers_type_is_its_error_alone,
      bad_arguments_are_refused_with_nothing_sent, connections_work_both_ways_and_add_up,
      long_parcels_use_connections_but_make_none, connect_sends_nothing_in_an_indexed_group)
