/* Copying bytes where a call of memcpy may be too much. */
#ifndef LW_DATA_FEW_BYTES_H
#define LW_DATA_FEW_BYTES_H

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

#endif
