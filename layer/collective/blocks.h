/* One side of a collective: a buffer, and where the block of each member or neighbour lies in it.
 */
#ifndef LAYER_COLLECTIVE_BLOCKS_H
#define LAYER_COLLECTIVE_BLOCKS_H

#include "message/data.h"

#include <stdint.h>

/* Which arrays the call has. Each shape has those of the shapes before it too. */
typedef enum {
    EQUAL_BLOCKS,
    WITH_COUNTS,
    WITH_DISPLACEMENTS, /* in extents */
    WITH_TYPES          /* the displacements are then in bytes */
} blocks_shape;

typedef struct {
    void *buf;
    MPI_Count count;
    MPI_Datatype type;
    const void *counts; /* of int, or of MPI_Count if has_wide_counts */
    const void *displs; /* of int, or of MPI_Aint if has_wide_displs */
    const MPI_Datatype *types;
    blocks_shape shape;
    bool has_wide_counts, has_wide_displs;
} blocks;

/* A side that MPI says is not read. Only its buffer is kept, which may be MPI_IN_PLACE. */
static inline blocks unread_blocks(const blocks *side)
{
    return (blocks){.buf = side->buf, .type = MPI_DATATYPE_NULL};
}

static inline MPI_Count count_of_block(const blocks *side, int i)
{
    if (side->shape == EQUAL_BLOCKS)
        return side->count;
    return side->has_wide_counts ? ((const MPI_Count *)side->counts)[i]
                                 : ((const int *)side->counts)[i];
}

/* Refuse a NULL array, unless the side has no blocks. */
int check_arrays(const blocks *side, int n);

/* For a side whose arrays have been checked. */
int find_block(const blocks *side, int i, typed_data *block);

/* Replace the arrays by wide copies, and hold the datatypes. After an error the side is unread. */
int keep_blocks(blocks *side, int n);
void forget_blocks(blocks *side, int n);

#endif
