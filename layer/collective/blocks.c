#include "collective/blocks.h"

#include "base/error.h"
#include "base/references.h"
#include "real_mpi.h"

#include <stdlib.h>

int check_arrays(const blocks *side, int n)
{
    if (n > 0 && side->shape >= WITH_COUNTS && !side->counts)
        return refuse_null("an array of counts");
    if (n > 0 && side->shape >= WITH_DISPLACEMENTS && !side->displs)
        return refuse_null("an array of displacements");
    if (n > 0 && side->shape == WITH_TYPES && !side->types)
        return refuse_null("an array of datatypes");
    return MPI_SUCCESS;
}

static MPI_Aint displacement_of(const blocks *side, int i)
{
    if (side->shape < WITH_DISPLACEMENTS)
        return (MPI_Aint)side->count * i;
    return side->has_wide_displs ? ((const MPI_Aint *)side->displs)[i]
                                 : ((const int *)side->displs)[i];
}

int find_block(const blocks *side, int i, typed_data *block)
{
    const bool has_types = side->shape == WITH_TYPES;
    *block = data_at(side->buf, count_of_block(side, i), has_types ? side->types[i] : side->type);
    /* Whoever uses the block reports a bad count or datatype. */
    if (block->count <= 0 || block->type == MPI_DATATYPE_NULL)
        return MPI_SUCCESS;
    MPI_Aint lower = 0;
    MPI_Aint unit = 1;
    const int result =
        has_types ? MPI_SUCCESS : from_mpi(real_Type_get_extent(block->type, &lower, &unit));
    /* The buffer may be MPI_BOTTOM, on which C allows no pointer arithmetic. */
    block->buf = (void *)((uintptr_t)side->buf + (uintptr_t)(displacement_of(side, i) * unit));
    return result;
}

static void release_unless_null(MPI_Datatype type)
{
    if (type != MPI_DATATYPE_NULL)
        release_datatype(&type);
}

void forget_blocks(blocks *side, int n)
{
    if (side->shape != WITH_TYPES)
        release_unless_null(side->type);
    for (int i = 0; side->shape == WITH_TYPES && i < n; i++)
        release_unless_null(side->types[i]);
    free((void *)side->counts);
    *side = unread_blocks(side);
}

/* The three copies lie in one heap block, which begins with the counts. */
static int copy_arrays(const blocks *side, int n, blocks *kept)
{
    MPI_Count *counts =
        malloc((size_t)n * (sizeof(MPI_Count) + sizeof(MPI_Aint) + sizeof(MPI_Datatype)) + 1);
    if (!counts)
        return refuse_for_memory();
    MPI_Aint *displs = (MPI_Aint *)(counts + n);
    MPI_Datatype *types = (MPI_Datatype *)(displs + n);
    *kept =
        (blocks){side->buf, 0, MPI_DATATYPE_NULL, counts, displs, types, side->shape, true, true};
    int result = MPI_SUCCESS;
    for (int i = 0; i < n; i++) {
        counts[i] = count_of_block(side, i);
        displs[i] = displacement_of(side, i);
        types[i] = MPI_DATATYPE_NULL;
        /* The datatype of an empty block need not be valid. */
        if (side->shape == WITH_TYPES && counts[i] != 0 && result == MPI_SUCCESS) {
            result = hold_datatype(side->types[i]);
            types[i] = result == MPI_SUCCESS ? side->types[i] : MPI_DATATYPE_NULL;
        }
    }
    return result;
}

int keep_blocks(blocks *side, int n)
{
    blocks kept = unread_blocks(side);
    int result = check_arrays(side, n);
    if (result == MPI_SUCCESS && side->shape != EQUAL_BLOCKS)
        result = copy_arrays(side, n, &kept);
    if (result == MPI_SUCCESS && side->shape != WITH_TYPES)
        result = hold_datatype(side->type);
    if (result != MPI_SUCCESS) {
        forget_blocks(&kept, n);
    } else if (side->shape != WITH_TYPES) {
        kept.count = side->count;
        kept.type = side->type;
    }
    *side = kept;
    return result;
}
