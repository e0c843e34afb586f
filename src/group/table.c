#include "group/table.h"

#include <stdlib.h>
#include <string.h>

/* A list's hash slots hold positions. They are half full, and a collision takes the next slot. */
enum { SLOTS_FOR_A_VALUE = 2, NOWHERE = -1 };

static lw_table *new_table(lw_error *error, lw_table_form form, int size, size_t bytes)
{
    lw_table *table = lw_malloc(error, sizeof *table + bytes);
    if (table) {
        atomic_init(&table->holders, 1);
        table->form = form;
        table->size = size;
        table->run_count = 0;
    }
    return table;
}

lw_table *lw_new_list(lw_error *error, int size, lw_values_kind kind)
{
    const size_t cells_for_a_value = kind == LW_VALUES_DIFFER ? 1 + SLOTS_FOR_A_VALUE : 1;
    return new_table(error, LW_LIST, size, (size_t)size * cells_for_a_value * sizeof(int));
}

/* The slot that holds the value's position, or the empty one where that belongs. */
static size_t slot_of(const lw_table *list, int value)
{
    const int *slots = list->cells + list->size;
    const size_t count = (size_t)list->size * SLOTS_FOR_A_VALUE;
    const uint32_t hash = (uint32_t)value * 0x9e3779b9U;
    size_t at = (size_t)((uint64_t)hash * count >> 32);
    while (slots[at] != NOWHERE && list->cells[slots[at]] != value)
        at = at + 1 < count ? at + 1 : 0;
    return at;
}

int lw_hash_list(lw_table *list)
{
    int *slots = list->cells + list->size;
    const size_t count = (size_t)list->size * SLOTS_FOR_A_VALUE;
    for (size_t at = 0; at < count; at++)
        slots[at] = NOWHERE;
    for (int position = 0; position < list->size; position++) {
        int *slot = &slots[slot_of(list, list->cells[position])];
        if (*slot != NOWHERE)
            return position;
        *slot = position;
    }
    return NOWHERE;
}

lw_table *lw_table_of_runs(lw_error *error, int size, int count, const lw_run_of_values runs[])
{
    const size_t bytes = (size_t)count * sizeof *runs;
    lw_table *table = new_table(error, LW_RUNS, size, bytes);
    if (table) {
        table->run_count = count;
        memcpy(table->cells, runs, bytes);
    }
    return table;
}

static int value_in_runs(const lw_table *table, int position)
{
    const lw_run_of_values *run = (const lw_run_of_values *)table->cells;
    for (int left = table->run_count; left > 1; left -= left / 2)
        if (run[left / 2].start <= position)
            run += left / 2;
    return run->first + (position - run->start) * run->step;
}

static int position_in_runs(const lw_table *table, int value)
{
    const lw_run_of_values *runs = (const lw_run_of_values *)table->cells;
    for (int i = 0; i < table->run_count; i++) {
        const int end = i + 1 < table->run_count ? runs[i + 1].start : table->size;
        const int64_t distance = (int64_t)value - runs[i].first;
        const int64_t steps = distance / runs[i].step;
        if (distance % runs[i].step == 0 && steps >= 0 && steps < end - runs[i].start)
            return runs[i].start + (int)steps;
    }
    return NOWHERE;
}

lw_table *lw_table_of_grid(lw_error *error, int size, const lw_grid *grid)
{
    lw_table *table = new_table(error, LW_GRID, size, sizeof *grid);
    if (table)
        memcpy(table->cells, grid, sizeof *grid);
    return table;
}

int64_t lw_grid_value(const lw_grid *grid, int position)
{
    int64_t value = grid->first;
    for (int i = 0; i < grid->dimension_count; i++) {
        const lw_dimension *d = &grid->dimensions[i];
        value += (int64_t)(position / d->period % d->extent) * d->stride;
    }
    return value;
}

/* From a dimension's lowest value to its highest. */
static int64_t span_of(const lw_dimension *d)
{
    return (int64_t)(d->extent - 1) * abs(d->stride);
}

bool lw_grid_is_nested(const lw_grid *grid)
{
    int64_t span = 0;
    for (int i = grid->dimension_count - 1; i >= 0; i--) {
        if (abs(grid->dimensions[i].stride) <= span)
            return false;
        span += span_of(&grid->dimensions[i]);
    }
    return true;
}

/* The distance from the grid's lowest value is read like a number with a digit a dimension. */
static int position_in_grid(const lw_table *table, int value)
{
    const lw_grid *grid = (const lw_grid *)table->cells;
    int64_t distance = (int64_t)value - grid->first;
    for (int i = 0; i < grid->dimension_count; i++)
        if (grid->dimensions[i].stride < 0)
            distance += span_of(&grid->dimensions[i]);
    int64_t position = 0;
    for (int i = 0; i < grid->dimension_count; i++) {
        const lw_dimension *d = &grid->dimensions[i];
        const int64_t digit = distance / abs(d->stride);
        if (distance < 0 || digit >= d->extent)
            return NOWHERE;
        position += (d->stride > 0 ? digit : d->extent - 1 - digit) * d->period;
        distance %= abs(d->stride);
    }
    return distance == 0 && position < table->size ? (int)position : NOWHERE;
}

int lw_computed_value(const lw_table *table, int position)
{
    if (table->form == LW_RUNS)
        return value_in_runs(table, position);
    return (int)lw_grid_value((const lw_grid *)table->cells, position);
}

int lw_table_position(const lw_table *table, int value)
{
    if (table->form == LW_LIST)
        return table->cells[(size_t)table->size + slot_of(table, value)];
    return table->form == LW_RUNS ? position_in_runs(table, value) : position_in_grid(table, value);
}

void lw_table_hold(lw_table *table)
{
    if (table)
        atomic_fetch_add(&table->holders, 1);
}

void lw_table_release(lw_table *table)
{
    if (table && atomic_fetch_sub(&table->holders, 1) == 1)
        free(table);
}
