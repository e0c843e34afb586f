#include "levels/arrangement.h"

#include "coll/allgather/allgather.h"

typedef struct {
    lw_phase phase;
    const lw_subgroups *subgroups;
    lw_arrangement *arrangement;
    lw_position *positions; /* by rank */
} arranging;

/* A counting sort of the ranks by run. */
static void sort(lw_arrangement *a, const lw_position positions[], int size)
{
    int *first = a->first_of_run;
    memset(first, 0, ((size_t)a->runs + 1) * sizeof *first);
    for (int rank = 0; rank < size; rank++)
        first[1 + (a->by_lane ? positions[rank].local : positions[rank].node)]++;
    for (int run = 0; run < a->runs; run++)
        first[run + 1] += first[run];
    a->in_rank_order = true;
    for (int rank = 0; rank < size; rank++) {
        const lw_position at = positions[rank];
        const int place = a->by_lane ? first[at.local] + at.node : first[at.node] + at.local;
        a->ranks[place] = rank;
        a->in_rank_order &= place == rank;
    }
}

static lw_next step(lw_task *task, void *state, int turn)
{
    arranging *s = state;
    const lw_placement *placement = &s->subgroups->placement;
    const int size = task->view->size;
    if (lw_is_regular(placement)) {
        for (int rank = 0; rank < size; rank++)
            s->positions[rank] = lw_position_of(placement, rank);
    } else if (turn == 0) {
        const lw_blocks blocks = lw_equal_blocks(size, sizeof(lw_position));
        return lw_run(
            s, lw_allgather_brucks(task, &blocks, &s->subgroups->own, s->positions, LW_RADIX_4),
            LW_MORE);
    }
    sort(s->arrangement, s->positions, size);
    return LW_DONE;
}

lw_phase *lw_arrange(lw_task *task, const lw_subgroups *subgroups, bool by_lane,
                     lw_arrangement *arrangement)
{
    const size_t size = (size_t)task->view->size;
    const int runs = by_lane ? subgroups->placement.most : subgroups->placement.nodes;
    *arrangement = (lw_arrangement){.by_lane = by_lane, .runs = runs};
    arrangement->first_of_run = lw_alloc(task, ((size_t)runs + 1) * sizeof(int));
    arrangement->ranks = lw_alloc(task, size * sizeof(int));
    return LW_PHASE(task, arranging, step, .subgroups = subgroups, .arrangement = arrangement,
                    .positions = lw_alloc(task, size * sizeof(lw_position)));
}

lw_runs lw_runs_of(lw_task *task, const lw_subgroups *subgroups, const lw_arrangement *arrangement,
                   const lw_blocks *blocks)
{
    const int *first = arrangement->first_of_run;
    const int own = arrangement->by_lane ? subgroups->own.local : subgroups->own.node;
    const int length = first[own + 1] - first[own];
    size_t *runs = lw_alloc(task, ((size_t)arrangement->runs + 1) * sizeof *runs);
    size_t *within = lw_alloc(task, ((size_t)length + 1) * sizeof *within);
    if (!within)
        return (lw_runs){.own_run_start = 0};
    size_t at = runs[0] = within[0] = 0;
    for (int run = 0; run < arrangement->runs; run++) {
        for (int place = first[run]; place < first[run + 1]; place++) {
            at += lw_one_block(blocks, arrangement->ranks[place]).bytes;
            if (run == own)
                within[place - first[run] + 1] = at - runs[run];
        }
        runs[run + 1] = at;
    }
    return (lw_runs){{.count = arrangement->runs, .total = at, .starts = runs},
                     {.count = length, .total = within[length], .starts = within},
                     runs[own]};
}

void lw_copy_to_arranged(const lw_arrangement *arrangement, const lw_blocks *blocks, char *arranged,
                         const char *ranked)
{
    for (int place = 0; place < blocks->count; place++) {
        const lw_byte_range block = lw_one_block(blocks, arrangement->ranks[place]);
        lw_copy_bytes(arranged, ranked + block.start, block.bytes);
        arranged += block.bytes;
    }
}

void lw_copy_from_arranged(const lw_arrangement *arrangement, const lw_blocks *blocks, char *ranked,
                           const char *arranged)
{
    for (int place = 0; place < blocks->count; place++) {
        const lw_byte_range block = lw_one_block(blocks, arrangement->ranks[place]);
        lw_copy_bytes(ranked + block.start, arranged, block.bytes);
        arranged += block.bytes;
    }
}
