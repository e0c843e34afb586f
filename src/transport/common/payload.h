/* The packed bytes of a send, or the room of a receive. */
#ifndef LW_TRANSPORT_COMMON_PAYLOAD_H
#define LW_TRANSPORT_COMMON_PAYLOAD_H

#include "data/copy.h"
#include "data/rows.h"
#include "transport/common/prefetching.h"

typedef struct {
    char *buf;
    size_t bytes;
    /* If not NULL, the data is not packed, and buf is its first row. Only a receive can have this,
     * or a send through a pipe of more than a record. Its poster waits, or it has `typed` data too.
     */
    const lw_rows *rows;
    /* From a member of the node only. If there is a kernel, buf gets the fold of operand and what
     * arrives. */
    lw_kernel *kernel;
    const char *operand;
    bool arrives_left; /* as the left operand */
    bool takes_less;   /* a receive that accepts a shorter message, and then shrinks to fit it */
} lw_payload;

static inline bool lw_room_takes(const lw_payload *room, size_t length)
{
    return room->takes_less ? length <= room->bytes : length == room->bytes;
}

/* Whether MPI or the kernel can write what arrives straight to the room. */
static inline bool lw_is_plain(const lw_payload *room)
{
    return !room->kernel && !room->rows;
}

/* Copy into or out of a ring. */
static inline void lw_copy_shared(char *to, const char *from, size_t bytes)
{
    if (bytes <= LW_FEW_BYTES)
        lw_copy_few_bytes(to, from, bytes);
    else
        lw_prefetching_copy(to, from, bytes);
}

/* Put bytes that have arrived at their offset in a receive's room. Prefetching helps only if they
 * lie in another core's cache. */
static inline void lw_payload_fill(const lw_payload *to, size_t at, const char *data, size_t bytes,
                                   bool prefetch)
{
    if (bytes == 0)
        return;
    if (to->rows) {
        lw_scatter_rows(to->buf, to->rows, at, data, bytes);
        return;
    }
    char *out = to->buf + at;
    if (!to->kernel) {
        if (prefetch)
            lw_copy_shared(out, data, bytes);
        else
            lw_copy_bytes(out, data, bytes);
        return;
    }
    const char *left = to->arrives_left ? data : to->operand + at;
    const char *right = to->arrives_left ? to->operand + at : data;
    if (bytes <= LW_FEW_BYTES || !prefetch)
        to->kernel(out, left, right, bytes);
    else
        lw_prefetching_fold(to->kernel, out, left, right, bytes);
}

#endif
