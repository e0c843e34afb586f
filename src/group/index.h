/* An index names every member's address: entry first + rank * stride of a table of addresses or,
 * without a table, that number itself. So a range of an indexed group needs no table of its own.
 */
#ifndef LW_GROUP_INDEX_H
#define LW_GROUP_INDEX_H

#include "base/error.h"

#include <stdatomic.h>

typedef struct {
    atomic_int holders;
    int size;
    int addresses[]; /* `size` addresses, then as many (address, position) pairs, sorted */
} lw_table;

typedef struct {
    lw_table *table;
    int *channels; /* by rank, where members' channels differ and have been stored */
    int first;
    int stride; /* 0 in a group that is not indexed */
} lw_index;

static inline int lw_index_address(const lw_index *index, int rank)
{
    const int position = index->first + rank * index->stride;
    return index->table ? index->table->addresses[position] : position;
}

/* The rank of an address in a group of `size`, or MPI_UNDEFINED. */
int lw_index_rank(const lw_index *index, int size, int address);

/* The index of ranks first, first + stride, ... of parent, which shares its table. */
lw_index lw_index_range(const lw_index *parent, int first, int stride);

/* The index of a list of addresses, which the caller writes into the table and then sorts. */
bool lw_index_list(lw_error *error, int size, lw_index *index);

/* Returns the later rank of an address that stands twice, or -1. */
int lw_index_sort(lw_index *index);

void lw_index_release(lw_index *index);

#endif
