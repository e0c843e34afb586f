/* Fortran arrays of any rank and stride, as the contiguous memory that the library takes. */
#ifndef LWF_ARRAYS_H
#define LWF_ARRAYS_H

#include "handles.h"
#include "special.h"

#include <ISO_Fortran_binding.h>

/* How much of a buffer a call uses. bindings/generator/buffers.py explains the layouts. */
typedef struct {
    enum { LWF_ONE, LWF_EACH, LWF_OWN, LWF_TOTAL, LWF_VECTOR, LWF_TYPED } layout;
    MPI_Count count;
    const CFI_cdesc_t *counts, *displs;
    MPI_Datatype type;
    const MPI_Datatype *types;
    bool unused; /* on this member, whatever the count is */
} lwf_use;

static inline bool lwf_is_in_place(const CFI_cdesc_t *array)
{
    return lwf_is(LWF_IN_PLACE, array->base_addr);
}

/* Whether it is a scalar, or a contiguous array of rank 1. */
static inline bool lwf_is_simple(const CFI_cdesc_t *array)
{
    return array->rank == 0 ||
           (array->rank == 1 && array->dim[0].sm == (CFI_index_t)array->elem_len);
}

/* The library's address for a contiguous buffer. */
__attribute__((always_inline)) static inline void *lwf_address(const CFI_cdesc_t *array)
{
    if (__builtin_expect(!lwf_may_be_special_buffer(array->base_addr), 1))
        return array->base_addr;
    if (lwf_is_in_place(array))
        return MPI_IN_PLACE;
    return lwf_is(LWF_BOTTOM, array->base_addr) ? MPI_BOTTOM : array->base_addr;
}

/* The library's address for any buffer. For a section that is not contiguous, it is a copy's. */
void *lwf_buffer(lwf_call *call, const char *name, const CFI_cdesc_t *array, bool written,
                 const lwf_use *use);

/* Each copies the first `n` elements, so a pending operation does not depend on the array. */
const int *lwf_ints(lwf_call *call, const char *name, const CFI_cdesc_t *array, int n);
const MPI_Count *lwf_counts(lwf_call *call, const char *name, const CFI_cdesc_t *array, int n);
const MPI_Aint *lwf_offsets(lwf_call *call, const char *name, const CFI_cdesc_t *array, int n);
const MPI_Datatype *lwf_datatypes(lwf_call *call, const char *name, const CFI_cdesc_t *array,
                                  int n);
const lwgrp_parcel *lwf_parcels(lwf_call *call, const char *name, const CFI_cdesc_t *array, int n);

#endif
