#include "group/outline.h"

#include <stdlib.h>
#include <string.h>

/* A list is quicker to read than runs, and little larger where they are shorter than this. */
enum { SHORTEST_MEAN_RUN = 4 };

static const lw_run_of_values *first_with_step(const lw_outline *outline, int which)
{
    return &outline->breaks[outline->first_with_step[which]];
}

/* A break that the outline of the whole keeps is also kept by that of any part which has it. That
 * is why the order of merging does not matter. */
static void append(lw_outline *outline, lw_run_of_values next)
{
    bool has_new_step = outline->step_count < LW_OUTLINE_STEPS;
    for (int i = 0; has_new_step && i < outline->step_count; i++)
        has_new_step = first_with_step(outline, i)->step != next.step;
    if (has_new_step)
        outline->first_with_step[outline->step_count++] = outline->break_count;
    if (has_new_step || lw_has_all_breaks(outline))
        outline->breaks[outline->break_count++] = next;
}

void lw_outline_position(lw_outline *outline, int size, int position, int before, int value,
                         int after)
{
    const bool is_last = position == size - 1;
    if (position == 0 || (!is_last && after - value != value - before))
        append(outline, (lw_run_of_values){position, value, is_last ? 0 : after - value});
}

void lw_merge_outline(lw_outline *outline, int count, const lw_run_of_values breaks[])
{
    lw_run_of_values own[LW_OUTLINE_BREAKS];
    const int own_count = outline->break_count;
    memcpy(own, outline->breaks, (size_t)own_count * sizeof *own);
    lw_clear_outline(outline);
    int i = 0;
    for (const lw_run_of_values *other = breaks; other < breaks + count; other++) {
        while (i < own_count && own[i].start < other->start)
            append(outline, own[i++]);
        if (i == own_count || own[i].start != other->start)
            append(outline, *other);
    }
    while (i < own_count)
        append(outline, own[i++]);
}

/* A break is also the last value of the run before it. So a jump needs no run of its own. */
static int list_runs(const lw_outline *outline, lw_run_of_values runs[LW_OUTLINE_BREAKS])
{
    const lw_run_of_values *breaks = outline->breaks;
    int count = 0;
    for (int i = 0; i < outline->break_count; i++) {
        if (i > 0 && i + 1 < outline->break_count && breaks[i + 1].start == breaks[i].start + 1)
            i++;
        runs[count++] = breaks[i];
    }
    return count;
}

lw_table *lw_table_of_outline(lw_error *error, const lw_outline *outline, int size)
{
    lw_run_of_values runs[LW_OUTLINE_BREAKS];
    const int count = list_runs(outline, runs);
    return lw_table_of_runs(error, size, count, runs);
}

static void add_dimension(lw_grid *grid, lw_dimension added)
{
    int i = grid->dimension_count++;
    for (; i > 0 && abs(grid->dimensions[i - 1].stride) < abs(added.stride); i--)
        grid->dimensions[i] = grid->dimensions[i - 1];
    grid->dimensions[i] = added;
}

/* Each new step is taken to be the first move along a new dimension. */
bool lw_guess_grid(const lw_outline *outline, int size, lw_values_kind kind, lw_grid *grid)
{
    if (outline->step_count > LW_MOST_DIMENSIONS)
        return false;
    *grid = (lw_grid){.first = outline->breaks[0].first};
    for (int i = 0; i < outline->step_count; i++) {
        const lw_run_of_values *move = first_with_step(outline, i);
        const int period = move->start + 1;
        const bool is_last = i + 1 == outline->step_count;
        const int next_period = is_last ? size : first_with_step(outline, i + 1)->start + 1;
        if (!is_last && next_period % period != 0)
            return false;
        add_dimension(grid, (lw_dimension){.period = period,
                                           .extent = (next_period - 1) / period + 1,
                                           .stride = move->first + move->step - grid->first});
    }
    for (int i = 0; i < outline->break_count; i++)
        if (lw_grid_value(grid, outline->breaks[i].start) != outline->breaks[i].first)
            return false;
    return kind == LW_VALUES_MAY_REPEAT || lw_grid_is_nested(grid);
}

static void outline_values(lw_outline *outline, int size, const int values[])
{
    lw_clear_outline(outline);
    for (int i = 0; i < size; i++) {
        if (!lw_has_all_breaks(outline) && outline->step_count == LW_OUTLINE_STEPS)
            return; /* it would keep nothing more */
        lw_outline_position(outline, size, i, values[i > 0 ? i - 1 : i], values[i],
                            values[i + 1 < size ? i + 1 : i]);
    }
}

static bool grid_has_values(const lw_grid *grid, int size, const int values[])
{
    for (int i = 0; i < size; i++)
        if (lw_grid_value(grid, i) != values[i])
            return false;
    return true;
}

lw_table *lw_table_of_values(lw_error *error, int size, const int values[], lw_values_kind kind)
{
    lw_outline outline;
    lw_grid grid;
    outline_values(&outline, size, values);
    if (lw_has_all_breaks(&outline)) {
        lw_run_of_values runs[LW_OUTLINE_BREAKS];
        const int count = list_runs(&outline, runs);
        if (count == 1 || count * SHORTEST_MEAN_RUN <= size)
            return lw_table_of_runs(error, size, count, runs);
    } else if (lw_guess_grid(&outline, size, kind, &grid) && grid_has_values(&grid, size, values)) {
        return lw_table_of_grid(error, size, &grid);
    }

    lw_table *list = lw_new_list(error, size, kind);
    if (!list)
        return NULL;
    memcpy(list->cells, values, (size_t)size * sizeof *values);
    if (kind == LW_VALUES_DIFFER)
        lw_hash_list(list);
    return list;
}
