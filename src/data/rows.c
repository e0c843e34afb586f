#include "data/rows.h"

#include "data/describe.h"

enum { MOST_INTEGERS = 3 * LW_MOST_ROW_DIMENSIONS + 2 };

/* Whether `count` copies of the rows, `stride` apart, are rows again. */
static bool repeat(lw_rows *rows, MPI_Count count, MPI_Aint stride)
{
    const int top = rows->dimensions - 1;
    if (count == 1)
        return true;
    if (top < 0 && stride == (MPI_Aint)rows->bytes) {
        rows->bytes *= (size_t)count;
    } else if (top >= 0 && stride == (MPI_Aint)rows->of[top].count * rows->of[top].stride) {
        rows->of[top].count *= (size_t)count;
    } else if (stride > 0 && rows->dimensions < LW_MOST_ROW_DIMENSIONS) {
        rows->of[rows->dimensions].count = (size_t)count;
        rows->of[rows->dimensions++].stride = stride;
    } else {
        return false;
    }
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
bool lw_rows_of_element(lw_error *error, const lw_type *type, lw_rows *rows)
{
    lw_type_envelope e;
    int integers[MOST_INTEGERS];
    MPI_Aint addresses[2];
    MPI_Datatype handle;
    lw_type part;
    rows->bytes = type->size;
    rows->dimensions = 0;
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
    const bool found = lw_rows_of_element(error, &part, rows) &&
                       repeat_as(e.combiner, rows, integers, addresses, part.extent);
    if (part.derived)
        MPI_Type_free(&handle);
    return found;
}

bool lw_repeat_element(const lw_data *data, lw_rows *rows)
{
    if (!repeat(rows, data->count,
                data->type.dense ? (MPI_Aint)data->type.size : data->type.extent))
        return false;
    if (rows->dimensions == 0) {
        rows->of[0].count = 1;
        rows->of[0].stride = (MPI_Aint)rows->bytes;
        rows->dimensions = 1;
    }
    return true;
}
