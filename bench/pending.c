/* Messages beside many requests, between the ranks 0 and 1, 2 and 3, and so on.
 *
 * In `many_pending` each partner starts 8,000 sends and receives of 9,000 bytes, and then waits for
 * all of them. The others are a ping-pong of one double while each partner has 1,000 requests that
 * cannot finish. Their peer is the same ping-pong with none.
 */
#include "call.h"
#include "support.h"

#include <stdlib.h>

enum kind { MANY_PENDING, BESIDE_RECEIVES, BESIDE_SENDS, BESIDE_BCASTS };
enum { MESSAGES = 8000, DOUBLES = 1125, IDLE = 1000, TAG = 0, FIRST_IDLE_TAG = 1 };

#define BESIDE(name)                                                              \
    {                                                                             \
        name, IF_REAL("the same beside none"), .repetitions = 30, .batched = true \
    }

static const struct call calls[] = {
    [MANY_PENDING] = {"many_pending", IF_REAL("MPI_Waitall"), .repetitions = 5},
    [BESIDE_RECEIVES] = BESIDE("beside_receives"),
    [BESIDE_SENDS] = BESIDE("beside_sends"),
    [BESIDE_BCASTS] = BESIDE("beside_bcasts"),
};

struct state {
    enum kind kind;
    const struct team *team;
    int partner, messages, count;
    double serial;
    double *out, *in;
    bool has_idle;
    lwgrp_comm pair, groups[IDLE];
    double idle_values[IDLE];
    lwgrp_request requests[2 * MESSAGES];
    MPI_Request mpi_requests[2 * MESSAGES];
};

/* Start an idle request, or the one that lets the partner's finish. A root has no idle broadcasts.
 */
static void start_idle(struct state *s, int i, bool finishes_others)
{
    const lwgrp_comm *group = &s->team->group;
    double *value = &s->idle_values[i];
    lwgrp_request *request = &s->requests[finishes_others ? IDLE + i : i];
    const int tag = FIRST_IDLE_TAG + i;
    *request = LWGRP_REQUEST_NULL;
    if (s->kind == BESIDE_BCASTS) {
        if ((s->pair.ring.group_rank == 0) == finishes_others)
            lwgrp_comm_ibcast(value, 1, MPI_DOUBLE, 0, &s->groups[i], request);
    } else if ((s->kind == BESIDE_SENDS) == finishes_others) {
        lwgrp_comm_irecv(value, 1, MPI_DOUBLE, s->partner, tag, group, MPI_STATUS_IGNORE, request);
    } else {
        lwgrp_comm_issend(&s->serial, 1, MPI_DOUBLE, s->partner, tag, group, request);
    }
}

static void set_idle(struct state *s, bool wanted)
{
    if (s->has_idle == wanted)
        return;
    s->has_idle = wanted;
    for (int i = 0; i < IDLE; i++)
        start_idle(s, i, !wanted);
    if (!wanted)
        lwgrp_waitall(2 * IDLE, s->requests);
    lwgrp_comm_barrier(&s->pair);
}

static void *open_pending(const struct trial *trial)
{
    const struct team *team = trial->team;
    struct state *s = allocate(1, sizeof *s);
    s->kind = (enum kind)trial_kind(trial);
    s->team = team;
    s->has_idle = false;
    s->serial = 0;
    s->partner = (team->rank ^ 1) < team->size ? team->rank ^ 1 : team->rank;
    s->messages = s->kind == MANY_PENDING ? MESSAGES : trial->batch;
    s->count = s->kind == MANY_PENDING ? DOUBLES : 1;
    s->out = allocate((size_t)s->messages * (size_t)s->count, sizeof(double));
    s->in = allocate((size_t)s->messages * (size_t)s->count, sizeof(double));
    lwgrp_comm_split(&team->group, team->rank / 2, 0, &s->pair);
    for (int i = 0; s->kind == BESIDE_BCASTS && i < IDLE; i++)
        lwgrp_comm_dup(&s->pair, &s->groups[i]);
    return s;
}

static void close_pending(void *state)
{
    struct state *s = state;
    set_idle(s, false);
    for (int i = 0; s->kind == BESIDE_BCASTS && i < IDLE; i++)
        lwgrp_comm_free(&s->groups[i]);
    lwgrp_comm_free(&s->pair);
    free(s->out);
    free(s->in);
    free(s);
}

static void prepare(void *state, uint32_t repetition)
{
    (void)repetition;
    struct state *s = state;
    fill_message(s->out, (size_t)s->count * (size_t)s->messages, ++s->serial, s->team->rank);
}

static void run_many(struct state *s, enum side side)
{
    for (size_t i = 0; i < MESSAGES; i++) {
        const double *out = s->out + i * DOUBLES;
        double *in = s->in + i * DOUBLES;
        if (side == LWGRP) {
            lwgrp_comm_isend(out, DOUBLES, MPI_DOUBLE, s->partner, TAG, &s->team->group,
                             &s->requests[2 * i]);
            lwgrp_comm_irecv(in, DOUBLES, MPI_DOUBLE, s->partner, TAG, &s->team->group,
                             MPI_STATUS_IGNORE, &s->requests[2 * i + 1]);
        } else {
            MPI_Isend(out, DOUBLES, MPI_DOUBLE, s->partner, TAG, s->team->comm,
                      &s->mpi_requests[2 * i]);
            MPI_Irecv(in, DOUBLES, MPI_DOUBLE, s->partner, TAG, s->team->comm,
                      &s->mpi_requests[2 * i + 1]);
        }
    }
    MPI_Status *volatile ignored =
        MPI_STATUSES_IGNORE; /* GCC takes MPICH's for too short an array */
    if (side == LWGRP)
        lwgrp_waitall(2 * MESSAGES, s->requests);
    else
        MPI_Waitall(2 * MESSAGES, s->mpi_requests, ignored);
}

static void run(void *state, enum side side)
{
    struct state *s = state;
    if (s->kind == MANY_PENDING) {
        run_many(s, side);
        return;
    }
    /* This has work to do only in the first run of a side's turn, which is not timed. */
    set_idle(s, side == LWGRP);
    const bool begins = s->team->rank <= s->partner;
    for (int i = 0; i < 2 * s->messages; i++) {
        if ((i % 2 == 0) == begins)
            lwgrp_comm_send(&s->out[i / 2], 1, MPI_DOUBLE, s->partner, TAG, &s->team->group);
        else
            lwgrp_comm_recv(&s->in[i / 2], 1, MPI_DOUBLE, s->partner, TAG, &s->team->group,
                            MPI_STATUS_IGNORE);
    }
}

static bool check(const void *state, enum side side)
{
    (void)side;
    const struct state *s = state;
    return is_message(s->in, (size_t)s->count * (size_t)s->messages, s->serial, s->partner);
}

const struct family pending = {
    .name = "pending",
    .calls = calls,
    .length = LENGTH(calls),
    .open = open_pending,
    .prepare = prepare,
    .run = run,
    .check = check,
    .close = close_pending,
};
