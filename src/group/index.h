/* An index names every member's address: the value at first + rank * stride in a table or, without
 * a table, that number itself. So evenly spaced addresses need no table, and a range of an indexed
 * group needs none of its own.
 */
#ifndef LW_GROUP_INDEX_H
#define LW_GROUP_INDEX_H

#include "group/table.h"

typedef struct {
    lw_table *table;
    lw_table *channels; /* by rank, where each member has chosen its own and all have been learnt */
    int first;
    int stride; /* 0 in a group that is not indexed */
} lw_index;

/* Stands for the table of channels where all members have chosen the same one. It is never read. */
extern lw_table lw_equal_channels;

static inline int lw_index_address(const lw_index *index, int rank)
{
    const int position = index->first + rank * index->stride;
    return index->table ? lw_table_value(index->table, position) : position;
}

/* The rank of an address in a group of `size`, or MPI_UNDEFINED. */
int lw_index_rank(const lw_index *index, int size, int address);

/* The addresses of ranks first, first + stride, ... of parent, which shares its table. */
lw_index lw_index_range(const lw_index *parent, int first, int stride);

/* These give an index what it lacks. They take over the table, and free it if it is not needed. */
void lw_index_take_addresses(lw_index *index, lw_table *addresses);
void lw_index_take_channels(lw_index *index, lw_table *channels);

void lw_index_release(lw_index *index);

#endif
