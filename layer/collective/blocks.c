#include "collective/blocks.h"

#include "base/error.h"
#include "base/references.h"
#include "real_mpi.h"

#include <stdint.h>
#include <stdlib.h>

/* A reduce_scatter has no displacements. */
static int check_arrays(const lwgrp_blocks *side)
{
    if (side->shape != LWGRP_EQUAL_BLOCKS && !side->counts && !side->wide_counts)
        return refuse_null("an array of counts");
    return side->shape == LWGRP_TYPED_BLOCKS && !side->types ? refuse_null("an array of datatypes")
                                                             : MPI_SUCCESS;
}

static bool has_displacements(const lwgrp_blocks *side)
{
    return side->displs || side->wide_displs;
}

static MPI_Count count_at(const lwgrp_blocks *side, int i)
{
    return side->counts ? side->counts[i] : side->wide_counts[i];
}

static MPI_Aint displacement_at(const lwgrp_blocks *side, int i)
{
    return side->displs ? side->displs[i] : side->wide_displs[i];
}

int find_block(const lwgrp_blocks *side, int i, typed_data *block)
{
    const bool is_equal = side->shape == LWGRP_EQUAL_BLOCKS;
    const bool has_types = side->shape == LWGRP_TYPED_BLOCKS;
    int result = is_equal || has_displacements(side) ? check_arrays(side)
                                                     : refuse_null("an array of displacements");
    if (result != MPI_SUCCESS)
        return result;
    *block = data_at(side->buf, is_equal ? side->count : count_at(side, i),
                     has_types ? side->types[i] : side->type);
    /* Whoever uses the block reports a bad count or datatype. */
    if (block->count <= 0 || block->type == MPI_DATATYPE_NULL)
        return MPI_SUCCESS;
    MPI_Aint lower = 0;
    MPI_Aint unit = 1;
    const MPI_Aint place = is_equal ? (MPI_Aint)side->count * i : displacement_at(side, i);
    if (!has_types && place != 0)
        result = from_mpi(real_Type_get_extent(block->type, &lower, &unit));
    /* The buffer may be MPI_BOTTOM, on which C allows no pointer arithmetic. */
    block->buf = (void *)((uintptr_t)side->buf + (uintptr_t)(place * unit));
    return result;
}

static void release_unless_null(MPI_Datatype type)
{
    if (type != MPI_DATATYPE_NULL)
        release_datatype(&type);
}

void forget_blocks(const lwgrp_blocks *side, int n)
{
    release_unless_null(side->type);
    for (int i = 0; side->types && i < n; i++)
        release_unless_null(side->types[i]);
    free((void *)side->wide_counts);
}

/* The three copies lie in one heap block, which begins with the counts. */
static int copy_arrays(const lwgrp_blocks *side, int n, lwgrp_blocks *kept)
{
    MPI_Count *counts =
        malloc((size_t)n * (sizeof(MPI_Count) + sizeof(MPI_Aint) + sizeof(MPI_Datatype)) + 1);
    if (!counts)
        return refuse_for_memory();
    MPI_Aint *displs = (MPI_Aint *)(counts + n);
    MPI_Datatype *types = (MPI_Datatype *)(displs + n);
    kept->wide_counts = counts;
    kept->wide_displs = has_displacements(side) ? displs : NULL;
    kept->types = side->types ? types : NULL;
    int result = MPI_SUCCESS;
    for (int i = 0; i < n; i++) {
        counts[i] = count_at(side, i);
        displs[i] = kept->wide_displs ? displacement_at(side, i) : 0;
        types[i] = MPI_DATATYPE_NULL;
        /* The datatype of an empty block need not be valid. */
        if (side->types && counts[i] != 0 && result == MPI_SUCCESS &&
            (result = hold_datatype(side->types[i])) == MPI_SUCCESS)
            types[i] = side->types[i];
    }
    return result;
}

int keep_blocks(lwgrp_blocks *side, bool is_read, int n)
{
    const lwgrp_blocks given = *side;
    *side = (lwgrp_blocks){.shape = given.shape, .buf = given.buf, .type = MPI_DATATYPE_NULL};
    int result = is_read && n > 0 ? check_arrays(&given) : MPI_SUCCESS;
    if (!is_read || result != MPI_SUCCESS)
        return result;
    if (given.shape != LWGRP_EQUAL_BLOCKS)
        result = copy_arrays(&given, n, side);
    if (result == MPI_SUCCESS && (result = hold_datatype(given.type)) == MPI_SUCCESS) {
        side->count = given.count;
        side->type = given.type;
    }
    return result;
}
