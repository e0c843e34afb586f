/* Copying bytes, and copying between layouts, at any size. */
#ifndef LW_DATA_COPY_H
#define LW_DATA_COPY_H

#include "data/type.h"

#include <string.h>

enum { LW_FEW_BYTES = 64 };

/* memcpy for up to that many bytes, where calling the real one would take longer than the copy. */
static inline void lw_copy_few_bytes(char *to, const char *from, size_t bytes)
{
    if (bytes > 16) {
        const size_t second = bytes > 32 ? 16 : 0;
        memcpy(to, from, 16);
        memcpy(to + second, from + second, 16);
        memcpy(to + bytes - 16 - second, from + bytes - 16 - second, 16);
        memcpy(to + bytes - 16, from + bytes - 16, 16);
    } else if (bytes >= 8) {
        memcpy(to, from, 8);
        memcpy(to + bytes - 8, from + bytes - 8, 8);
    } else if (bytes >= 4) {
        memcpy(to, from, 4);
        memcpy(to + bytes - 4, from + bytes - 4, 4);
    } else if (bytes > 0) {
        to[0] = from[0];
        to[bytes / 2] = from[bytes / 2];
        to[bytes - 1] = from[bytes - 1];
    }
}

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

/* Unpack `bytes` into the start of `to`, which is not dense. If they end within an element, the
 * rest of that keeps its values, and `spare` must have room for one packed element. */
void lw_unpack_prefix(lw_error *error, lw_loopback self, const lw_data *to, const char *packed,
                      size_t bytes, char *spare);

#endif
