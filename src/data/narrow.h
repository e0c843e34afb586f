/* A count and a datatype that fit the int arguments of MPI 3.1. */
#ifndef LW_DATA_NARROW_H
#define LW_DATA_NARROW_H

#include "base/error.h"

#include <limits.h>

typedef struct {
    int count;
    MPI_Datatype type;
    bool made;
} lw_narrow;

lw_narrow lw_as_one_element(lw_error *error, MPI_Count count, MPI_Datatype type);

/* lw_narrow_release() must follow, and may do so as soon as the MPI call has returned. */
static inline lw_narrow lw_narrow_count(lw_error *error, MPI_Count count, MPI_Datatype type)
{
    return count <= INT_MAX ? (lw_narrow){(int)count, type, false}
                            : lw_as_one_element(error, count, type);
}

static inline void lw_narrow_release(lw_narrow *narrow)
{
    if (narrow->made)
        MPI_Type_free(&narrow->type);
}

#endif
