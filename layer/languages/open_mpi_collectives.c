#include "languages/open_mpi_collectives.h"

#ifdef OPEN_MPI

#include "comm/real.h"

#include <stdlib.h>

/* The two constants are the addresses of these common blocks. */
extern MPI_Fint mpi_fortran_in_place_ __attribute__((weak));
extern MPI_Fint mpi_fortran_bottom_ __attribute__((weak));

void *buffer_from_fortran(void *buf)
{
    if (buf && buf == &mpi_fortran_in_place_)
        return MPI_IN_PLACE;
    return buf == &mpi_fortran_bottom_ ? MPI_BOTTOM : buf;
}

MPI_Datatype *types_from_fortran(const int integers[], void *buf, MPI_Comm comm,
                                 array_length length)
{
    const communicator *light = find_communicator(comm);
    if (!light || buffer_from_fortran(buf) == MPI_IN_PLACE ||
        (length != FOR_MEMBERS && !light->topology))
        return NULL;
    int count = size_of(light);
    if (length != FOR_MEMBERS)
        count = (length == FOR_SOURCES ? light->topology->sources : light->topology->destinations)
                    .count;
    MPI_Datatype *types = calloc((size_t)count + 1, sizeof(MPI_Datatype));
    for (int i = 0; types && i < count; i++)
        types[i] = PMPI_Type_f2c(integers[i]);
    return types;
}

#endif
