/* Random traffic on a group, and the same again on the matching communicator.
 *
 * Which sender a wildcard takes is a race. So the replay names the source that each receive had on
 * the group, and MPI's rules then fix all the rest: every receive must get the same message. A
 * receive that got none keeps its wildcards, and must get none from MPI either.
 *
 * In some rounds, half of the members at a time are in MPI's barrier while the others receive. In
 * some, each member first fills the way to its neighbours with messages of another group. In some,
 * one member is late for every step.
 *
 * Some sends are cancelled, which does not stop them, and some are freed. Each has a buffer of its
 * own, which is overwritten and freed as soon as the sender can know that it may be.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/layers.h"
#include "support/post.h"
#include "support/shapes.h"

enum { SENDS = 12, TAGS = 3, MOST_INTS = 20000, MOST_RECEIVES = SENDS * (MAX_RANKS + 1) };

typedef struct {
    int dest, tag, ints;
    bool synchronous, strided, is_cancelled, is_freed;
} Send;

typedef struct {
    int source, tag;
    bool strided;
    int *rooms[2]; /* on the group, and in the replay */
    MPI_Status status;
} Receive;

typedef struct {
    Shape shape;
    uint64_t seed, own_seed;
    int *data;
    int expected, count;
    bool is_late;
    int *buffers[SENDS];
    lwgrp_request sends[SENDS];
    Receive receives[MOST_RECEIVES];
    lwgrp_request pending[MOST_RECEIVES];
} Round;

static MPI_Datatype every_other;

static MPI_Datatype type_for(bool strided)
{
    return strided ? every_other : MPI_INT;
}

static Send draw_send(const Round *r, int sender, int number)
{
    static const int longest[] = {3, 12, 300, 1500, 6000, MOST_INTS};
    const int size = r->shape.size;
    uint64_t seed = mix(mix(r->seed, sender), number);
    Send s;
    s.dest = r->shape.indexed ? draw(&seed, size) : (sender + size + draw(&seed, 3) - 1) % size;
    s.tag = draw(&seed, TAGS);
    s.ints = draw(&seed, longest[draw(&seed, LENGTH(longest))]);
    s.synchronous = draw(&seed, 5) == 0;
    s.strided = draw(&seed, 4) == 0;
    s.is_cancelled = draw(&seed, 6) == 0;
    s.is_freed = draw(&seed, 3) == 0;
    return s;
}

static void pause_if_late(const Round *r)
{
    if (r->is_late)
        usleep(100);
}

static size_t bytes_of_buffer(Send s)
{
    return 2 * (size_t)s.ints * sizeof(int);
}

static void start_send(Round *r, int number)
{
    const Send s = draw_send(r, r->shape.rank, number);
    lwgrp_request *request = &r->sends[number];
    r->buffers[number] =
        memcpy(allocate(bytes_of_buffer(s), 1), r->data + number, bytes_of_buffer(s));
    pause_if_late(r);
    OK((s.synchronous ? lwgrp_comm_issend : lwgrp_comm_isend)(
        r->buffers[number], s.ints, type_for(s.strided), s.dest, s.tag, &r->shape.comm, request));
    if (s.is_cancelled)
        OK(lwgrp_cancel(request));
    if (s.is_freed)
        OK(lwgrp_request_free(request));
}

static void spoil_buffer(Round *r, int number)
{
    if (r->buffers[number])
        explicit_bzero(r->buffers[number], bytes_of_buffer(draw_send(r, r->shape.rank, number)));
    free(r->buffers[number]);
    r->buffers[number] = NULL;
}

static void spoil_finished_sends(Round *r)
{
    int count = 0;
    int numbers[SENDS];
    OK(lwgrp_testsome(SENDS, r->sends, &count, numbers));
    for (int i = 0; i < count; i++)
        spoil_buffer(r, numbers[i]);
}

/* Either part of the pattern may become a wildcard. */
static void post_receive(Round *r, int source, int tag, bool blocks)
{
    Receive *in = &r->receives[r->count];
    lwgrp_request *request = &r->pending[r->count++];
    in->source = draw(&r->own_seed, 2) ? source : MPI_ANY_SOURCE;
    in->tag = draw(&r->own_seed, 2) ? tag : MPI_ANY_TAG;
    in->strided = draw(&r->own_seed, 4) == 0;
    for (int i = 0; i < 2; i++)
        in->rooms[i] = allocate(2 * (size_t)MOST_INTS, sizeof(int));
    *request = LWGRP_REQUEST_NULL;
    OK(blocks ? lwgrp_comm_recv(in->rooms[0], MOST_INTS, type_for(in->strided), in->source, in->tag,
                                &r->shape.comm, &in->status)
              : lwgrp_comm_irecv(in->rooms[0], MOST_INTS, type_for(in->strided), in->source,
                                 in->tag, &r->shape.comm, &in->status, request));
}

/* Returns how many receives have finished. */
static int receive_some(Round *r)
{
    int finished = 0;
    int found = false;
    MPI_Status status;
    pause_if_late(r);
    spoil_finished_sends(r);
    OK(lwgrp_comm_iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, &r->shape.comm, &found, &status));
    if (found)
        post_receive(r, status.MPI_SOURCE, status.MPI_TAG, draw(&r->own_seed, 2));
    for (int i = 0; i < r->count; i++) {
        int done = true;
        if (r->pending[i])
            OK(lwgrp_test(&r->pending[i], &done));
        finished += done;
    }
    return finished;
}

enum { FILLERS = 270 };

static void send_or_receive_fillers(const lwgrp_comm *other, bool sends)
{
    for (int i = 0; i < 2 * FILLERS; i++) {
        const int neighbour = i % 2 == sends ? left_of(other) : right_of(other);
        if (sends)
            send_int(i, neighbour, i % 2, other);
        else
            expect_eq(receive_int(neighbour, i % 2, other), i);
    }
}

static void receive_all(Round *r, bool in_turns)
{
    for (int turn = 0; turn < 2; turn++) {
        while ((!in_turns || r->shape.rank % 2 == turn) && receive_some(r) < r->expected)
            continue;
        if (in_turns)
            OK(MPI_Barrier(r->shape.twin));
    }
    /* After those barriers all has been received, though the library may not have seen that. */
    for (int i = 0; in_turns && i < SENDS; i++)
        if (draw_send(r, r->shape.rank, i).is_freed)
            spoil_buffer(r, i);
}

static void run_on_group(Round *r)
{
    const Shape *shape = &r->shape;
    const bool fills = mix(r->seed, -1) % 3 == 0 && mpi_buffers();
    lwgrp_comm other;
    OK(lwgrp_comm_dup(&shape->comm, &other));
    if (fills)
        send_or_receive_fillers(&other, true);
    for (int i = 0; i < SENDS; i++) {
        if (draw(&r->own_seed, 2)) {
            const int source = draw(&r->own_seed, shape->size);
            post_receive(r, source, draw(&r->own_seed, TAGS), false);
        }
        if (i == (int)(r->seed % (2UL * SENDS)))
            OK(lwgrp_comm_barrier(&shape->comm));
        start_send(r, i);
    }
    receive_all(r, mix(r->seed, -2) % 2);
    OK(lwgrp_waitall(SENDS, r->sends));
    if (fills)
        send_or_receive_fillers(&other, false);
    OK(lwgrp_comm_free(&other));
    for (int i = 0; i < r->count; i++)
        if (r->pending[i])
            OK(lwgrp_cancel(&r->pending[i]));
    OK(lwgrp_waitall(r->count, r->pending));
    OK(lwgrp_comm_barrier(&shape->comm));
    for (int i = 0; i < SENDS; i++)
        spoil_buffer(r, i);
}

static bool was_cancelled(const MPI_Status *status)
{
    int cancelled = false;
    OK(MPI_Test_cancelled(status, &cancelled));
    return cancelled;
}

static void compare(const Receive *in, const MPI_Status *wanted)
{
    int ints = 0;
    OK(MPI_Get_count(wanted, MPI_INT, &ints));
    expect_status(&in->status, wanted->MPI_SOURCE, wanted->MPI_TAG, ints * (int)sizeof(int));
    expect(in->source == MPI_ANY_SOURCE || in->source == wanted->MPI_SOURCE,
           "a receive from %d has taken a message from %d", in->source, wanted->MPI_SOURCE);
    expect(memcmp(in->rooms[0], in->rooms[1], 2 * sizeof(int) * (size_t)(ints + 1)) == 0,
           "a message of %d ints differs from MPI's", ints);
}

static void replay(Round *r)
{
    const Shape *shape = &r->shape;
    MPI_Request sends[SENDS];
    MPI_Request receives[MOST_RECEIVES];
    for (int i = 0; i < r->count; i++) {
        const Receive *in = &r->receives[i];
        const bool cancelled = was_cancelled(&in->status);
        OK(MPI_Irecv(in->rooms[1], MOST_INTS, cancelled ? MPI_INT : type_for(in->strided),
                     cancelled ? in->source : in->status.MPI_SOURCE, in->tag, shape->twin,
                     &receives[i]));
    }
    for (int i = 0; i < SENDS; i++) {
        const Send s = draw_send(r, shape->rank, i);
        OK(MPI_Isend(r->data + i, s.ints, type_for(s.strided), s.dest, s.tag, shape->twin,
                     &sends[i]));
    }
    for (int matched = 0; matched < r->expected;) {
        int places[MOST_RECEIVES];
        MPI_Status statuses[MOST_RECEIVES];
        int count = 0;
        OK(MPI_Waitsome(r->count, receives, &count, places, statuses));
        for (int i = 0; i < count; i++, matched++)
            compare(&r->receives[places[i]], &statuses[i]);
    }
    for (int i = 0; i < r->count; i++) {
        if (receives[i] != MPI_REQUEST_NULL)
            OK(MPI_Cancel(&receives[i]));
        OK(MPI_Wait(&receives[i], MPI_STATUS_IGNORE));
        free(r->receives[i].rooms[0]);
        free(r->receives[i].rooms[1]);
    }
    for (int i = 0; i < SENDS; i++)
        OK(MPI_Wait(&sends[i], MPI_STATUS_IGNORE));
    OK(MPI_Barrier(shape->twin));
}

static void run_round(Round *r, uint64_t seed)
{
    r->seed = seed;
    r->own_seed = mix(seed, -1 - r->shape.rank);
    r->expected = r->count = 0;
    r->is_late = mix(seed, -3) % (2 * (uint64_t)r->shape.size) == (uint64_t)r->shape.rank;
    for (int i = 0; i < SENDS * r->shape.size; i++)
        r->expected += draw_send(r, i / SENDS, i % SENDS).dest == r->shape.rank;
    fill_randomly(r->own_seed, r->data, (2 * MOST_INTS + SENDS) * sizeof(int));
    run_on_group(r);
    replay(r);
}

START_TEST(random_traffic_matches_as_it_does_in_mpi)
{
    enum { ROUNDS_ON_A_GROUP = 4 };
    const long long first = number_from_environment("LWGRP_TEST_SEED", 1);
    const long long groups = number_from_environment("LWGRP_TEST_ROUNDS", 12);
    Round *r = allocate(1, sizeof *r);
    r->data = allocate(2 * MOST_INTS + SENDS, sizeof(int));
    OK(MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &every_other));
    OK(MPI_Type_commit(&every_other));
    for (long long seed = first; seed < first + groups; seed++) {
        r->shape = draw_shape((uint64_t)seed);
        trying("LWGRP_TEST_SEED=%lld, on %s", seed, r->shape.recipe);
        for (int i = 0; r->shape.private && i < ROUNDS_ON_A_GROUP; i++)
            run_round(r, mix((uint64_t)seed, i));
        free_shape(&r->shape);
    }
    OK(MPI_Type_free(&every_other));
    free(r->data);
    free(r);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, random_traffic_matches_as_it_does_in_mpi)
