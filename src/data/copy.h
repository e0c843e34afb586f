/* Copying between layouts, at any size. */
#ifndef LW_DATA_COPY_H
#define LW_DATA_COPY_H

#include "data/few_bytes.h"
#include "data/type.h"

/* Where the caller may send a message to itself. */
typedef struct {
    MPI_Comm comm;
    int address, tag;
} lw_loopback;

/* Copy between two layouts of one signature, of which at least one is not dense. */
void lw_copy_data(lw_error *error, lw_loopback self, const lw_data *to, const lw_data *from);

/* Unpack `bytes` into the start of `to`, which is not dense. If they end within an element, the
 * rest of that keeps its values, and `spare` must have room for one packed element. */
void lw_unpack_prefix(lw_error *error, lw_loopback self, const lw_data *to, const char *packed,
                      size_t bytes, char *spare);

#endif
