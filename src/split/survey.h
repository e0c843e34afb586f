/* The records that a member sets against each other to split a group.
 *
 * Member i gathers a *window* of m records of members next to it, and a *column* of the n = ceil(P
 * / m) records of members a multiple of m away. Over all members, windows and columns pair every
 * record with every other. m is about sqrt(P), or in a small group P itself, with no column.
 */
#ifndef LW_SPLIT_SURVEY_H
#define LW_SPLIT_SURVEY_H

#include "coll/allgather/allgather.h"

enum { LW_NO_COLOUR = -1 };

typedef struct {
    int colour, key;
    lw_peer peer; /* in the new group */
} lw_member_record;

typedef struct {
    lw_line line;
    int count;
    lw_member_record *records;
    lw_allgather_algorithm *gather; /* unless NULL, it has all members, in rank order */
} lw_sample;

typedef struct {
    lw_sample window, column;
} lw_survey;

/* A member's record and, in a split by strings, the string that stands for its colour. */
typedef struct {
    lw_member_record record;
    bool by_string;
    const char *string;
    lw_algorithm algorithm; /* never LW_AUTO */
    /* These two are for LW_ONE_ALLGATHER, and may be NULL. */
    lw_allgather_algorithm *gather;
    lw_peer **members; /* gets a list of the new group's, in scratch memory */
} lw_split_input;

/* Fill in a survey, with a window of all members if `whole`. Strings become colours that compare
 * as they do, though only within this member's survey, and that count from 0. */
lw_phase *lw_take_survey(lw_task *task, lw_survey *survey, const lw_split_input *input, bool whole);

/* Send `mine`, of `bytes`, round a sample's line, into an array like its records. */
lw_phase *lw_share_along(lw_task *task, const lw_sample *sample, const void *mine, void *all,
                         size_t bytes);

/* A record in the order of the split: by colour, and then by key and rank as one number. */
typedef struct {
    uint64_t order;
    int colour;
    int at; /* in its sample */
} lw_entry;

lw_entry lw_entry_of(const lw_view *view, const lw_sample *sample, int at);

static inline bool lw_precedes(const lw_entry *a, const lw_entry *b)
{
    return a->colour != b->colour ? a->colour < b->colour : a->order < b->order;
}

/* The window's entries of one colour, or of all for LW_NO_COLOUR, sorted, in scratch memory. */
lw_entry *lw_sort_window(lw_task *task, const lw_survey *survey, int colour, int *count);

#endif
