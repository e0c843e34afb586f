/* A member notes the place of each record of its column within its window. Running the column's
 * gather backwards adds up the notes at their owners.
 *
 * Window entry a and column entry b, counted from the right, are a + bm places apart, plus a
 * constant. Taking the pairs with a + bm < P therefore takes each distance round the ring once.
 *
 *     P = 7, m = 4, n = 2:  the right column entry meets the whole window, the left its first three
 *
 * Cost: ceil(log4 n) rounds, n - 1 notes of 48 bytes, and one sort of m records.
 */
#include "split/count.h"

#include "coll/reduce_scatter/reduce_scatter.h"

typedef struct {
    lw_phase phase;
    const lw_survey *survey;
    lw_split_counts *result;
    lw_split_counts *notes;
} counting;

static void add_notes(void *out, const void *left, const void *right, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof(lw_split_counts); i++) {
        const lw_split_counts *a = (const lw_split_counts *)left + i;
        const lw_split_counts *b = (const lw_split_counts *)right + i;
        lw_split_counts sum = {a->total + b->total,
                               a->smaller + b->smaller,
                               a->same + b->same,
                               a->before + b->before,
                               {{0}}};
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
            sum.nearest[side] =
                (a->nearest[side].gap < b->nearest[side].gap ? a : b)->nearest[side];
        ((lw_split_counts *)out)[i] = sum;
    }
}

static int preceding(const lw_entry *sorted, int count, int colour, uint64_t order)
{
    const lw_entry probe = {.order = order, .colour = colour};
    int low = 0;
    while (low < count) {
        const int middle = low + (count - low) / 2;
        if (lw_precedes(&sorted[middle], &probe))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static lw_split_counts note(const lw_survey *survey, const lw_entry *sorted, int count,
                            lw_entry subject)
{
    const int first = preceding(sorted, count, subject.colour, 0);
    const int end = preceding(sorted, count, subject.colour, UINT64_MAX);
    const int place = preceding(sorted, count, subject.colour, subject.order);
    lw_split_counts counts = {
        count, first, end - first, place - first, {{.gap = UINT64_MAX}, {.gap = UINT64_MAX}}};
    if (first < end) {
        const int after = place + (place < end && sorted[place].order == subject.order);
        const lw_entry *left = &sorted[(place > first ? place : end) - 1];
        const lw_entry *right = &sorted[after < end ? after : first];
        /* The subtractions wrap round the cycle. */
        counts.nearest[LW_LEFT] =
            (lw_nearest){subject.order - left->order - 1, survey->window.records[left->at].peer};
        counts.nearest[LW_RIGHT] =
            (lw_nearest){right->order - subject.order - 1, survey->window.records[right->at].peer};
    }
    return counts;
}

static void take_notes(lw_task *task, const counting *s)
{
    const lw_survey *survey = s->survey;
    const lw_sample *column = &survey->column;
    int count = 0;
    lw_entry *sorted = lw_sort_window(task, survey, LW_NO_COLOUR, &count);
    for (int at = 1; at < column->count; at++)
        s->notes[at] = note(survey, sorted, count, lw_entry_of(task->view, column, at));

    const int reach = task->view->size - (column->count - 1) * survey->window.count;
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (sorted[i].at < reach)
            sorted[kept++] = sorted[i];
    s->notes[0] = note(survey, sorted, kept, lw_entry_of(task->view, column, 0));
}

static lw_next step(lw_task *task, void *state, int turn)
{
    static const lw_fold adding = {.kernel = add_notes};
    counting *s = state;
    const lw_sample *column = &s->survey->column;
    if (turn == 0) {
        take_notes(task, s);
        const lw_block_buffer notes = {lw_equal_blocks(column->count, sizeof(lw_split_counts)),
                                       (char *)s->notes, 0, false};
        return lw_run(s, lw_reduce_scatter_along(task, &notes, column->line, &adding), LW_MORE);
    }
    *s->result = s->notes[column->line.own];
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        if (s->result->nearest[side].gap == UINT64_MAX)
            s->result->nearest[side].peer = column->records[column->line.own].peer;
    return LW_DONE;
}

lw_phase *lw_count(lw_task *task, const lw_survey *survey, lw_split_counts *counts)
{
    return LW_PHASE(task, counting, step, .survey = survey, .result = counts,
                    .notes =
                        lw_alloc(task, (size_t)survey->column.count * sizeof(lw_split_counts)));
}
