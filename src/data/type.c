#include "data/type.h"

#include "base/settings.h"

bool lw_measure(lw_error *error, MPI_Datatype handle, lw_type *type)
{
    MPI_Count size = 0;
    MPI_Aint lb = 0;
    *type = (lw_type){.handle = handle};
    if (!lw_mpi(error, MPI_Type_size_x(handle, &size), "MPI_Type_size") ||
        !lw_mpi(error, MPI_Type_get_extent(handle, &lb, &type->extent), "MPI_Type_get_extent") ||
        !lw_mpi(error, MPI_Type_get_true_extent(handle, &type->true_lb, &type->true_extent),
                "MPI_Type_get_true_extent"))
        return false;
    type->size = (size_t)size;
    type->fits_pieces = size > 0 && LW_PIECE_UNIT % size == 0;
    type->dense = lw_may_be_dense(type);
    return true;
}

bool lw_may_be_dense(const lw_type *type)
{
    const MPI_Aint size = (MPI_Aint)type->size;
    return type->true_lb == 0 && type->true_extent == size && type->extent == size &&
           !lw_limit(LW_DEVICE);
}
