#include "p2p/parcels.h"

#include "base/leaks.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = alignof(max_align_t) };

/* The room for some elements: it begins `first` bytes from their origin. Both are aligned. */
typedef struct {
    MPI_Aint first;
    size_t bytes;
} room;

static size_t aligned(size_t bytes)
{
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static size_t saturating_sum(size_t a, size_t b)
{
    const size_t most = PTRDIFF_MAX;
    return a > most || b > most - a ? most : a + b;
}

/* The room spans the elements' extents as well as their data, so that a program can copy whole
 * structs out of it. */
static room room_for(MPI_Count count, const lw_type *type, MPI_Aint lb)
{
    if (count == 0)
        return (room){0};
    const MPI_Aint low = lb < type->true_lb ? lb : type->true_lb;
    const MPI_Aint data_end = type->true_lb + type->true_extent;
    const MPI_Aint high = lb + type->extent > data_end ? lb + type->extent : data_end;
    MPI_Aint last = 0; /* the origin of the last element */
    if (__builtin_mul_overflow(count - 1, type->extent, &last) || last < -PTRDIFF_MAX / 2)
        return (room){.bytes = PTRDIFF_MAX};
    const MPI_Aint first = low + (last < 0 ? last : 0);
    const size_t padding = (size_t)first % ALIGNMENT;
    const size_t bytes = saturating_sum((size_t)(high - low) + padding, (size_t)labs(last));
    return (room){first - (MPI_Aint)padding, aligned(bytes)};
}

lwgrp_parcel *lw_parcels_new(lw_error *error, int n, const lwgrp_parcel parcels[],
                             const lw_type *type, MPI_Aint lb)
{
    const size_t array_bytes = aligned((size_t)n * sizeof *parcels);
    size_t bytes = array_bytes;
    for (int i = 0; i < n; i++)
        bytes = saturating_sum(bytes, room_for(parcels[i].count, type, lb).bytes);
    lwgrp_parcel *block = lw_malloc(error, bytes);
    if (!block)
        return NULL;
    lw_count_alive(LW_PARCEL_ARRAYS, 1);

    char *next = (char *)block + array_bytes;
    if (!type->dense)
        memset(next, 0, bytes - array_bytes);
    for (int i = 0; i < n; i++) {
        const room r = room_for(parcels[i].count, type, lb);
        block[i] = (lwgrp_parcel){parcels[i].rank, parcels[i].count, lw_displace(next, -r.first)};
        next += r.bytes;
    }
    return block;
}

void lw_parcels_free(lwgrp_parcel *parcels)
{
    if (parcels)
        lw_count_alive(LW_PARCEL_ARRAYS, -1);
    free(parcels);
}

int lwgrp_parcels_free(lwgrp_parcel **received)
{
    if (received) {
        lw_parcels_free(*received);
        *received = NULL;
    }
    return LWGRP_SUCCESS;
}
