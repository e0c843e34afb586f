#include "transport/common/prefetching.h"

#include "data/type.h"
#include "data/widest.h"

#include <string.h>

enum { LINE = 64, AHEAD = 4 * LW_PIECE_UNIT };

/* A prefetch of any address is harmless, so these may look past the end of a buffer. */
static inline void will_read(const char *at)
{
    __builtin_prefetch(lw_displace(at, AHEAD));
}

static inline void will_write(char *at)
{
#ifdef __x86_64__
    /* The compilers use this instruction only on request, though older processors just skip it. */
    __asm__("prefetchw (%0)" : : "r"(lw_displace(at, AHEAD)));
#else
    __builtin_prefetch(lw_displace(at, AHEAD), 1);
#endif
}

LW_WIDEST static void copy_lines(char *to, const char *from, size_t bytes)
{
    typedef __attribute__((vector_size(LINE / 2), aligned(1), may_alias)) char half_line;
    for (size_t at = 0; at < bytes; at += LINE) {
        will_read(from + at);
        will_write(to + at);
        const half_line first = ((const half_line *)(from + at))[0];
        const half_line second = ((const half_line *)(from + at))[1];
        ((half_line *)(to + at))[0] = first;
        ((half_line *)(to + at))[1] = second;
    }
}

void lw_prefetching_copy(char *to, const char *from, size_t bytes)
{
    const size_t lines = bytes > AHEAD ? bytes / LINE * LINE : 0;
    if (lines > 0)
        copy_lines(to, from, lines);
    memcpy(to + lines, from + lines, bytes - lines);
}

void lw_prefetching_fold(lw_kernel *kernel, char *out, const char *left, const char *right,
                         size_t bytes)
{
    size_t at = 0;
    for (; bytes - at > AHEAD; at += AHEAD) {
        for (size_t line = at; line < at + AHEAD; line += LINE) {
            will_read(left + line);
            will_read(right + line);
            will_write(out + line);
        }
        kernel(out + at, left + at, right + at, AHEAD);
    }
    kernel(out + at, left + at, right + at, bytes - at);
}
