/* A resumable operation: the one form in which every algorithm is written.
 *
 * An algorithm is a *phase*: a state struct that begins with an lw_phase, and a step function. A
 * step consumes the round just finished, then either posts the next round's messages or names
 * other phases to run, and never waits. The same steps serve blocking and non-blocking calls.
 *
 * Errors are sticky. After one, allocation gives NULL, posting does nothing and no step runs, so
 * a step need only test the memory that it is about to touch. A NULL phase has nothing to do.
 */
#ifndef LW_SCHED_OP_H
#define LW_SCHED_OP_H

#include "group/view.h"

#include <stdalign.h>
#include <string.h>

typedef struct lw_op lw_op;

typedef enum {
    LW_MORE, /* step again when what was posted, or the phases named, have finished */
    LW_DONE  /* the phase ends when they have */
} lw_next;

/* turn counts the phase's earlier steps. */
typedef lw_next lw_step(lw_op *op, void *state, int turn);

typedef struct lw_phase {
    lw_step *step;
    struct lw_phase *nested[2];
    int turn;
    bool done;
} lw_phase;

/* Scratch memory lives until the operation ends, or is rewound to an earlier copy of this. */
typedef struct {
    char *next, *end; /* what is left of the driver's arena */
    struct lw_block *heap;
    const lw_peer *directory; /* of all members, once a phase has gathered it */
} lw_scratch;

/* The widest round is a message each way with every neighbour. */
enum { LW_MOST_REQUESTS = 128 };

struct lw_op {
    const lw_view *view; /* a split changes it to the new group's */
    lw_error *error;
    lw_phase *phase;
    lw_scratch scratch;
    unsigned posted, waited;
    unsigned lag; /* a step may set it: how many of the newest messages may stay in flight */
    bool settled; /* no message has been posted, or all members are known to stop here */
    MPI_Request requests[LW_MOST_REQUESTS];
    bool receives[LW_MOST_REQUESTS];
};

static inline bool lw_failed(const lw_op *op)
{
    return op->error->code != LWGRP_SUCCESS;
}

void *lw_alloc_heap(lw_op *op, size_t bytes);

/* Scratch memory, aligned for any type. */
static inline void *lw_alloc(lw_op *op, size_t bytes)
{
    char *memory = op->scratch.next;
    if (bytes >= (size_t)(op->scratch.end - memory) || lw_failed(op))
        return lw_alloc_heap(op, bytes);
    op->scratch.next += (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    return memory;
}

void lw_rewind(lw_op *op, lw_scratch mark);

static inline void *lw_keep(lw_op *op, const void *value, size_t bytes)
{
    void *memory = lw_alloc(op, bytes);
    return memory ? memcpy(memory, value, bytes) : NULL;
}

/* A new phase of state type T. It is NULL if any allocation so far has failed. */
#define LW_PHASE(op, T, function, ...) \
    lw_keep(op, &(T){.phase.step = (function), __VA_ARGS__}, sizeof(T))

/* For a step to return: run two phases, round for round, and then go on as `then` says. */
static inline lw_next lw_run_both(void *state, lw_phase *first, lw_phase *second, lw_next then)
{
    lw_phase *phase = state;
    phase->nested[0] = first;
    phase->nested[1] = second;
    return then;
}

static inline lw_next lw_run(void *state, lw_phase *nested, lw_next then)
{
    return lw_run_both(state, nested, NULL, then);
}

/* A phase that runs one phase and then another. */
lw_phase *lw_sequence(lw_op *op, lw_phase *first, lw_phase *second);

/* For drivers. The arena is aligned for any type, and its size is a multiple of that. */
static inline void lw_op_init(lw_op *op, const lw_view *view, lw_error *error, char *arena,
                              size_t bytes)
{
    op->view = view;
    op->error = error;
    op->scratch = (lw_scratch){.end = arena + bytes};
    op->scratch.next = arena;
    op->posted = op->waited = op->lag = 0;
    op->settled = true;
}

/* Step until there is a request to wait for. NULL when the operation has ended, well or badly,
 * with nothing in flight and its scratch memory freed. */
MPI_Request *lw_op_await(lw_op *op);

/* That request has completed, with this result. */
static inline void lw_op_completed(lw_op *op, int result)
{
    const bool receive = op->receives[op->waited++ % LW_MOST_REQUESTS];
    lw_mpi(op->error, result, receive ? "a receive" : "a send");
}

#endif
