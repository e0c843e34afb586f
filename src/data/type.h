/* What the library needs to know of a datatype.
 *
 * Algorithms move and fold *packed* data: an element's values end to end, in type map order, with
 * no holes. A *dense* type's buffer is packed as it stands. With the setting "device" no type is
 * dense, so all data passes between the caller's buffers and the library's own through MPI.
 */
#ifndef LW_DATA_TYPE_H
#define LW_DATA_TYPE_H

#include "base/error.h"
#include "data/kernels.h"

#include <stdint.h>

/* The sets of built-in operations that the MPI standard allows on a type, as bits by operator. */
enum {
    LW_COMPLEX_OPS = 1 << LW_SUM | 1 << LW_PROD,
    LW_REAL_OPS = LW_COMPLEX_OPS | 1 << LW_MAX | 1 << LW_MIN,
    LW_LOGICAL_OPS = 1 << LW_LAND | 1 << LW_LOR | 1 << LW_LXOR,
    LW_BYTE_OPS = 1 << LW_BAND | 1 << LW_BOR | 1 << LW_BXOR,
    LW_FORTRAN_INTEGER_OPS = LW_REAL_OPS | LW_BYTE_OPS,
    LW_INTEGER_OPS = LW_FORTRAN_INTEGER_OPS | LW_LOGICAL_OPS,
    LW_PAIR_OPS = 1 << LW_MINLOC | 1 << LW_MAXLOC
};

/* Long messages are cut at multiples of this many bytes, so most elements are never cut in two. */
enum { LW_PIECE_UNIT = 192 };

typedef struct {
    MPI_Datatype handle;
    lw_scalar scalar;
    size_t size;
    MPI_Aint extent;
    MPI_Aint true_lb, true_extent;
    uint16_t operators;
    bool dense;
    bool derived;
    bool fits_pieces; /* its size divides LW_PIECE_UNIT */
} lw_type;

/* `count` elements in a caller's buffer. */
typedef struct {
    void *buf;
    MPI_Count count;
    lw_type type;
} lw_data;

/* Fill in a type's size and bounds, by asking MPI. */
bool lw_measure(lw_error *error, MPI_Datatype handle, lw_type *type);

/* Whether its bounds and the settings allow that. A derived type must also be in order. */
bool lw_may_be_dense(const lw_type *type);

static inline size_t lw_bytes(const lw_data *data)
{
    return (size_t)data->count * data->type.size;
}

/* buf + offset, where buf may be MPI_BOTTOM, on which C allows no pointer arithmetic. */
static inline void *lw_displace(const void *buf, MPI_Aint offset)
{
    return (void *)((uintptr_t)buf + (uintptr_t)offset); /* NOLINT(performance-no-int-to-ptr) */
}

/* `count` elements of a buffer, from element `first`. */
static inline lw_data lw_elements(const void *buf, const lw_type *type, MPI_Count first,
                                  MPI_Count count)
{
    return (lw_data){lw_displace(buf, (MPI_Aint)first * type->extent), count, *type};
}

/* Packed bytes, as data. */
static inline lw_data lw_packed(const void *buf, size_t bytes)
{
    return (lw_data){
        (void *)buf,
        (MPI_Count)bytes,
        {.handle = MPI_PACKED, .size = 1, .extent = 1, .true_extent = 1, .dense = true}};
}

#endif
