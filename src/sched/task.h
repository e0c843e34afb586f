/* A task: one collective or split in progress, blocking or not.
 *
 * A task runs *phases*, the one form in which every algorithm is written. A phase is a state struct
 * that begins with an lw_phase, and a step function. A step uses the round that has just finished.
 * Then it posts the next round's messages or names other phases to run. It never waits.
 *
 * The first error stays. After it, allocation gives NULL, posting does nothing and no step runs, so
 * a step need only test the memory that it is about to touch. A NULL phase has nothing to do.
 */
#ifndef LW_SCHED_TASK_H
#define LW_SCHED_TASK_H

#include "base/choices.h"
#include "base/pool.h"
#include "group/group.h"
#include "transport/transport.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

typedef struct lw_task lw_task;

typedef enum {
    LW_MORE, /* step again when what was posted, or the phases named, have finished */
    LW_DONE  /* the phase ends when they have */
} lw_next;

/* turn counts the phase's earlier steps. */
typedef lw_next lw_step(lw_task *task, void *state, int turn);

typedef struct lw_phase {
    lw_step *step;
    const lw_view *view; /* the group that it runs on */
    struct lw_phase *nested[2];
    int turn;
    bool done;
} lw_phase;

/* Make the task's first phase from its arguments, which stay in place until the task ends. */
typedef lw_phase *lw_begin(lw_task *task, void *args);

/* Runs once, after the task, whether that succeeded, failed or never began. `quiet` says that no
 * message of it can be on its way. An error that it records leaves the group usable. */
typedef void lw_conclude(lw_error *error, const lw_view *view, void *args, bool quiet);

/* A user's operations cannot be told apart across processes, except in whether they commute. */
enum { LW_USER_COMMUTING = LW_OPERATORS, LW_USER_ORDERED };

/* What all members of a call must share, for LWGRP_CHECK. What does not apply is zero. */
typedef struct {
    const char *call;
    const lw_site *site; /* of the caller alone, or NULL */
    lw_algorithm algorithm;
    int root;
    int operation; /* an lw_operator, or one of the two above */
    int bins;
    uint64_t bytes;
    uint64_t digest; /* of an array of sizes */
} lw_call_signature;

/* Scratch memory lives until the task ends, or is rewound to an earlier copy of this. */
typedef struct {
    char *next; /* in the arena */
    struct lw_block *heap;
    const struct lw_directory *directories; /* of the views whose members have been gathered */
} lw_scratch;

struct lw_task {
    /* What to do. */
    const char *function;
    lw_view whole;   /* the group that the call is on */
    lw_group *group; /* NULL on a descriptor */
    lw_begin *begin;
    lw_conclude *conclude; /* may be NULL */
    struct lw_held_types *held;
    lw_begin *after_check; /* these two are set under LWGRP_CHECK only */
    lw_call_signature signature;

    /* How far it has come. */
    void *args;
    bool queued;         /* it belongs to a non-blocking call */
    const lw_view *view; /* that of the phase that is being stepped or made */
    lw_phase *phase;
    lw_scratch scratch;
    lw_tiers *tiers; /* of the group, within a two-level collective */
    char *arena_end;
    struct lw_message *oldest, *newest; /* of the messages in flight */
    struct lw_message *spare;
    struct lw_direct_message *list; /* room for a short round; NULL if it may not block in MPI */
    int listed;
    lw_handler_kind handler; /* of the communicator; LW_NO_HANDLER until that is needed */
    lw_poster poster;
    uint64_t posted;
    unsigned lag;  /* how many of the newest messages may stay in flight at the next step */
    bool lagging;  /* messages of earlier steps are still in flight during this one */
    bool all_stop; /* all members are known to fail at this same point */

    lw_error error;
};

static inline bool lw_failed(const lw_task *task)
{
    return task->error.code != LWGRP_SUCCESS;
}

void *lw_alloc_heap(lw_task *task, size_t bytes);

/* Scratch memory, aligned for any type. */
static inline void *lw_alloc(lw_task *task, size_t bytes)
{
    char *memory = task->scratch.next;
    if (bytes >= (size_t)(task->arena_end - memory) || lw_failed(task))
        return lw_alloc_heap(task, bytes);
    task->scratch.next += (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    return memory;
}

void lw_rewind(lw_task *task, lw_scratch mark);

static inline void *lw_keep(lw_task *task, const void *value, size_t bytes)
{
    void *memory = lw_alloc(task, bytes);
    return memory ? memcpy(memory, value, bytes) : NULL;
}

/* A new phase of state type T, on the task's view. It is NULL if any allocation has failed. */
#define LW_PHASE(task, T, function, ...) \
    lw_keep(task, &(T){.phase = {.step = (function), .view = (task)->view}, __VA_ARGS__}, sizeof(T))

static inline lw_phase *lw_stateless_phase(lw_task *task, lw_step *step)
{
    return lw_keep(task, &(lw_phase){.step = step, .view = task->view}, sizeof(lw_phase));
}

/* Make the rest of this step's phases run on another group: lw_link(lw_on_view(task, &child)).
 * The view must stay in place until they end. Returns task. */
static inline lw_task *lw_on_view(lw_task *task, const lw_view *view)
{
    task->view = view;
    return task;
}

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

/* A phase that runs two phases, round for round. */
static inline lw_phase *lw_side_by_side(lw_task *task, lw_phase *first, lw_phase *second)
{
    if (!first || !second)
        return first ? first : second;
    return lw_keep(task, &(lw_phase){.nested = {first, second}, .done = true}, sizeof(lw_phase));
}

/* A phase that runs one phase and then another. */
lw_phase *lw_sequence(lw_task *task, lw_phase *first, lw_phase *second);

#endif
