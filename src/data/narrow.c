#include "data/narrow.h"

lw_narrow lw_as_one_element(lw_error *error, MPI_Count count, MPI_Datatype type)
{
    const MPI_Count chunk = 1 << 30;
    MPI_Aint lb = 0;
    MPI_Aint extent = 0;
    MPI_Type_get_extent(type, &lb, &extent);
    const int lengths[] = {(int)(count / chunk), (int)(count % chunk)};
    const MPI_Aint displacements[] = {0, (MPI_Aint)(count - count % chunk) * extent};
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, type};
    lw_narrow n = {1, MPI_DATATYPE_NULL, false};
    if (lw_mpi(error, MPI_Type_contiguous((int)chunk, type, &parts[0]), "MPI_Type_contiguous")) {
        n.made = lw_mpi(error, MPI_Type_create_struct(2, lengths, displacements, parts, &n.type),
                        "MPI_Type_create_struct");
        MPI_Type_free(&parts[0]);
    }
    if (n.made)
        lw_mpi(error, MPI_Type_commit(&n.type), "MPI_Type_commit");
    return n;
}
