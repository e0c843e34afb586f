/* Messages between the ranks 0 and 1, 2 and 3, and so on. A last member without a partner rests.
 *
 * A ping-pong is one round trip. In an exchange both partners send and receive at once. The backlog
 * is a ping-pong of one double, received with both wildcards, while each partner holds 100,000
 * messages of other groups that nobody has received; its peer is the same without them.
 */
#include "call.h"
#include "support.h"

#include <stdlib.h>

enum kind { PINGPONG, EXCHANGE, BACKLOG };
enum { TAG = 5, OTHER_GROUPS = 100, MESSAGES_OF_EACH = 1000 };

static const struct call calls[] = {
    [PINGPONG] = {"pingpong", "MPI_Send + MPI_Recv", .sizing = VECTOR, .batched = true},
    [EXCHANGE] = {"exchange", "MPI_Sendrecv", .sizing = VECTOR, .batched = true},
    [BACKLOG] = {"backlog", IF_REAL("the same with no backlog"), .repetitions = 30,
                 .batched = true},
};

struct state {
    enum kind kind;
    const struct team *team;
    int partner, count, batch;
    double serial;
    double *out, *in; /* a vector for each call of a batch */
    bool has_backlog, backlog_was_wrong;
    lwgrp_comm others[OTHER_GROUPS];
};

static void set_backlog(struct state *s, bool wanted)
{
    if (s->has_backlog == wanted || s->partner == MPI_PROC_NULL)
        return;
    s->has_backlog = wanted;
    for (int i = 0; i < OTHER_GROUPS * MESSAGES_OF_EACH; i++) {
        const lwgrp_comm *other = &s->others[i % OTHER_GROUPS];
        int value = wanted ? i : -1;
        if (wanted)
            lwgrp_comm_send(&value, 1, MPI_INT, s->partner, TAG, other);
        else
            lwgrp_comm_recv(&value, 1, MPI_INT, s->partner, TAG, other, MPI_STATUS_IGNORE);
        s->backlog_was_wrong |= value != i;
    }
    /* When this has come, so has all that was sent before it. */
    lwgrp_comm_sendrecv(NULL, 0, MPI_INT, s->partner, TAG, NULL, 0, MPI_INT, s->partner, TAG,
                        &s->team->group, MPI_STATUS_IGNORE);
}

static void *open_messages(const struct trial *trial)
{
    const struct team *team = trial->team;
    const int partner = team->rank ^ 1, count = trial->count > 0 ? trial->count : 1;
    const size_t doubles = (size_t)count * (size_t)trial->batch;
    struct state *s = allocate(1, sizeof *s);
    *s = (struct state){.kind = (enum kind)trial_kind(trial),
                        .team = team,
                        .partner = partner < team->size ? partner : MPI_PROC_NULL,
                        .count = count,
                        .batch = trial->batch,
                        .out = allocate(doubles, sizeof(double)),
                        .in = allocate(doubles, sizeof(double))};
    if (s->kind == BACKLOG) {
        for (int i = 0; i < OTHER_GROUPS; i++)
            lwgrp_comm_dup(&team->group, &s->others[i]);
        set_backlog(s, true);
    }
    return s;
}

static void close_messages(void *state)
{
    struct state *s = state;
    if (s->kind == BACKLOG) {
        set_backlog(s, false);
        for (int i = 0; i < OTHER_GROUPS; i++)
            lwgrp_comm_free(&s->others[i]);
    }
    free(s->out);
    free(s->in);
    free(s);
}

static void prepare(void *state, uint32_t repetition)
{
    (void)repetition;
    struct state *s = state;
    fill_message(s->out, (size_t)s->count * (size_t)s->batch, ++s->serial, s->team->rank);
}

static void send_one(const struct state *s, enum side side, const double *out)
{
    if (side == LWGRP)
        lwgrp_comm_send(out, s->count, MPI_DOUBLE, s->partner, TAG, &s->team->group);
    else
        MPI_Send(out, s->count, MPI_DOUBLE, s->partner, TAG, s->team->comm);
}

static void receive_one(const struct state *s, enum side side, double *in)
{
    if (s->kind == BACKLOG)
        lwgrp_comm_recv(in, s->count, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, &s->team->group,
                        MPI_STATUS_IGNORE);
    else if (side == LWGRP)
        lwgrp_comm_recv(in, s->count, MPI_DOUBLE, s->partner, TAG, &s->team->group,
                        MPI_STATUS_IGNORE);
    else
        MPI_Recv(in, s->count, MPI_DOUBLE, s->partner, TAG, s->team->comm, MPI_STATUS_IGNORE);
}

static void exchange(const struct state *s, enum side side, const double *out, double *in)
{
    if (side == LWGRP)
        lwgrp_comm_sendrecv(out, s->count, MPI_DOUBLE, s->partner, TAG, in, s->count, MPI_DOUBLE,
                            s->partner, TAG, &s->team->group, MPI_STATUS_IGNORE);
    else
        MPI_Sendrecv(out, s->count, MPI_DOUBLE, s->partner, TAG, in, s->count, MPI_DOUBLE,
                     s->partner, TAG, s->team->comm, MPI_STATUS_IGNORE);
}

static void run(void *state, enum side side)
{
    struct state *s = state;
    if (s->kind == BACKLOG) {
        /* This has work to do only in the first run of a side's turn, which is not timed. */
        set_backlog(s, side == LWGRP);
        side = LWGRP;
    }
    for (int i = 0; i < s->batch && s->partner != MPI_PROC_NULL; i++) {
        const double *out = s->out + (size_t)i * (size_t)s->count;
        double *in = s->in + (size_t)i * (size_t)s->count;
        if (s->kind == EXCHANGE) {
            exchange(s, side, out, in);
        } else if (s->team->rank < s->partner) {
            send_one(s, side, out);
            receive_one(s, side, in);
        } else {
            receive_one(s, side, in);
            send_one(s, side, out);
        }
    }
}

static bool check(const void *state, enum side side)
{
    (void)side;
    const struct state *s = state;
    const size_t count = s->partner == MPI_PROC_NULL ? 0 : (size_t)s->count * (size_t)s->batch;
    return is_message(s->in, count, s->serial, s->partner) && !s->backlog_was_wrong;
}

const struct family messages = {
    .name = "messages",
    .calls = calls,
    .length = LENGTH(calls),
    .open = open_messages,
    .prepare = prepare,
    .run = run,
    .check = check,
    .close = close_messages,
};
