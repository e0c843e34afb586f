/* A table gives a number for each position: the members' addresses, or their channels. It never
 * changes once it is made, so any number of groups and threads may share it.
 *
 * | Form | Example               | Memory  | Finding a value | Finding its position |
 * |------|-----------------------|---------|-----------------|----------------------|
 * | runs | 5 6 7 8 9, 0 2 4      | O(runs) | O(log runs)     | O(runs)              |
 * | grid | 1 2 3, 11 12 13, ...  | O(1)    | O(1)            | O(1)                 |
 * | list | 7 2 9 4               | O(size) | O(1)            | O(1), by a hash      |
 */
#ifndef LW_GROUP_TABLE_H
#define LW_GROUP_TABLE_H

#include "base/error.h"

#include <stdatomic.h>
#include <stdint.h>

typedef enum { LW_LIST, LW_RUNS, LW_GRID } lw_table_form;

/* Only a table whose values all differ can be asked for the position of one. */
typedef enum { LW_VALUES_DIFFER, LW_VALUES_MAY_REPEAT } lw_values_kind;

typedef struct {
    atomic_int holders;
    lw_table_form form;
    int size;
    int run_count;
    int cells[]; /* a list's values and then its hash slots, or the runs, or the grid */
} lw_table;

/* The values from position `start` on are first, first + step, ... until the next run starts. */
typedef struct {
    int start, first, step;
} lw_run_of_values;

enum { LW_MOST_DIMENSIONS = 4 };

/* A dimension adds (position / period % extent) * stride to a grid's first value. */
typedef struct {
    int period, extent, stride;
} lw_dimension;

typedef struct {
    int first;
    int dimension_count;
    lw_dimension dimensions[LW_MOST_DIMENSIONS]; /* the longest stride first */
} lw_grid;

int64_t lw_grid_value(const lw_grid *grid, int position);

/* Whether each stride is longer than all the shorter dimensions together. A table of values that
 * differ needs that of its grid, to find their positions. */
bool lw_grid_is_nested(const lw_grid *grid);

/* These make a table with one holder, or return NULL. */
lw_table *lw_table_of_runs(lw_error *error, int size, int count, const lw_run_of_values runs[]);
lw_table *lw_table_of_grid(lw_error *error, int size, const lw_grid *grid);

/* The caller writes the values into the cells. If they are to differ, it then hashes them. */
lw_table *lw_new_list(lw_error *error, int size, lw_values_kind kind);

/* Returns the first position whose value repeats an earlier one, or -1. */
int lw_hash_list(lw_table *list);

__attribute__((pure)) int lw_computed_value(const lw_table *table, int position);

static inline int lw_table_value(const lw_table *table, int position)
{
    return table->form == LW_LIST ? table->cells[position] : lw_computed_value(table, position);
}

/* The position of a value, or -1. */
int lw_table_position(const lw_table *table, int value);

/* The table's only run, or NULL if it has more or is of another form. */
static inline const lw_run_of_values *lw_only_run(const lw_table *table)
{
    return table->run_count == 1 ? (const lw_run_of_values *)table->cells : NULL;
}

/* These two accept NULL. */
void lw_table_hold(lw_table *table);
void lw_table_release(lw_table *table);

#endif
