#include "group/index.h"

#include <stdint.h>
#include <stdlib.h>

typedef struct {
    int address, position;
} entry;

static int by_address(const void *a, const void *b)
{
    const int x = ((const entry *)a)->address;
    const int y = ((const entry *)b)->address;
    return (x > y) - (x < y);
}

static int position_in(const lw_table *table, int address)
{
    const entry *found = bsearch(&(entry){.address = address}, table->addresses + table->size,
                                 (size_t)table->size, sizeof(entry), by_address);
    return found ? found->position : -1;
}

int lw_index_rank(const lw_index *index, int size, int address)
{
    const int position = index->table ? position_in(index->table, address) : address;
    const int64_t distance = (int64_t)position - index->first;
    const int64_t rank = distance / index->stride;
    const bool member = position >= 0 && distance % index->stride == 0 && rank >= 0 && rank < size;
    return member ? (int)rank : MPI_UNDEFINED;
}

lw_index lw_index_range(const lw_index *parent, int first, int stride)
{
    if (parent->table)
        atomic_fetch_add(&parent->table->holders, 1);
    return (lw_index){.table = parent->table,
                      .first = parent->first + first * parent->stride,
                      .stride = stride * parent->stride};
}

bool lw_index_list(lw_error *error, int size, lw_index *index)
{
    lw_table *table =
        lw_malloc(error, sizeof *table + (size_t)size * (sizeof(int) + sizeof(entry)));
    if (!table)
        return false;
    atomic_init(&table->holders, 1);
    table->size = size;
    *index = (lw_index){.table = table, .stride = 1};
    return true;
}

int lw_index_sort(lw_index *index)
{
    lw_table *table = index->table;
    entry *sorted = (entry *)(table->addresses + table->size);
    for (int i = 0; i < table->size; i++)
        sorted[i] = (entry){table->addresses[i], i};
    qsort(sorted, (size_t)table->size, sizeof *sorted, by_address);
    for (int i = 1; i < table->size; i++)
        if (sorted[i].address == sorted[i - 1].address)
            return sorted[sorted[i].position > sorted[i - 1].position ? i : i - 1].position;
    return -1;
}

void lw_index_release(lw_index *index)
{
    if (index->table && atomic_fetch_sub(&index->table->holders, 1) == 1)
        free(index->table);
    free(index->channels);
    *index = (lw_index){0};
}
