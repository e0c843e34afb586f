#include "sched/op.h"

#include <stdlib.h>

typedef struct lw_block {
    struct lw_block *next;
    max_align_t memory[];
} lw_block;

void *lw_alloc_heap(lw_op *op, size_t bytes)
{
    if (lw_failed(op))
        return NULL;
    lw_block *block = lw_malloc(op->error, bytes < PTRDIFF_MAX ? sizeof *block + bytes : bytes);
    if (!block)
        return NULL;
    block->next = op->scratch.heap;
    op->scratch.heap = block;
    return block->memory;
}

void lw_rewind(lw_op *op, lw_scratch mark)
{
    while (op->scratch.heap != mark.heap) {
        lw_block *block = op->scratch.heap;
        op->scratch.heap = block->next;
        free(block);
    }
    op->scratch = mark;
}

typedef struct {
    lw_phase phase;
    lw_phase *first, *second;
} sequence;

static lw_next sequence_step(lw_op *op, void *state, int turn)
{
    sequence *s = state;
    (void)op;
    return turn == 0 ? lw_run(s, s->first, LW_MORE) : lw_run(s, s->second, LW_DONE);
}

lw_phase *lw_sequence(lw_op *op, lw_phase *first, lw_phase *second)
{
    return first ? LW_PHASE(op, sequence, sequence_step, .first = first, .second = second) : second;
}

/* Take a phase through one round. Returns whether it has ended, with nothing in flight. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as phases nest */
static bool advance(lw_op *op, lw_phase *phase)
{
    for (;;) {
        for (int i = 0; i < 2; i++)
            if (phase->nested[i] && advance(op, phase->nested[i]))
                phase->nested[i] = NULL;
        if (phase->nested[0] || phase->nested[1] || lw_failed(op))
            return false;
        if (phase->done)
            return true;

        const unsigned before = op->posted;
        phase->done = phase->step(op, phase, phase->turn++) == LW_DONE;
        /* An empty round counts too, so that phases side by side stay in step. */
        if (!phase->nested[0] && !phase->nested[1])
            return phase->done && op->posted == before;
    }
}

/* MPI cannot take back a send, so those are waited for: their buffers are about to be freed. */
static void give_up(lw_op *op)
{
    for (unsigned i = op->waited; i != op->posted; i++)
        if (op->receives[i % LW_MOST_REQUESTS])
            MPI_Cancel(&op->requests[i % LW_MOST_REQUESTS]);
    op->phase = NULL;
    op->lag = 0;
}

MPI_Request *lw_op_await(lw_op *op)
{
    for (;;) {
        if (op->phase && lw_failed(op))
            give_up(op);
        if (op->posted - op->waited > op->lag)
            return &op->requests[op->waited % LW_MOST_REQUESTS];
        if (!op->phase)
            break;
        op->lag = 0;
        if (advance(op, op->phase) && !lw_failed(op))
            op->phase = NULL;
    }
    if (op->scratch.heap)
        lw_rewind(op, (lw_scratch){0});
    return NULL;
}
