#include "data.h"

#include <inttypes.h>
#include <stdlib.h>

#include "random.h"

enum { GUARD = 4 };

Layout layouts[LAYOUTS];

void make_layouts(void)
{
    MPI_Datatype pair, apart, holes, swapped;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_vector(2, 1, 2, MPI_INT, &apart);
    MPI_Type_create_resized(apart, 0, 4 * sizeof(int), &holes);
    MPI_Type_free(&apart);
    MPI_Type_create_indexed_block(2, 1, (int[]){1, 0}, MPI_INT, &swapped);
    layouts[PLAIN] = (Layout){MPI_INT, 2, 2};
    layouts[PAIRS] = (Layout){pair, 1, 2};
    layouts[WITH_HOLES] = (Layout){holes, 1, 4};
    layouts[SWAPPED] = (Layout){swapped, 1, 2};
    for (int i = PAIRS; i < LAYOUTS; i++)
        MPI_Type_commit(&layouts[i].type);
}

void free_layouts(void)
{
    for (int i = PAIRS; i < LAYOUTS; i++)
        MPI_Type_free(&layouts[i].type);
}

int pick_units(Player *p)
{
    const int choices[] = {0, 1, 1, 2, 3, 17, 130, 700, 2500, 12000};
    return choices[pick(p, LENGTH(choices))];
}

Layout pick_layout(Player *p)
{
    return layouts[pick_for(p, pick(p, 1000), p->rank, LAYOUTS)];
}

static void fill(Player *p, Buffer *buffer, Layout layout, int units)
{
    buffer->type = layout.type;
    buffer->length = (size_t)units * (size_t)layout.extent + GUARD;
    buffer->data = malloc(buffer->length * sizeof(int));
    expect(buffer->data);
    /* The numbers are small, so that their sums do not overflow. */
    uint32_t state = (uint32_t)pick_for(p, pick(p, 1000), p->rank, 1 << 30);
    for (size_t i = 0; i < buffer->length; i++) {
        state = state * 2654435761U + 1;
        buffer->data[i] = (int)(state >> 12);
    }
}

static void describe(Buffer *buffer, Layout layout, int block, int start, int units)
{
    buffer->counts[block] = (Count)units * layout.elements;
    buffer->places[block] = (Displacement)start * layout.elements;
    buffer->bytes[block] = (Displacement)start * layout.extent * (int)sizeof(int);
    buffer->offsets[block] = buffer->bytes[block];
    buffer->types[block] = layout.type;
}

Buffer new_buffer(Player *p, Layout layout, int n, int units)
{
    Buffer buffer = {.count = (Count)units * layout.elements};
    for (int i = 0; i < n; i++)
        describe(&buffer, layout, i, i * units, units);
    fill(p, &buffer, layout, n * units);
    return buffer;
}

Buffer new_ragged_buffer(Player *p, Layout layout, int n, const int units[])
{
    Buffer buffer = {0};
    int start = 0;
    for (int i = n - 1; i >= 0; i--) {
        describe(&buffer, layout, i, start, units[i]);
        start += units[i] + i % 2;
    }
    buffer.count = buffer.counts[0];
    fill(p, &buffer, layout, start);
    return buffer;
}

void note_and_free(const Player *p, Buffer *buffer)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < buffer->length; i++)
        digest = digest * 1000003 + (uint32_t)buffer->data[i];
    note(p, "%zu ints with digest %016" PRIx64, buffer->length, digest);
    free(buffer->data);
}
