#include "arrays.h"

#include "../common/reach.h"

#include <stdint.h>
#include <string.h>

/* Whether the elements follow each other, or would if there were some. CFI_is_contiguous() may say
 * no for a(2:3, 5:5).
 */
static bool is_contiguous(const CFI_cdesc_t *array)
{
    CFI_index_t stride = (CFI_index_t)array->elem_len;
    for (int d = 0; d < array->rank; d++) {
        if (array->dim[d].sm != stride && array->dim[d].extent != 1)
            return false;
        stride *= array->dim[d].extent;
    }
    return true;
}

enum { UNKNOWN_SIZE = -1 };

/* The number of elements. gfortran gives an empty section such as a(6:2) a negative extent. Only a
 * contiguous array whose last extent is -1 can be an assumed-size array instead.
 */
static CFI_index_t size_of(const CFI_cdesc_t *array)
{
    CFI_index_t size = 1;
    for (int d = 0; d < array->rank; d++) {
        const CFI_index_t extent = array->dim[d].extent;
        if (extent <= 0)
            return extent == -1 && d == array->rank - 1 && is_contiguous(array) ? UNKNOWN_SIZE : 0;
        size *= extent;
    }
    return size;
}

/* Element i in array element order, counted from 0. */
static char *element(const CFI_cdesc_t *array, CFI_index_t i)
{
    char *address = array->base_addr;
    for (int d = 0; d < array->rank; d++) {
        const bool last = d == array->rank - 1;
        address += (last ? i : i % array->dim[d].extent) * array->dim[d].sm;
        i = last ? 0 : i / array->dim[d].extent;
    }
    return address;
}

static MPI_Count integer(const CFI_cdesc_t *array, int i)
{
    const void *address = element(array, i);
    return array->elem_len == sizeof(int) ? *(const int *)address : *(const int64_t *)address;
}

static inline void copy_strided(char *to, CFI_index_t to_step, const char *from,
                                CFI_index_t from_step, CFI_index_t n, size_t bytes)
{
    for (CFI_index_t i = 0; i < n; i++)
        memcpy(to + i * to_step, from + i * from_step, bytes);
}

static void copy_column(char *to, CFI_index_t to_step, const char *from, CFI_index_t from_step,
                        CFI_index_t n, size_t bytes)
{
    /* With a constant size, the compiler turns each memcpy into one move. */
    if (to_step == from_step)
        memcpy(to, from, (size_t)n * bytes);
    else if (bytes == 4)
        copy_strided(to, to_step, from, from_step, n, 4);
    else if (bytes == 8)
        copy_strided(to, to_step, from, from_step, n, 8);
    else
        copy_strided(to, to_step, from, from_step, n, bytes);
}

/* Copy a section, which is not empty, to or from its contiguous form. */
static void copy_section(const CFI_cdesc_t *array, char *packed, bool to_packed)
{
    const CFI_index_t size = size_of(array), rows = array->dim[0].extent, step = array->dim[0].sm;
    const CFI_index_t bytes = (CFI_index_t)array->elem_len;
    for (CFI_index_t i = 0; i < size; i += rows) {
        if (to_packed)
            copy_column(packed + i * bytes, bytes, element(array, i), step, rows, array->elem_len);
        else
            copy_column(element(array, i), step, packed + i * bytes, bytes, rows, array->elem_len);
    }
}

static void give_back_section(lwf_copy *copy)
{
    copy_section(copy->original, (char *)copy->data, false);
}

static lwb_reach reach_of(const lwf_call *call, const lwf_use *use)
{
    const int size = lwf_size(call);
    lwb_reach reach = {0, 0};
    long double count = (long double)use->count;
    switch (use->layout) {
    case LWF_ONE:
        break;
    case LWF_EACH:
        count *= size;
        break;
    case LWF_OWN:
        count = (long double)integer(use->counts, lwf_rank(call));
        break;
    case LWF_TOTAL:
        for (int r = 0; r < size; r++)
            count += (long double)integer(use->counts, r);
        break;
    case LWF_VECTOR:
    case LWF_TYPED:
        for (int r = 0; r < size; r++) {
            const long double unit = use->types ? 1 : (long double)lwb_extent(use->type);
            lwb_include(&reach, unit * (long double)integer(use->displs, r),
                        (long double)integer(use->counts, r),
                        use->types ? use->types[r] : use->type);
        }
        return reach;
    }
    lwb_include(&reach, 0, count, use->type);
    return reach;
}

void *lwf_buffer(lwf_call *call, const char *name, const CFI_cdesc_t *array, bool written,
                 const lwf_use *use)
{
    if (is_contiguous(array) || call->refused || lwf_size(call) == 0)
        return lwf_address(array);
    const size_t bytes = (size_t)size_of(array) * array->elem_len;
    const lwb_reach reach = use->unused ? (lwb_reach){0, 0} : reach_of(call, use);
    if (lwb_within(reach, 0))
        return lwf_address(array);
    if (call->starts && bytes > 0)
        return lwf_refuse(call, MPI_ERR_BUFFER,
                          "%s is an array section that is not contiguous, which a non-blocking "
                          "call cannot keep; pass a contiguous array, or use a derived datatype",
                          name);
    if (!lwb_within(reach, bytes))
        return lwf_refuse(call, MPI_ERR_BUFFER,
                          "%s is an array section of %zu bytes, but the call would use those from "
                          "offset %.0Lf up to %.0Lf",
                          name, bytes, reach.first, reach.end);
    char *packed = lwf_convert(call, 1, bytes, (void *)array, written ? give_back_section : NULL);
    /* A receive buffer is copied in too, since the call may leave parts of it as they are. */
    if (packed)
        copy_section(array, packed, true);
    return packed;
}

/* Room for `n` converted elements, or NULL. The library reports a negative `n`. */
static void *room_for(lwf_call *call, const char *name, const CFI_cdesc_t *array, int n,
                      size_t bytes)
{
    const CFI_index_t size = size_of(array);
    if (size != UNKNOWN_SIZE && size < n)
        return lwf_refuse(call, MPI_ERR_ARG, "%s has %td elements, but the call needs %d", name,
                          size, n);
    return lwf_convert(call, n, bytes, NULL, NULL);
}

#define DEFINE_CONVERSION(function, type, value)                                            \
    const type *function(lwf_call *call, const char *name, const CFI_cdesc_t *array, int n) \
    {                                                                                       \
        void *copy = room_for(call, name, array, n, sizeof(type));                          \
        for (int i = 0; copy && i < n; i++)                                                 \
            ((type *)copy)[i] = (value);                                                    \
        return copy;                                                                        \
    }

DEFINE_CONVERSION(lwf_ints, int, (int)integer(array, i))
DEFINE_CONVERSION(lwf_counts, MPI_Count, integer(array, i))
DEFINE_CONVERSION(lwf_offsets, MPI_Aint, (MPI_Aint)integer(array, i))
DEFINE_CONVERSION(lwf_datatypes, MPI_Datatype, lwf_datatype((MPI_Fint)integer(array, i)))
DEFINE_CONVERSION(lwf_parcels, lwgrp_parcel, *(const lwgrp_parcel *)element(array, i))
