/* What the progress thread gains, and what it costs. The peer is the same work without the thread.
 *
 * The overlap starts an iallreduce, sleeps for as long as a blocking allreduce takes, and waits. So
 * a ratio of 0.5 is a perfect overlap, and 1 is none. The other two calls sleep for 20 ms, with
 * nothing pending or with a receive that nobody sends to, and give the process's CPU time.
 */
#define _POSIX_C_SOURCE 200809L
#include "call.h"
#include "clock.h"
#include "support.h"

#include <stdlib.h>
#include <time.h>

enum kind { OVERLAP, IDLE, IDLE_RECEIVE };
enum { SAMPLES = 5 };
static const double idle_seconds = 0.02;

#define WITH_THREAD(call) #call, "the same with no thread"

static const struct call calls[] = {
    [OVERLAP] = {WITH_THREAD(overlap), .sizing = VECTOR, .repetitions = 20},
    [IDLE] = {WITH_THREAD(idle), .repetitions = 10, .cpu_time = true},
    [IDLE_RECEIVE] = {WITH_THREAD(idle_receive), .repetitions = 10, .cpu_time = true},
};

struct state {
    enum kind kind;
    const struct team *team;
    int count;
    double serial, seconds_asleep;
    double *terms, *sums;
    lwgrp_request receive;
};

/* The shortest of a few calls, on the slowest member. */
static double time_of_allreduce(const struct state *s)
{
    double shortest = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const double start = start_together();
        lwgrp_comm_allreduce(s->terms, s->sums, s->count, MPI_DOUBLE, MPI_SUM, &s->team->group);
        const double seconds = MPI_Wtime() - start;
        shortest = i == 0 || seconds < shortest ? seconds : shortest;
    }
    MPI_Allreduce(MPI_IN_PLACE, &shortest, 1, MPI_DOUBLE, MPI_MAX, job);
    return shortest;
}

static void prepare(void *state, uint32_t repetition)
{
    (void)repetition;
    struct state *s = state;
    s->serial++;
    for (int i = 0; i < s->count; i++)
        s->terms[i] = s->serial + i;
}

static void *open_progress(const struct trial *trial)
{
    struct state *s = allocate(1, sizeof *s);
    *s = (struct state){.kind = (enum kind)trial_kind(trial),
                        .team = trial->team,
                        .count = trial->count,
                        .terms = allocate((size_t)trial->count, sizeof(double)),
                        .sums = allocate((size_t)trial->count, sizeof(double))};
    prepare(s, 0);
    s->seconds_asleep = s->kind == OVERLAP ? time_of_allreduce(s) : idle_seconds;
    if (s->kind == IDLE_RECEIVE)
        lwgrp_comm_irecv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, &s->team->group,
                         MPI_STATUS_IGNORE, &s->receive);
    return s;
}

static void close_progress(void *state)
{
    struct state *s = state;
    lwgrp_progress_thread(0);
    if (s->receive)
        lwgrp_cancel(&s->receive);
    lwgrp_wait(&s->receive);
    MPI_Barrier(job); /* or that receive could meet the next call's message */
    free(s->terms);
    free(s->sums);
    free(s);
}

static void run(void *state, enum side side)
{
    const struct state *s = state;
    /* This has work to do only in the first run of a side's turn, which is not timed. */
    lwgrp_progress_thread(side == LWGRP);
    lwgrp_request request = LWGRP_REQUEST_NULL;
    if (s->kind == OVERLAP)
        lwgrp_comm_iallreduce(s->terms, s->sums, s->count, MPI_DOUBLE, MPI_SUM, &s->team->group,
                              &request);
    const time_t whole = (time_t)s->seconds_asleep;
    const struct timespec pause = {whole, (long)(1e9 * (s->seconds_asleep - (double)whole))};
    nanosleep(&pause, NULL);
    if (request)
        lwgrp_wait(&request);
}

static bool check(const void *state, enum side side)
{
    (void)side;
    const struct state *s = state;
    for (int i = 0; i < s->count; i++)
        if (s->sums[i] != s->team->size * (s->serial + i))
            return false;
    return true;
}

const struct family progress = {
    .name = "progress",
    .calls = calls,
    .length = LENGTH(calls),
    .open = open_progress,
    .prepare = prepare,
    .run = run,
    .check = check,
    .close = close_progress,
};
