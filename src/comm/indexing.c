/* Indexing a group without listing its members, where they follow a pattern.
 *
 * A member knows its two neighbours, so it knows whether a run of addresses or of channels breaks
 * at its rank. The barrier's rounds merge the members' outlines (group/outline.h), and leave all
 * with the same. So all take the same way from there:
 *
 * - If the outlines have all the breaks, the runs are known.
 * - If they suggest a grid, each member checks its own place in it, and the same rounds tell all
 *   whether any has found it wrong.
 * - If there is no grid or it is wrong, an allgather lists the members.
 *
 * A small group goes straight to the allgather, which takes the same rounds as the outlines.
 *
 * Cost: ceil(log4 P) rounds of three messages of O(1) bytes for runs, and twice that for a grid.
 * An irregular group pays for the outlines and for an allgather of 8 bytes a member.
 */
#include "comm/indexing.h"

#include "coll/allgather/directory.h"
#include "coll/pattern/window.h"
#include "group/outline.h"
#include "sched/message.h"

typedef enum { ADDRESSES, CHANNELS, FIELDS } field;

static const lw_values_kind kind_of[FIELDS] = {LW_VALUES_DIFFER, LW_VALUES_MAY_REPEAT};

static int field_of(lw_peer peer, field which)
{
    return which == ADDRESSES ? peer.address : peer.channel;
}

/* A view with a place shows a child that a split has yet to make. */
static bool is_lacking(const lw_task *task, field which)
{
    const lw_view *view = task->view;
    if (which == ADDRESSES)
        return !lw_is_indexed(view);
    return lw_channels_differ(view->place ? LW_CHILD : task->group->kind, task->group->family);
}

/* What a member knows, and tells its neighbours. Only the breaks in use are sent. */
typedef struct {
    uint32_t mark; /* tells it from the message of a member that is in another call */
    uint16_t grid_is_wrong;
    uint8_t break_counts[FIELDS];
    lw_run_of_values breaks[FIELDS * LW_OUTLINE_BREAKS];
} report;

enum { MARK = 0x6c776978 };

typedef struct {
    lw_outline outlines[FIELDS];
    bool grid_is_wrong;
    report out, in[LW_MOST_PIECES];
} findings;

typedef struct {
    lw_phase phase;
    findings *found;
    bool with_outlines;
    int due; /* reports */
} spreading;

static void read_report(findings *found, const report *in)
{
    const lw_run_of_values *breaks = in->breaks;
    found->grid_is_wrong |= in->grid_is_wrong != 0;
    for (field f = ADDRESSES; f < FIELDS; f++) {
        lw_merge_outline(&found->outlines[f], in->break_counts[f], breaks);
        breaks += in->break_counts[f];
    }
}

/* Returns its length in bytes. */
static size_t write_report(const findings *found, bool with_outlines, report *out)
{
    size_t used = 0;
    out->mark = MARK;
    out->grid_is_wrong = found->grid_is_wrong;
    for (field f = ADDRESSES; f < FIELDS; f++) {
        const size_t count = with_outlines ? (size_t)found->outlines[f].break_count : 0;
        out->break_counts[f] = (uint8_t)count;
        memcpy(out->breaks + used, found->outlines[f].breaks, count * sizeof *out->breaks);
        used += count;
    }
    return offsetof(report, breaks) + used * sizeof *out->breaks;
}

static bool is_report(lw_task *task, const report *in)
{
    return in->mark == MARK ||
           LW_FAIL(&task->error, MPI_ERR_OTHER,
                   "a message of another call came; the members' calls differ, and LWGRP_CHECK=1 "
                   "says how");
}

static lw_next spreading_step(lw_task *task, void *state, int round)
{
    spreading *s = state;
    findings *found = s->found;
    for (int i = 0; i < s->due && is_report(task, &found->in[i]); i++)
        read_report(found, &found->in[i]);
    if (round == lw_rounds(task->view->size, LW_RADIX_4))
        return LW_DONE;

    lw_piece pieces[LW_MOST_PIECES];
    const size_t bytes = write_report(found, s->with_outlines, &found->out);
    s->due = lw_pieces(task->view->size, LW_RADIX_4, round, pieces);
    for (int i = 0; i < s->due; i++) {
        found->in[i].mark = 0;
        lw_recv_up_to(task, lw_neighbour(task->view, pieces[i].side, pieces[i].scale),
                      &found->in[i], sizeof found->in[i]);
    }
    for (int i = 0; i < s->due; i++)
        lw_send_to(task, lw_opposite(pieces[i].side), pieces[i].scale, &found->out, bytes);
    return LW_MORE;
}

/* A table is NULL if the task has failed. */
static void take_table(lw_index *index, field which, lw_table *table)
{
    if (table && which == ADDRESSES)
        lw_index_take_addresses(index, table);
    else if (table)
        lw_index_take_channels(index, table);
}

typedef struct {
    lw_phase phase;
    lw_index *index;
} listing;

static lw_next listing_step(lw_task *task, void *state, int turn)
{
    const listing *s = state;
    const int size = task->view->size;
    int *values = lw_alloc(task, (size_t)size * sizeof *values);
    (void)turn;
    for (field f = ADDRESSES; f < FIELDS && !lw_failed(task); f++) {
        if (!is_lacking(task, f))
            continue;
        for (int rank = 0; rank < size; rank++)
            values[rank] = field_of(lw_member(task, rank), f);
        take_table(s->index, f, lw_table_of_values(&task->error, size, values, kind_of[f]));
    }
    return LW_DONE;
}

static lw_phase *list_members(lw_task *task, lw_index *index)
{
    return lw_with_directory(task, LW_PHASE(task, listing, listing_step, .index = index));
}

typedef struct {
    lw_phase phase;
    lw_index *index;
    findings *found;
    lw_grid grids[FIELDS];
} indexing;

/* The outline of a field that is not lacking stays empty. */
static lw_phase *spread_outlines(lw_task *task, findings *found)
{
    const lw_view *view = task->view;
    const lw_peer left = lw_neighbour(view, LW_LEFT, 0);
    const lw_peer right = lw_neighbour(view, LW_RIGHT, 0);
    found->grid_is_wrong = false;
    for (field f = ADDRESSES; f < FIELDS; f++) {
        lw_clear_outline(&found->outlines[f]);
        if (is_lacking(task, f))
            lw_outline_position(&found->outlines[f], view->size, view->rank, field_of(left, f),
                                field_of(view->self, f), field_of(right, f));
    }
    return LW_PHASE(task, spreading, spreading_step, .found = found, .with_outlines = true);
}

/* Guess a grid for each field with too many breaks, and have all members check their places. */
static lw_next check_grids(lw_task *task, indexing *s)
{
    const lw_view *view = task->view;
    findings *found = s->found;
    bool has_guessed = false;
    for (field f = ADDRESSES; f < FIELDS; f++) {
        if (lw_has_all_breaks(&found->outlines[f]))
            continue;
        if (!lw_guess_grid(&found->outlines[f], view->size, kind_of[f], &s->grids[f]))
            return lw_run(s, list_members(task, s->index), LW_DONE);
        found->grid_is_wrong |= lw_grid_value(&s->grids[f], view->rank) != field_of(view->self, f);
        has_guessed = true;
    }
    return lw_run(s, has_guessed ? LW_PHASE(task, spreading, spreading_step, .found = found) : NULL,
                  LW_MORE);
}

static void make_tables(lw_task *task, const indexing *s)
{
    const int size = task->view->size;
    for (field f = ADDRESSES; f < FIELDS && !lw_failed(task); f++) {
        const lw_outline *outline = &s->found->outlines[f];
        if (!lw_has_all_breaks(outline))
            take_table(s->index, f, lw_table_of_grid(&task->error, size, &s->grids[f]));
        else if (is_lacking(task, f))
            take_table(s->index, f, lw_table_of_outline(&task->error, outline, size));
    }
}

enum { SPREAD_OUTLINES, CHECK_GRIDS, MAKE_TABLES };

static lw_next step(lw_task *task, void *state, int stage)
{
    indexing *s = state;
    if (stage == SPREAD_OUTLINES)
        return lw_run(s, spread_outlines(task, s->found), LW_MORE);
    if (stage == CHECK_GRIDS)
        return check_grids(task, s);
    if (s->found->grid_is_wrong)
        return lw_run(s, list_members(task, s->index), LW_DONE);
    make_tables(task, s);
    return LW_DONE;
}

lw_phase *lw_complete_index(lw_task *task, lw_index *index)
{
    if (lw_knows_all(task->view) || lw_directory_of(task->view, task->scratch.directories) ||
        (size_t)task->view->size <= lw_limit(LW_SPLIT_SMALL))
        return list_members(task, index);
    return LW_PHASE(task, indexing, step, .index = index,
                    .found = lw_alloc(task, sizeof(findings)));
}
