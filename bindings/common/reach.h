/* Whether the elements that a call names lie inside the memory that it was given. */
#ifndef LWGRP_BINDINGS_REACH_H
#define LWGRP_BINDINGS_REACH_H

#include <mpi.h>

#include <stdbool.h>
#include <stddef.h>

/* Byte offsets from a buffer's start. They are reals, since a wrong count must not overflow. */
typedef struct {
    long double first, end;
} lwb_reach;

static inline MPI_Count lwb_extent(MPI_Datatype type)
{
    MPI_Count lower = 0, extent = 0;
    if (type != MPI_DATATYPE_NULL)
        MPI_Type_get_extent_x(type, &lower, &extent);
    return extent;
}

/* Widen a reach to hold `count` elements from `offset` on. The library itself reports a negative
 * count or a null datatype.
 */
static inline void lwb_include(lwb_reach *reach, long double offset, long double count,
                               MPI_Datatype type)
{
    MPI_Count lower = 0, span = 0;
    if (count <= 0 || type == MPI_DATATYPE_NULL)
        return;
    MPI_Type_get_true_extent_x(type, &lower, &span);
    const long double to_last = (count - 1) * (long double)lwb_extent(type);
    const long double first = offset + (long double)lower + (to_last < 0 ? to_last : 0);
    const long double end = offset + (long double)(lower + span) + (to_last > 0 ? to_last : 0);
    if (span > 0 && first < reach->first)
        reach->first = first;
    if (span > 0 && end > reach->end)
        reach->end = end;
}

static inline bool lwb_within(lwb_reach reach, size_t bytes)
{
    return reach.first >= 0 && reach.end <= (long double)bytes;
}

#endif
