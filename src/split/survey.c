#include "split/survey.h"

#include <stdlib.h>

typedef struct {
    lw_phase phase;
    lw_survey *survey;
    const lw_split_input *input;
    lw_member_record own;
    lw_block_buffer texts[2];
} surveying;

typedef struct {
    const char *text;
    int *colour;
} name;

static lw_phase *share(lw_task *task, const lw_sample *sample, const void *mine,
                       const lw_block_buffer *all)
{
    return sample->gather ? sample->gather(task, &all->blocks, mine, all->base)
                          : lw_allgather_along(task, all, sample->line, mine, LW_NO_HOLDER);
}

lw_phase *lw_share_along(lw_task *task, const lw_sample *sample, const void *mine, void *all,
                         size_t bytes)
{
    if (sample->count == 0)
        return NULL;
    const lw_block_buffer buffer = {lw_equal_blocks(sample->count, bytes), all, 0, false};
    return share(task, sample, mine, &buffer);
}

/* Until the strings have come, a record's colour is the length of its string. */
static lw_phase *share_strings(lw_task *task, const lw_sample *sample, const char *mine,
                               lw_block_buffer *texts)
{
    size_t *starts = lw_alloc(task, ((size_t)sample->count + 1) * sizeof *starts);
    if (!starts || sample->count == 0)
        return NULL;
    starts[0] = 0;
    for (int i = 0; i < sample->count; i++)
        starts[i + 1] = starts[i] + (size_t)((int64_t)sample->records[i].colour + 1);
    const lw_blocks blocks = {
        .count = sample->count, .total = starts[sample->count], .starts = starts};
    *texts = lw_new_buffer(task, &blocks, 0, sample->count, false);
    return share(task, sample, mine, texts);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(((const name *)a)->text, ((const name *)b)->text);
}

static void colour_strings(lw_task *task, const surveying *s)
{
    const lw_sample *samples[] = {&s->survey->window, &s->survey->column};
    name *names =
        lw_alloc(task, ((size_t)samples[0]->count + (size_t)samples[1]->count) * sizeof *names);
    if (!names)
        return;
    size_t count = 0;
    for (int k = 0; k < 2; k++)
        for (int i = 0; i < samples[k]->count; i++)
            if (samples[k]->records[i].colour != LW_NO_COLOUR)
                names[count++] =
                    (name){lw_block_at(&s->texts[k], i), &samples[k]->records[i].colour};
    qsort(names, count, sizeof *names, by_text);
    for (size_t i = 0; i < count; i++)
        *names[i].colour =
            i == 0 ? 0 : *names[i - 1].colour + (by_text(&names[i - 1], &names[i]) != 0);
}

static lw_next step(lw_task *task, void *state, int turn)
{
    surveying *s = state;
    const lw_sample *window = &s->survey->window;
    const lw_sample *column = &s->survey->column;
    const char *string = s->input->string;
    if (turn == 0)
        return lw_run_both(s, lw_share_along(task, window, &s->own, window->records, sizeof s->own),
                           lw_share_along(task, column, &s->own, column->records, sizeof s->own),
                           s->input->by_string ? LW_MORE : LW_DONE);
    if (turn == 1)
        return lw_run_both(s, share_strings(task, window, string, &s->texts[0]),
                           share_strings(task, column, string, &s->texts[1]), LW_MORE);
    colour_strings(task, s);
    return LW_DONE;
}

static lw_sample new_sample(lw_task *task, int count, int shift)
{
    return (lw_sample){{lw_final_reach(count, LW_RADIX_4), shift, LW_RADIX_4},
                       count,
                       lw_alloc(task, (size_t)count * sizeof(lw_member_record)),
                       NULL};
}

lw_phase *lw_take_survey(lw_task *task, lw_survey *survey, const lw_split_input *input, bool whole)
{
    const int size = task->view->size;
    const int shift = (lw_scales(size) + 1) / 2;
    survey->window = new_sample(task, whole ? size : 1 << shift, 0);
    survey->column = whole ? (lw_sample){0} : new_sample(task, ((size - 1) >> shift) + 1, shift);
    if (whole && input->gather) {
        survey->window.gather = input->gather;
        survey->window.line.own = task->view->rank;
    }
    if (whole && !input->by_string)
        return lw_share_along(task, &survey->window, &input->record, survey->window.records,
                              sizeof input->record);
    lw_member_record own = input->record;
    if (input->by_string)
        own.colour = input->string ? (int)strlen(input->string) : LW_NO_COLOUR;
    return LW_PHASE(task, surveying, step, .survey = survey, .input = input, .own = own);
}

lw_entry lw_entry_of(const lw_view *view, const lw_sample *sample, int at)
{
    const lw_member_record *record = &sample->records[at];
    const int rank = lw_wrap(
        view->rank + (int64_t)(at - sample->line.own) * (1 << sample->line.shift), view->size);
    return (lw_entry){(uint64_t)((int64_t)record->key - INT32_MIN) << 32 | (uint64_t)rank,
                      record->colour, at};
}

/* A merge sort, several times as quick here as qsort. Returns the array that has the result. */
static lw_entry *sort(lw_entry *from, lw_entry *to, int64_t count)
{
    for (int64_t run = 1; run < count; run *= 2) {
        for (int64_t first = 0; first < count; first += 2 * run) {
            const int64_t middle = first + run < count ? first + run : count;
            const int64_t end = middle + run < count ? middle + run : count;
            int64_t a = first;
            int64_t b = middle;
            for (int64_t i = first; i < end; i++)
                to[i] = b == end || (a < middle && lw_precedes(&from[a], &from[b])) ? from[a++]
                                                                                    : from[b++];
        }
        lw_entry *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

lw_entry *lw_sort_window(lw_task *task, const lw_survey *survey, int colour, int *count)
{
    const lw_sample *window = &survey->window;
    lw_entry *entries = lw_alloc(task, 2 * (size_t)window->count * sizeof *entries);
    *count = 0;
    if (!entries)
        return NULL;
    for (int at = 0; at < window->count; at++) {
        const int its = window->records[at].colour;
        if (colour == LW_NO_COLOUR ? its != LW_NO_COLOUR : its == colour)
            entries[(*count)++] = lw_entry_of(task->view, window, at);
    }
    return sort(entries, entries + window->count, *count);
}
