/* Data with holes that is *rows* of one length at one distance, as a part of a matrix is. Unlike
 * MPI_Pack, this can copy any range of its bytes, so a long message needs no packed copy. */
#ifndef LW_DATA_ROWS_H
#define LW_DATA_ROWS_H

#include "data/type.h"

/* The first row starts at the datatype's true lower bound. */
typedef struct {
    size_t bytes, count;
    MPI_Aint stride;
} lw_rows;

/* Whether the data, which is not empty, is such rows as far as its constructors show. */
bool lw_find_rows(lw_error *error, const lw_data *data, lw_rows *rows);

/* Copy `bytes` from offset `at` of the data's packed form. `first` is the first row. */
void lw_gather_rows(char *packed, const char *first, const lw_rows *rows, size_t at, size_t bytes);
void lw_scatter_rows(char *first, const lw_rows *rows, size_t at, const char *packed, size_t bytes);

#endif
