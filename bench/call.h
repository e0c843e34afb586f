/* What the benchmark knows of a call, and how it drives one. */
#ifndef BENCH_CALL_H
#define BENCH_CALL_H

#include "team.h"

#include <stddef.h>
#include <stdint.h>

enum side { LWGRP, PEER, SIDES };

/* How a size, which is always that of the whole buffer, becomes a count. */
enum sizing { UNSIZED, VECTOR, BLOCKS };

/* Whether one call or a batch of calls runs between two readings of the clock. */
enum timing { SINGLE, BACK_TO_BACK, TIMINGS };

struct call {
    const char *name;
    const char *peer;     /* the call that it is compared with, or NULL */
    const char *tuned_as; /* its name for lwgrp_tune(), or NULL if it has one algorithm */
    size_t handle_bytes;  /* of the struct that it fills */
    enum sizing sizing;
    int repetitions; /* 0 to choose by the size */
    bool needs_index;
    bool cpu_time; /* whether it is timed by the process's CPU clock */
    bool batched;  /* whether its family's run() heeds a trial's batch */
    bool local;    /* too brief for the clock, so that every timing repeats it */
};

/* One line of the report, before it is measured. */
struct trial {
    const struct team *team;
    const struct family *family;
    const struct call *call;
    const char *algorithm;
    bool with_peer;
    enum timing timing;
    int batch; /* calls in one run, each with its own input and result */
    size_t bytes;
    int count;  /* doubles in the vector, or in a block */
    int colors; /* that a split draws from */
    int groups; /* that one run makes; figures are given for each */
};

/* Calls that are driven alike. Both sides share the state that open() returns. */
struct family {
    const char *name;
    const struct call *calls;
    size_t length;
    void *(*open)(const struct trial *trial);
    /* Untimed: write new input for the next run. */
    void (*prepare)(void *state, uint32_t repetition);
    /* Timed, as is release(). */
    void (*run)(void *state, enum side side);
    /* Untimed, after release(): whether this member's results are right. All members call it. */
    bool (*check)(const void *state, enum side side);
    /* Free what run() made; NULL if it makes nothing. */
    void (*release)(void *state, enum side side);
    void (*close)(void *state);
};

extern const struct family collectives, nonblocking, constructors, lifetimes, live_groups, messages,
    patterns, holes, pending, sparse, indexing, progress;

/* The call's place in its family's table. */
static inline int trial_kind(const struct trial *trial)
{
    return (int)(trial->call - trial->family->calls);
}

#endif
