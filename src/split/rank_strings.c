/* Numbering the distinct strings.
 *
 * A small group's survey has numbered them already. A larger one counts twice: first to find each
 * string's first holder, and then those holders alone.
 *
 * Cost: about 1.25 log2 P rounds; the strings of O(sqrt P) members, sent once.
 */
#include "split/count.h"
#include "split/split.h"

typedef struct {
    lw_phase phase;
    lw_split_input input;
    int *groups, *id;
    lw_survey survey;
    lw_split_counts counts;
    bool first;
    bool *firsts; /* of the window's members */
} ranking;

static lw_next small_step(lw_task *task, void *state, int turn)
{
    ranking *s = state;
    const lw_sample *window = &s->survey.window;
    if (turn == 0)
        return lw_run(s, lw_take_survey(task, &s->survey, &s->input, true), LW_MORE);
    *s->id = window->records[window->line.own].colour;
    *s->groups = 0;
    for (int at = 0; at < window->count; at++)
        if (window->records[at].colour >= *s->groups)
            *s->groups = window->records[at].colour + 1;
    return LW_DONE;
}

static lw_next counting_step(lw_task *task, void *state, int turn)
{
    ranking *s = state;
    const lw_sample *window = &s->survey.window;
    switch (turn) {
    case 0:
        return lw_run(s, lw_take_survey(task, &s->survey, &s->input, false), LW_MORE);
    case 1:
        return lw_run(s, lw_count(task, &s->survey, &s->counts), LW_MORE);
    case 2:
        s->first = s->counts.before == 0;
        s->firsts = lw_alloc(task, (size_t)window->count * sizeof(bool));
        return lw_run(s, lw_share_along(task, window, &s->first, s->firsts, sizeof(bool)), LW_MORE);
    case 3:
        for (int at = 0; at < window->count; at++)
            if (!s->firsts[at])
                window->records[at].colour = LW_NO_COLOUR;
        return lw_run(s, lw_count(task, &s->survey, &s->counts), LW_MORE);
    default:
        *s->id = s->counts.smaller;
        *s->groups = s->counts.total;
        return LW_DONE;
    }
}

lw_phase *lw_rank_strings(lw_task *task, const char *string, int *groups, int *id)
{
    return LW_PHASE(task, ranking,
                    lw_tuned_split(task->view, lw_limit(LW_SPLIT_SMALL)) == LW_ONE_ALLGATHER
                        ? small_step
                        : counting_step,
                    .input = {.by_string = true, .string = string}, .groups = groups, .id = id);
}
