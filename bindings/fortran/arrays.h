/* Fortran arrays of any rank and stride, as the contiguous memory that the library takes. */
#ifndef LWF_ARRAYS_H
#define LWF_ARRAYS_H

#include "handles.h"

#include <ISO_Fortran_binding.h>

/* How much of a buffer a call uses. bindings/generator/buffers.py explains the layouts. */
typedef struct {
    enum { LWF_ONE, LWF_EACH, LWF_OWN, LWF_TOTAL, LWF_VECTOR, LWF_TYPED } layout;
    MPI_Count count;
    const CFI_cdesc_t *counts, *displs;
    MPI_Datatype type;
    const MPI_Datatype *types;
} lwf_use;

static inline bool lwf_is_in_place(const CFI_cdesc_t *array)
{
    return array->base_addr == lwf_special.in_place;
}

/* CFI_is_contiguous() may say no for a(2:3, 5:5), and for an empty array. */
static inline bool lwf_is_contiguous(const CFI_cdesc_t *array)
{
    bool contiguous = true;
    CFI_index_t stride = (CFI_index_t)array->elem_len;
    for (int d = 0; d < array->rank; d++) {
        if (array->dim[d].extent == 0)
            return true;
        contiguous = contiguous && (array->dim[d].sm == stride || array->dim[d].extent == 1);
        stride *= array->dim[d].extent;
    }
    return contiguous;
}

void *lwf_section(lwf_call *call, const char *name, const CFI_cdesc_t *array, bool written,
                  const lwf_use *use);

/* The address to give the library: the array's own, a special one, or that of a copy. */
static inline void *lwf_buffer(lwf_call *call, const char *name, const CFI_cdesc_t *array,
                               bool written, lwf_use use)
{
    if (lwf_is_in_place(array))
        return MPI_IN_PLACE;
    if (array->base_addr == lwf_special.bottom)
        return MPI_BOTTOM;
    if (lwf_is_contiguous(array))
        return array->base_addr;
    const lwf_use stored = use; /* so that only this branch stores it */
    return lwf_section(call, name, array, written, &stored);
}

/* Each copies the first `n` elements, so a pending operation does not depend on the array. */
const int *lwf_ints(lwf_call *call, const char *name, const CFI_cdesc_t *array, int n);
const MPI_Count *lwf_counts(lwf_call *call, const char *name, const CFI_cdesc_t *array, int n);
const MPI_Aint *lwf_offsets(lwf_call *call, const char *name, const CFI_cdesc_t *array, int n);
const MPI_Datatype *lwf_datatypes(lwf_call *call, const char *name, const CFI_cdesc_t *array,
                                  int n);
const lwgrp_parcel *lwf_parcels(lwf_call *call, const char *name, const CFI_cdesc_t *array, int n);

#endif
