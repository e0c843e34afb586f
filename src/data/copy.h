/* Copying bytes, and copying between layouts, at any size. */
#ifndef LW_DATA_COPY_H
#define LW_DATA_COPY_H

#include "data/type.h"

#include <string.h>

/* memcpy that accepts no bytes, and a buffer as its own source. */
static inline void lw_copy_bytes(void *to, const void *from, size_t bytes)
{
    if (bytes > 0 && to != from)
        memcpy(to, from, bytes); /* NOLINT(clang-analyzer-core.NonNullParamChecker): has bytes */
}

/* Where the caller may send a message to itself. */
typedef struct {
    MPI_Comm comm;
    int address, tag;
} lw_loopback;

/* Copy between two layouts of one signature, of which at least one is not dense. */
void lw_copy_data(lw_error *error, lw_loopback self, const lw_data *to, const lw_data *from);

#endif
