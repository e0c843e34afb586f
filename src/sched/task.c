#include "sched/task.h"

typedef struct lw_block {
    struct lw_block *next;
    size_t bytes;
    max_align_t memory[];
} lw_block;

void *lw_alloc_heap(lw_task *task, size_t bytes)
{
    if (lw_failed(task))
        return NULL;
    const size_t whole = bytes < PTRDIFF_MAX ? sizeof(lw_block) + bytes : bytes;
    lw_block *block = lw_pool_take(&task->error, whole);
    if (!block)
        return NULL;
    block->next = task->scratch.heap;
    block->bytes = whole;
    task->scratch.heap = block;
    return block->memory;
}

void lw_rewind(lw_task *task, lw_scratch mark)
{
    while (task->scratch.heap != mark.heap) {
        lw_block *block = task->scratch.heap;
        task->scratch.heap = block->next;
        lw_pool_give(block, block->bytes);
    }
    task->scratch = mark;
}

typedef struct {
    lw_phase phase;
    lw_phase *first, *second;
} sequence;

static lw_next sequence_step(lw_task *task, void *state, int turn)
{
    sequence *s = state;
    (void)task;
    return turn == 0 ? lw_run(s, s->first, LW_MORE) : lw_run(s, s->second, LW_DONE);
}

lw_phase *lw_sequence(lw_task *task, lw_phase *first, lw_phase *second)
{
    return first ? LW_PHASE(task, sequence, sequence_step, .first = first, .second = second)
                 : second;
}
