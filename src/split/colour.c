/* The split by colour and key.
 *
 * A small group gathers all records, and each member sorts those of its colour. A larger one
 * counts, which gives each member its rank, its size and both neighbours, and then finds the far
 * neighbours: by pointer doubling or, in a private root, through mailboxes.
 *
 * Cost, with q = ceil(log2 P): q / 2 rounds and O(P) bytes when small. Otherwise about q / 2 rounds
 * and O(sqrt P) bytes, and then 3 rounds through mailboxes or up to q - 1 by doubling.
 */
#include "split/split.h"

#include "ring/link.h"
#include "split/mailbox.h"

typedef struct {
    lw_phase phase;
    const lw_split_input *input;
    lw_place *place;
    lw_survey survey;
    lw_split_counts counts;

    lw_view child;
} split;

static int own_colour(const split *s)
{
    return s->survey.window.records[s->survey.window.line.own].colour;
}

static lw_peer *list_members(lw_task *task, const split *s, const lw_entry *sorted)
{
    lw_peer *members = lw_alloc(task, (size_t)s->place->size * sizeof *members);
    for (int rank = 0; members && rank < s->place->size; rank++)
        members[rank] = s->survey.window.records[sorted[rank].at].peer;
    return members;
}

static void place_by_sorting(lw_task *task, const split *s)
{
    const lw_sample *window = &s->survey.window;
    lw_place *place = s->place;
    const lw_entry *sorted = lw_sort_window(task, &s->survey, own_colour(s), &place->size);
    if (!sorted)
        return;
    place->rank = 0;
    while (sorted[place->rank].at != window->line.own)
        place->rank++;
    place->known = lw_scales(place->size);
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        for (int scale = 0; scale < place->known; scale++)
            place->far[side][scale] =
                window->records[sorted[lw_rank_at(place->rank, place->size, side, scale)].at].peer;
    if (s->input->members)
        *s->input->members = list_members(task, s, sorted);
}

static lw_next small_step(lw_task *task, void *state, int turn)
{
    split *s = state;
    if (turn == 0)
        return lw_run(s, lw_take_survey(task, &s->survey, s->input, true), LW_MORE);
    if (own_colour(s) != LW_NO_COLOUR)
        place_by_sorting(task, s);
    return LW_DONE;
}

static lw_next find_far_neighbours(lw_task *task, split *s)
{
    const lw_split_counts *counts = &s->counts;
    const lw_peer self = s->input->record.peer;
    if (own_colour(s) != LW_NO_COLOUR)
        lw_place_between(s->place, counts->same, counts->before, counts->nearest[LW_LEFT].peer,
                         counts->nearest[LW_RIGHT].peer);
    if (task->view->self.channel == LW_ROOT_CHANNEL && s->input->algorithm == LW_MAILBOX)
        return lw_run(s, lw_mailbox(task, counts, self, s->place), LW_DONE);
    s->child = lw_view_of(s->place, task->view, self);
    return lw_run(s, lw_link(lw_on_view(task, &s->child)), LW_DONE);
}

static lw_next counting_step(lw_task *task, void *state, int turn)
{
    split *s = state;
    switch (turn) {
    case 0:
        return lw_run(s, lw_take_survey(task, &s->survey, s->input, false), LW_MORE);
    case 1:
        return lw_run(s, lw_count(task, &s->survey, &s->counts), LW_MORE);
    default:
        return find_far_neighbours(task, s);
    }
}

lw_phase *lw_split(lw_task *task, const lw_split_input *input, lw_place *place)
{
    place->size = place->rank = 0;
    return LW_PHASE(task, split, input->algorithm == LW_ONE_ALLGATHER ? small_step : counting_step,
                    .input = input, .place = place);
}
