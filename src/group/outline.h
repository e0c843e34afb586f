/* An outline describes a sequence of numbers in O(1) bytes, well enough to choose its table.
 *
 * A *break* is position 0, or a position where the step to the next value differs from the step
 * before. It is written as the run that starts there. An outline keeps the first breaks, and the
 * first break with each of the first few steps.
 *
 *     values  1 2 3 11 12 13 21 22 23
 *     breaks  (0: 1, +1)  (2: 3, +8)  (3: 11, +1)  (5: 13, +8)  (6: 21, +1)
 *
 * If it has all the breaks, they give the runs. If not, the first place of each step suggests a
 * grid, which must then be checked. Outlines of parts of a sequence can be merged in any order, and
 * the parts may overlap. No value may be negative, so that every step fits in an int.
 */
#ifndef LW_GROUP_OUTLINE_H
#define LW_GROUP_OUTLINE_H

#include "group/table.h"

enum {
    LW_MOST_BREAKS = 32, /* enough for 16 runs and the jumps between them */
    /* One more break, and one more step, show that there are too many. */
    LW_OUTLINE_STEPS = LW_MOST_DIMENSIONS + 1,
    LW_OUTLINE_BREAKS = LW_MOST_BREAKS + LW_OUTLINE_STEPS
};

/* With both counts 0 it is empty. */
typedef struct {
    int break_count, step_count;
    int first_with_step[LW_OUTLINE_STEPS]; /* places in `breaks` */
    lw_run_of_values breaks[LW_OUTLINE_BREAKS];
} lw_outline;

static inline void lw_clear_outline(lw_outline *outline)
{
    outline->break_count = outline->step_count = 0;
}

/* Add a position of a sequence of `size`, if it is a break. Positions are added in rising order.
 * `before` is ignored at the first position, and `after` at the last. */
void lw_outline_position(lw_outline *outline, int size, int position, int before, int value,
                         int after);

/* Add the breaks of another outline. */
void lw_merge_outline(lw_outline *outline, int count, const lw_run_of_values breaks[]);

/* The rest are for the outline of a whole sequence. */
static inline bool lw_has_all_breaks(const lw_outline *outline)
{
    return outline->break_count <= LW_MOST_BREAKS;
}

/* For an outline that has all the breaks. Returns NULL if there is no memory. */
lw_table *lw_table_of_outline(lw_error *error, const lw_outline *outline, int size);

/* Whether the sequence may be a grid. If so, this gives the grid. */
bool lw_guess_grid(const lw_outline *outline, int size, lw_values_kind kind, lw_grid *grid);

/* The best table for a sequence that the caller has whole, or NULL if there is no memory. */
lw_table *lw_table_of_values(lw_error *error, int size, const int values[], lw_values_kind kind);

#endif
