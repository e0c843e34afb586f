#include "data/rows.h"

#include "data/copy.h"
#include "data/describe.h"

enum { MOST_DIMENSIONS = 7, MOST_INTEGERS = 3 * MOST_DIMENSIONS + 2 };

/* Whether `count` copies of the rows, `stride` apart, are rows again. */
static bool repeat(lw_rows *rows, MPI_Count count, MPI_Aint stride)
{
    if (count == 1)
        return true;
    if (rows->count == 1 && stride == (MPI_Aint)rows->bytes)
        rows->bytes *= (size_t)count;
    else if (rows->count == 1 && stride > 0)
        *rows = (lw_rows){rows->bytes, (size_t)count, stride};
    else if (rows->count > 1 && stride == (MPI_Aint)rows->count * rows->stride)
        rows->count *= (size_t)count;
    else
        return false;
    return true;
}

/* The integers are the number of dimensions, their sizes, subsizes and starts, and the order. */
static bool repeat_as_subarray(lw_rows *rows, const int integers[], MPI_Aint extent)
{
    const int dimensions = integers[0];
    const bool is_fortran = integers[3 * dimensions + 1] == MPI_ORDER_FORTRAN;
    for (int i = 0; i < dimensions; i++) {
        const int dimension = is_fortran ? i : dimensions - 1 - i;
        if (!repeat(rows, integers[1 + dimensions + dimension], extent))
            return false;
        extent *= integers[1 + dimension];
    }
    return true;
}

static bool repeat_as(int combiner, lw_rows *rows, const int integers[], const MPI_Aint addresses[],
                      MPI_Aint extent)
{
    if (combiner == MPI_COMBINER_CONTIGUOUS)
        return repeat(rows, integers[0], extent);
    if (combiner == MPI_COMBINER_SUBARRAY)
        return repeat_as_subarray(rows, integers, extent);
    if (combiner == MPI_COMBINER_VECTOR || combiner == MPI_COMBINER_HVECTOR)
        return repeat(rows, integers[1], extent) &&
               repeat(rows, integers[0],
                      combiner == MPI_COMBINER_VECTOR ? integers[2] * extent : addresses[0]);
    return combiner == MPI_COMBINER_DUP || combiner == MPI_COMBINER_RESIZED;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the type is built */
static bool rows_of_element(lw_error *error, const lw_type *type, lw_rows *rows)
{
    lw_type_envelope e;
    int integers[MOST_INTEGERS];
    MPI_Aint addresses[2];
    MPI_Datatype handle;
    lw_type part;
    *rows = (lw_rows){type->size, 1, 0};
    if (type->dense)
        return true;
    if (!type->derived || !lw_open_envelope(error, type->handle, &e) || e.combiner == LW_OPAQUE ||
        e.types != 1 || e.integers > MOST_INTEGERS || e.addresses > 2 ||
        !lw_mpi(error,
                MPI_Type_get_contents(type->handle, e.integers, e.addresses, 1, integers, addresses,
                                      &handle),
                "MPI_Type_get_contents") ||
        !lw_describe(error, handle, &part))
        return false;
    const bool found = rows_of_element(error, &part, rows) &&
                       repeat_as(e.combiner, rows, integers, addresses, part.extent);
    if (part.derived)
        MPI_Type_free(&handle);
    return found;
}

bool lw_find_rows(lw_error *error, const lw_data *data, lw_rows *rows)
{
    return rows_of_element(error, &data->type, rows) &&
           repeat(rows, data->count, data->type.extent);
}

static inline void copy_each(char *to, MPI_Aint to_stride, const char *from, MPI_Aint from_stride,
                             size_t count, size_t bytes)
{
    for (MPI_Aint i = 0; i < (MPI_Aint)count; i++) {
        if (bytes <= LW_FEW_BYTES)
            lw_copy_few_bytes(to + i * to_stride, from + i * from_stride, bytes);
        else
            memcpy(to + i * to_stride, from + i * from_stride, bytes);
    }
}

/* The sizes of single numbers get loops of their own. */
static void copy_rows(char *to, MPI_Aint to_stride, const char *from, MPI_Aint from_stride,
                      size_t count, size_t bytes)
{
    if (bytes == sizeof(double))
        copy_each(to, to_stride, from, from_stride, count, sizeof(double));
    else if (bytes == sizeof(float))
        copy_each(to, to_stride, from, from_stride, count, sizeof(float));
    else
        copy_each(to, to_stride, from, from_stride, count, bytes);
}

/* A range is the rest of one row, whole rows, and the start of another. This gives the first such
 * part, and its offset from the first row. */
static lw_rows first_part(const lw_rows *rows, size_t at, size_t bytes, MPI_Aint *offset)
{
    const size_t within = at % rows->bytes;
    const size_t rest = rows->bytes - within;
    *offset = (MPI_Aint)(at / rows->bytes) * rows->stride + (MPI_Aint)within;
    if (within > 0 || bytes < rows->bytes)
        return (lw_rows){bytes < rest ? bytes : rest, 1, 0};
    return (lw_rows){rows->bytes, bytes / rows->bytes, rows->stride};
}

void lw_gather_rows(char *packed, const char *first, const lw_rows *rows, size_t at, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        MPI_Aint offset = 0;
        const lw_rows part = first_part(rows, at + done, bytes - done, &offset);
        copy_rows(packed + done, (MPI_Aint)part.bytes, first + offset, part.stride, part.count,
                  part.bytes);
        done += part.count * part.bytes;
    }
}

void lw_scatter_rows(char *first, const lw_rows *rows, size_t at, const char *packed, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        MPI_Aint offset = 0;
        const lw_rows part = first_part(rows, at + done, bytes - done, &offset);
        copy_rows(first + offset, part.stride, packed + done, (MPI_Aint)part.bytes, part.count,
                  part.bytes);
        done += part.count * part.bytes;
    }
}
