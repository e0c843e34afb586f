/* A caller's buffer with a block for each member. */
#ifndef LW_COLL_PATTERN_LAYOUT_H
#define LW_COLL_PATTERN_LAYOUT_H

#include "call/arguments.h"
#include "coll/pattern/blocks.h"
#include "data/known.h"

/* Counts and displacements, in either width. */
typedef struct {
    const int *counts, *displs;
    const MPI_Count *wide_counts;
    const MPI_Aint *wide_displs;
} lw_arrays;

static inline lw_arrays lw_ints(const int *counts, const int *displs)
{
    return (lw_arrays){.counts = counts, .displs = displs};
}

static inline lw_arrays lw_wide(const MPI_Count *counts, const MPI_Aint *displs)
{
    return (lw_arrays){.wide_counts = counts, .wide_displs = displs};
}

typedef struct {
    void *buf;
    lw_type type;
    MPI_Count count; /* of every block, unless they are varied */
    bool varied;
    lw_arrays arrays;
    const MPI_Datatype *types; /* if not NULL, one a block, and displacements are in bytes */
} lw_layout;

/* Pointers to layouts that last for the enclosing block. Copies would show in a short call. */
#define LW_REGULAR(buffer, elements) (&(lw_layout){.buf = (void *)(buffer), .count = (elements)})
#define LW_VARIED(buffer, sizes) \
    (&(lw_layout){.buf = (void *)(buffer), .varied = true, .arrays = (sizes)})

/* Packed blocks of `bytes` each. */
static inline lw_layout lw_packed_layout(void *packed, size_t bytes)
{
    return (lw_layout){.buf = packed, .type = lw_packed(NULL, 0).type, .count = (MPI_Count)bytes};
}

static inline MPI_Count lw_block_count(const lw_layout *layout, int rank)
{
    if (!layout->varied)
        return layout->count;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): lw_check_layout() has seen to that */
    return layout->arrays.counts ? layout->arrays.counts[rank] : layout->arrays.wide_counts[rank];
}

static inline MPI_Aint lw_block_displacement(const lw_layout *layout, int rank)
{
    if (!layout->varied)
        return (MPI_Aint)(rank * layout->count);
    if (layout->arrays.displs)
        return layout->arrays.displs[rank];
    return layout->arrays.wide_displs ? layout->arrays.wide_displs[rank] : 0;
}

static inline lw_data lw_block_of(lw_error *error, const lw_layout *layout, int rank)
{
    const MPI_Count count = lw_block_count(layout, rank);
    /* An empty block's displacement, and its own type, may be anything. */
    if (count == 0)
        return (lw_data){layout->buf, 0, layout->type};
    if (!layout->types)
        return lw_elements(layout->buf, &layout->type, lw_block_displacement(layout, rank), count);
    lw_type type;
    lw_describe_given(error, layout->types[rank], &type);
    return (lw_data){lw_displace(layout->buf, lw_block_displacement(layout, rank)), count, type};
}

lw_blocks lw_varied_blocks_of(lw_task *task, const lw_layout *layout);

/* The blocks' sizes, end to end. Not for a layout with a type a block. */
static inline lw_blocks lw_blocks_of(lw_task *task, const lw_layout *layout)
{
    return layout->varied
               ? lw_varied_blocks_of(task, layout)
               : lw_equal_blocks(task->view->size, (size_t)layout->count * layout->type.size);
}

/* Whether all blocks of a layout, which has not been checked yet, have no elements. */
bool lw_is_empty(const lw_call *call, const lw_layout *layout);

/* As lw_type_for_count(). */
static inline MPI_Datatype lw_type_for_layout(const lw_call *call, const lw_layout *layout,
                                              MPI_Datatype type)
{
    return type == MPI_DATATYPE_NULL && lw_is_empty(call, layout) ? MPI_BYTE : type;
}

/* The names of a layout's arguments. A NULL `displs` means that the blocks lie end to end. */
typedef struct {
    const char *buf, *counts, *displs, *types;
} lw_names;

bool lw_check_varied(lw_call *call, lw_layout *layout, const lw_names *names,
                     lw_call_signature *signature);

/* Check a layout whose type is set, unless it has one a block. If signature is not NULL, all
 * members must have the same sizes, and it is given them. */
static inline bool lw_check_layout(lw_call *call, lw_layout *layout, const lw_names *names,
                                   lw_call_signature *signature)
{
    if (layout->varied)
        return lw_check_varied(call, layout, names, signature);
    const int size = call->task.whole.size;
    const size_t block = (size_t)layout->count * layout->type.size;
    if (signature)
        signature->bytes = block;
    return lw_check_count(call, "count", layout->count, size, &layout->type) &&
           lw_check_bytes(call, names->buf, layout->buf, block * (size_t)size,
                          layout->type.true_lb);
}

#endif
