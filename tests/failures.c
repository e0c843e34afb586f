/* Each allocation, and each send and receive, fails in turn: a clean error, no crash and no leak.
 *
 * The member that fails tells the others, whose waits then fail too, and the messages that were on
 * their way are thrown out.
 */
#include <stdlib.h>
#include <string.h>

#include "support/layers.h"
#include "support/ledger.h"
#include "support/parcels.h"
#include "support/trial.h"

enum { NOTICE = 1, LAST_MESSAGE = 2, EVERYONE = -1, BUFFER_BYTES = 16 << 20 };

static const struct {
    atomic_long *fuse;
    int class;
    const char *words;
} faults[] = {
    {&ledger.allocation_fuse, MPI_ERR_NO_MEM, "lwgrp_ memory"},
    {&post_fuse, MPI_ERR_INTERN, "lwgrp_ failed:"},
};

/* It is borrowed, so that no family outlives an attempt and keeps the library's blocks for reuse.
 */
static Shape shape;

/* These belong to the family of one attempt. */
static MPI_Comm wire;
static lwgrp_comm indexed;
static const atomic_long *own_fuse; /* NULL unless the caller is to fail */

static bool noticed(void)
{
    int found = false;
    PMPI_Iprobe(MPI_ANY_SOURCE, NOTICE, wire, &found, MPI_STATUS_IGNORE);
    return found;
}

static bool has_failed_or_noticed(void)
{
    return (own_fuse && *own_fuse == 0) || noticed();
}

static void tell_all(MPI_Comm comm, int tag)
{
    for (int address = 0; address < job_size; address++)
        OK(MPI_Bsend(NULL, 0, MPI_BYTE, address, tag, comm));
}

static char rubbish[1 << 20];

static void throw_out_messages(MPI_Comm comm)
{
    tell_all(comm, LAST_MESSAGE);
    for (int address = 0; address < job_size; address++)
        for (MPI_Status status = {0}; status.MPI_TAG != LAST_MESSAGE;)
            OK(MPI_Recv(rubbish, sizeof rubbish, MPI_PACKED, address, MPI_ANY_TAG, comm, &status));
}

/* A marker of the guard against floods allocates, so its sender would fail at another step than the
 * others. After a long message through MPI, the next marker is far away. */
static void put_off_markers(void)
{
    enum { BYTES = 512 << 10 };
    char *blocks = allocate(2 * (size_t)job_size, BYTES);
    OK(lwgrp_comm_alltoall(blocks, blocks + (size_t)job_size * BYTES, BYTES, MPI_BYTE,
                           &shape.comm));
    free(blocks);
}

/* Returns the call's error. It runs on a group of the shape's members, and frees what it makes. */
typedef int Attempt(lwgrp_comm *comm, void *context);

static long failures, recoveries;

/* Returns whether the nth use happened anywhere. */
static bool fail_nth(Attempt *attempt, void *context, int fault, int victim, long n)
{
    lwgrp_comm comm;
    OK(lwgrp_comm_create(MPI_COMM_WORLD, &indexed));
    OK(lwgrp_comm_split(&indexed, 0, shape.rank, &comm));
    wire = comm.ring.comm;
    MPI_Comm second = latest_idup; /* where tags are few, a family has two communicators */
    if (victim == EVERYONE)
        put_off_markers();
    OK(MPI_Barrier(MPI_COMM_WORLD));
    const bool armed = victim == EVERYONE || victim == job_rank;
    *faults[fault].fuse = armed ? n : 0;
    own_fuse = armed ? faults[fault].fuse : NULL;
    give_up = victim == EVERYONE ? NULL : has_failed_or_noticed;
    const int error = attempt(&comm, context);
    give_up = NULL;
    int blown = armed && *faults[fault].fuse == 0;
    *faults[fault].fuse = 0;

    if (blown) {
        /* A step that only works ahead is tried again at the next poll. Then the call gives the
         * right result, unless it has to wait and so is told to give up. */
        if (error == LWGRP_SUCCESS || (error == MPI_ERR_INTERN && error != faults[fault].class))
            recoveries++;
        else
            expect_error(error, faults[fault].class, faults[fault].words);
        tell_all(wire, NOTICE);
    } else if (error == MPI_ERR_COUNT) {
        expect_error(error, MPI_ERR_COUNT, "sender's~call~has~failed");
    } else {
        expect_error(error, error && noticed() ? MPI_ERR_INTERN : LWGRP_SUCCESS, "");
    }
    throw_out_messages(wire);
    if (job_size > 1 && second != wire)
        throw_out_messages(second);
    OK(lwgrp_comm_free(&comm));
    OK(lwgrp_comm_free(&indexed));
    throw_out_matched(rubbish, sizeof rubbish);
    OK(MPI_Allreduce(MPI_IN_PLACE, &blown, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD));
    expect(blown || !error, "the call has failed, but nothing was made to fail");
    return blown;
}

static void fail_each(Attempt *attempt, void *context, int fault, int victim)
{
    for (long n = 1; fail_nth(attempt, context, fault, victim, n); n++)
        failures++;
}

static void fail_everywhere(Attempt *attempt, void *context)
{
    for (int victim = 0; victim < job_size; victim++)
        fail_each(attempt, context, 0, victim);
    fail_each(attempt, context, 1, (int)(failures % job_size));
}

static void set_up(void)
{
    shape = make_shape("borrow shuffle", 1);
    failures = recoveries = 0;
    OK(MPI_Buffer_attach(allocate(BUFFER_BYTES, 1), BUFFER_BYTES));
}

static void tear_down(void)
{
    void *buffer = NULL;
    int bytes = 0;
    expect(failures > 0, "nothing was made to fail");
    expect(recoveries <= failures / 10, "%ld of %ld failures gave no error", recoveries, failures);
    OK(MPI_Buffer_detach(&buffer, &bytes));
    free(buffer);
    free_shape(&shape);
}

typedef struct {
    Trial *trial;
    const Entry *entry;
} Call;

static int run_collective(lwgrp_comm *comm, void *context)
{
    const Call *call = context;
    Arguments a = arm(call->trial);
    a.comm = comm;
    const int error = call_and_wait(call->entry, &a);
    if (!error)
        expect_result(call->trial);
    return error;
}

/* A non-blocking call has the least room of its own, so it allocates the most. */
START_TEST(a_collective_fails_cleanly)
{
    set_up();
    for (int i = 0; i < 2 * COLLECTIVES; i++) {
        const Collective collective = (Collective)(i / 2);
        const Case c = {collective, i % 2 ? VECTOR : DOUBLE, i % 2 ? 300 : 2500, .in_place = i % 2,
                        .seed = (uint64_t)i};
        Call call = {make_trial(&c, &shape), entry_of(collective, i % 2 ? NONBLOCKING : BLOCKING)};
        const char *algorithm = NULL;
        for (int j = 0; (algorithm = algorithm_of(name_of(collective), j)); j++) {
            trying("%s by %s: %s", call.entry->name, algorithm, describe(call.trial));
            tune("%s=%s", name_of(collective), algorithm);
            fail_everywhere(run_collective, &call);
        }
        free_trial(call.trial);
    }
    tear_down();
}
END_TEST

/* clang-format off */
typedef enum {
    SPLIT, ISPLIT, SPLIT_INDEXED, SPLIT_BIN, SPLIT_STR, RANK_STR, SPLIT_LEVELS, SPLITS,
    DUP = SPLITS, IDUP, TWO_LEVELS, INDEX, RANGE, INCL, FROM_CHAIN, FROM_MPICOMM, RING_SPLIT,
    RING_TWO_LEVELS, LOGRING, LOGRING_FROM_LIST, LOGCHAIN, LOGCHAIN_FROM_LOGRING, TO_MPICOMM,
    /* The others would wait within a collective of MPI's, so this fails on all members at once. */
    CREATE, CONSTRUCTORS
} Constructor;
/* clang-format on */

typedef struct {
    lwgrp_comm comms[2];
    lwgrp_ring rings[2];
    lwgrp_logring lists[2];
    lwgrp_request request;
    MPI_Comm real;
} Outputs;

static lwgrp_comm leader;

static int construct(Constructor which, lwgrp_comm *comm, Outputs *o)
{
    static char string[20000];
    memset(string, 'a' + job_rank % 2, sizeof string - 1);
    const int *addresses = shape.members.addresses;
    const int bin = job_rank % 2;
    int n[2];
    lwgrp_chain chain;
    OK(lwgrp_chain_build_from_ring(&comm->ring, &chain));
    /* clang-format off */
    switch (which) {
    case SPLIT:        return lwgrp_comm_split(comm, bin, 0, o->comms);
    case ISPLIT:       return lwgrp_comm_isplit(comm, bin, 0, o->comms, &o->request);
    case SPLIT_INDEXED: return lwgrp_comm_split_indexed(comm, 0, -job_rank, o->comms);
    case SPLIT_BIN:    return lwgrp_comm_split_bin(comm, 2, bin, o->comms);
    case SPLIT_STR:    return lwgrp_comm_split_str(comm, string, 0, o->comms);
    case RANK_STR:     return lwgrp_comm_rank_str(comm, string, n, n + 1);
    case SPLIT_LEVELS: return lwgrp_comm_split_levels(comm, string, o->comms, o->comms + 1);
    case DUP:          return lwgrp_comm_dup(comm, o->comms);
    case IDUP:         return lwgrp_comm_idup(comm, o->comms, &o->request);
    case TWO_LEVELS:   return lwgrp_comm_split_bin_2level(comm, &leader, 3000, bin, o->comms, o->comms + 1);
    case INDEX:        return lwgrp_comm_index(comm);
    case RANGE:        return lwgrp_comm_range(&indexed, job_size - 1, 0, -1, 0, o->comms);
    case INCL:         return lwgrp_comm_incl(&indexed, job_size, addresses, 0, o->comms);
    case FROM_CHAIN:   return lwgrp_comm_build_from_chain(&chain, o->comms);
    case FROM_MPICOMM: return lwgrp_comm_build_from_mpicomm(wire, o->comms);
    case RING_SPLIT:   return lwgrp_ring_split_bin_scan(3000, bin, &comm->ring, o->rings);
    case RING_TWO_LEVELS:
        return lwgrp_split_bin_2level(3000, bin, &comm->ring, &comm->logring, &leader.ring,
                                      &leader.logring, o->rings, o->lists, o->rings + 1, o->lists + 1);
    case LOGRING:           return lwgrp_logring_build_from_ring(&comm->ring, o->lists);
    case LOGRING_FROM_LIST: return lwgrp_logring_build_from_list(wire, job_size, addresses, o->lists);
    case LOGCHAIN:          return lwgrp_logchain_build_from_chain(&chain, o->lists);
    case LOGCHAIN_FROM_LOGRING:
        return lwgrp_logchain_build_from_logring(&comm->ring, &comm->logring, o->lists);
    case CREATE:            return lwgrp_comm_create(MPI_COMM_WORLD, o->comms);
    default:                return lwgrp_comm_to_mpicomm(comm, &o->real);
    }
    /* clang-format on */
}

static int run_constructor(lwgrp_comm *comm, void *context)
{
    lwgrp_comm null;
    OK(lwgrp_comm_create(MPI_COMM_NULL, &null));
    Outputs o = {{null, null},
                 {null.ring, null.ring},
                 {null.logring, null.logring},
                 LWGRP_REQUEST_NULL,
                 MPI_COMM_NULL};
    /* A broken group stays broken, so each attempt has a level 2 of its own. */
    const long fuse = atomic_exchange(&ledger.allocation_fuse, 0);
    OK(lwgrp_comm_incl(&indexed, 1, shape.members.addresses, 0, &leader));
    ledger.allocation_fuse = fuse;

    int error = construct(*(const Constructor *)context, comm, &o);
    error = error ? error : lwgrp_wait(&o.request);
    for (int i = 0; i < 2; i++) {
        if (error) {
            expect_ring(&o.comms[i].ring, &o.comms[i].logring, &nobody);
            expect_ring(&o.rings[i], &o.lists[i], &nobody);
        }
        OK(lwgrp_comm_free(&o.comms[i]));
        OK(lwgrp_logring_free(&o.lists[i]));
    }
    if (o.real != MPI_COMM_NULL)
        OK(MPI_Comm_free(&o.real));
    OK(lwgrp_comm_free(&leader));
    return error;
}

START_TEST(a_constructor_fails_cleanly_and_leaves_null)
{
    set_up();

    for (Constructor which = 0; which < CONSTRUCTORS; which++) {
        const char *path = NULL;
        for (int i = 0; (which < SPLITS || i == 0) && (path = algorithm_of("split", i)); i++) {
            trying("constructor %d, with the %s split", which, path);
            tune("split=%s", path);
            if (which != CREATE)
                fail_everywhere(run_constructor, &which);
            /* By envelope, a member's allocations depend on which messages come early. */
            else if (!getenv("LWGRP_TEST_TAG_UB"))
                fail_each(run_constructor, &which, 0, EVERYONE);
        }
    }
    tear_down();
}
END_TEST

typedef struct {
    Exchange *exchange;
    bool blocking;
} Sparse;

static int run_sparse(lwgrp_comm *comm, void *context)
{
    const Sparse *s = context;
    lwgrp_request request = LWGRP_REQUEST_NULL;
    int error = start_exchange(s->exchange, comm, s->blocking ? NULL : &request);
    error = error ? error : lwgrp_wait(&request);
    if (error)
        expect(s->exchange->n_received == 0 && !s->exchange->received, "parcels came");
    else
        expect_parcels(s->exchange);
    return error;
}

static int run_connect(lwgrp_comm *comm, void *context)
{
    enum { REPEATS = 400 };
    int ranks[REPEATS];
    (void)context;
    for (int i = 0; i < REPEATS; i++)
        ranks[i] = i % job_size;
    return lwgrp_comm_connect(comm, REPEATS, ranks);
}

/* Members must ask for addresses only in a group of six or more. */
START_TEST(a_sparse_exchange_or_connect_fails_cleanly)
{
    set_up();
    for (int blocking = 0; blocking < 2; blocking++) {
        trying("the %s sparse exchange", blocking ? "blocking" : "non-blocking");
        Sparse s = {draw_exchange(&shape, blocking ? DOUBLE : VECTOR, 12, 300, 5), blocking};
        fail_everywhere(run_sparse, &s);
        free_exchange(s.exchange);
    }
    trying("connect");
    fail_everywhere(run_connect, NULL);
    tear_down();
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_collective_fails_cleanly, a_constructor_fails_cleanly_and_leaves_null,
      a_sparse_exchange_or_connect_fails_cleanly)
