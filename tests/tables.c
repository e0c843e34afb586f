/* The tables behind an index, at sizes that no job of the tests reaches. */
#include "group/outline.h"
#include "support/harness.h"

#include <limits.h>
#include <stdlib.h>

enum { SIDE = 24, VALUES = SIDE * SIDE * SIDE };

static int values[VALUES], positions[VALUES];

/* The library's own is hidden from the tests. */
void *lw_malloc(lw_error *error, size_t bytes)
{
    (void)error;
    return allocate(1, bytes);
}

/* Check the table of the first `size` values, and return its form. */
static lw_table_form form_of_values(int size)
{
    lw_table *table = lw_table_of_values(NULL, size, values, LW_VALUES_DIFFER);
    for (int value = 0; value < VALUES; value++)
        positions[value] = -1;
    for (int i = 0; i < size; i++) {
        expect_eq(lw_table_value(table, i), values[i]);
        positions[values[i]] = i;
    }
    for (int value = 0; value < VALUES; value++)
        expect_eq(lw_table_position(table, value), positions[value]);
    expect_eq(lw_table_position(table, -1), -1);
    expect_eq(lw_table_position(table, INT_MIN), -1);
    expect_eq(lw_table_position(table, INT_MAX), -1);
    const lw_table_form form = table->form;
    lw_table_release(table);
    return form;
}

/* A block of the cube, with its dimensions in any order and direction. Returns its size. */
static int draw_block(uint64_t seed)
{
    static const int strides[] = {1, SIDE, SIDE * SIDE};
    int order[3], size = 1;
    shuffle(seed, 3, order);
    values[0] = 0;
    for (int d = 0; d < 3; d++) {
        const int extent = draw(&seed, 4) ? 2 + draw(&seed, SIDE - 1) : SIDE;
        const int low = draw(&seed, SIDE - extent + 1);
        const bool is_reversed = draw(&seed, 2);
        for (int i = size * extent - 1; i >= 0; i--) {
            const int place = is_reversed ? extent - 1 - i / size : i / size;
            values[i] = values[i % size] + (low + place) * strides[order[d]];
        }
        size *= extent;
    }
    return size;
}

/* Runs of 4 to 40 values, which do not meet and follow no common pattern. Returns their size. */
static int draw_runs(uint64_t seed, int count)
{
    enum { ROOM = 128 };
    int order[VALUES / ROOM], size = 0;
    shuffle(seed, LENGTH(order), order);
    for (int run = 0; run < count; run++) {
        const int length = 4 + draw(&seed, 37), step = 1 + draw(&seed, 3);
        for (int i = 0; i < length; i++)
            values[size++] = order[run] * ROOM + (run % 2 ? i : length - i) * step;
    }
    return size;
}

START_TEST(a_block_of_a_cube_is_never_listed)
{
    for (int i = 0; i < 400; i++) {
        trying("block %d", i);
        const int size = draw_block(mix(1, i));
        expect(form_of_values(size) != LW_LIST || size < 64, "%d values are listed", size);
    }
}
END_TEST

START_TEST(a_block_with_two_values_exchanged_is_no_grid)
{
    for (int i = 0; i < 100; i++) {
        uint64_t seed = mix(2, i);
        trying("block %d", i);
        const int size = draw_block(seed), at = draw(&seed, size - 1), value = values[at];
        values[at] = values[at + 1];
        values[at + 1] = value;
        expect(form_of_values(size) != LW_GRID, "it is taken for a grid");
    }
}
END_TEST

START_TEST(up_to_sixteen_runs_are_kept_as_runs)
{
    for (int i = 0; i < 96; i++) {
        const int count = 1 + i % 24;
        trying("%d runs, of seed %d", count, i);
        expect_eq(form_of_values(draw_runs(mix(3, i), count)), count <= 16 ? LW_RUNS : LW_LIST);
    }
}
END_TEST

START_TEST(a_permutation_is_listed)
{
    shuffle(4, VALUES, values);
    expect_eq(form_of_values(VALUES), LW_LIST);
    expect_eq(form_of_values(VALUES / 3), LW_LIST);
}
END_TEST

static void outline_part(lw_outline *outline, int size, int first, int end)
{
    lw_clear_outline(outline);
    for (int i = first; i < end && i < size; i++)
        lw_outline_position(outline, size, i, values[(i + size - 1) % size], values[i],
                            values[(i + 1) % size]);
}

START_TEST(outlines_of_overlapping_parts_merge_in_any_order)
{
    enum { PARTS = 9 };
    for (int i = 0; i < 200; i++) {
        const int size = i % 2 ? draw_block(mix(5, i)) : draw_runs(mix(5, i), 1 + i % 40);
        int order[PARTS];
        lw_outline whole, merged, part;
        trying("sequence %d", i);
        shuffle(mix(6, i), PARTS, order);
        outline_part(&whole, size, 0, size);
        lw_clear_outline(&merged);
        for (int p = 0; p < PARTS; p++) {
            outline_part(&part, size, size * order[p] / PARTS, size * (order[p] + 1) / PARTS + 5);
            lw_merge_outline(&merged, part.break_count, part.breaks);
        }
        expect_eq(merged.step_count, whole.step_count);
        expect_eq(merged.break_count, whole.break_count);
        for (int b = 0; b < whole.break_count; b++)
            expect_eq(merged.breaks[b].start, whole.breaks[b].start);
    }
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_block_of_a_cube_is_never_listed,
      a_block_with_two_values_exchanged_is_no_grid, up_to_sixteen_runs_are_kept_as_runs,
      a_permutation_is_listed, outlines_of_overlapping_parts_merge_in_any_order)
