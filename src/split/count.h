/* Finding a record's place among all records by counting, with no sort across members. */
#ifndef LW_SPLIT_COUNT_H
#define LW_SPLIT_COUNT_H

#include "split/survey.h"

/* The nearest record on one side, round the cycle of its colour. */
typedef struct {
    uint64_t gap; /* in order, less one; UINT64_MAX for none but the record itself */
    lw_peer peer;
} lw_nearest;

typedef struct {
    int total;   /* records that have a colour */
    int smaller; /* of a smaller colour */
    int same;    /* of this colour, itself included */
    int before;  /* of this colour, and earlier */
    lw_nearest nearest[2];
} lw_split_counts;

/* Find the place of the caller's own record among those that the windows hold. */
lw_phase *lw_count(lw_task *task, const lw_survey *survey, lw_split_counts *counts);

#endif
