/* Data with holes that is *rows* of one length on a regular grid, as any subarray is. Unlike
 * MPI_Pack, this can copy any range of its bytes, so a long message needs no packed copy.
 *
 *     a 2 x 3 x 4 part of 10 x 10 x 10 doubles:  rows of 32 bytes, 3 at a stride of 80, 2 at 800
 */
#ifndef LW_DATA_ROWS_H
#define LW_DATA_ROWS_H

#include "data/type.h"

/* Fortran's arrays have at most 15 dimensions. Those with no holes between them count as one. */
enum { LW_MOST_ROW_DIMENSIONS = 15 };

/* The first row starts at the datatype's true lower bound, since all strides are positive. */
typedef struct {
    size_t bytes;
    int dimensions; /* at least 1 */
    struct {
        size_t count;
        MPI_Aint stride;
    } of[LW_MOST_ROW_DIMENSIONS]; /* the innermost first */
} lw_rows;

/* Whether one element of a type is such rows, as far as its constructors show. They may still have
 * no dimension. */
bool lw_rows_of_element(lw_error *error, const lw_type *type, lw_rows *rows);

/* Make those of one element the rows of all the data, if that has such. */
bool lw_repeat_element(const lw_data *data, lw_rows *rows);

static inline char *lw_first_row(const lw_data *data)
{
    return data->type.dense ? data->buf : lw_displace(data->buf, data->type.true_lb);
}

/* Copy `bytes` from offset `at` of the data's packed form. `first` is the first row. */
void lw_gather_rows(char *packed, const char *first, const lw_rows *rows, size_t at, size_t bytes);
void lw_scatter_rows(char *first, const lw_rows *rows, size_t at, const char *packed, size_t bytes);

/* Copy `bytes` from the start of one such layout to the start of another. */
void lw_copy_rows(char *to, const lw_rows *to_rows, const char *from, const lw_rows *from_rows,
                  size_t bytes);

#endif
