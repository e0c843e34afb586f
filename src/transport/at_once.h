/* The attempt to finish at once, with which each post through a pipe starts.
 *
 * A short message that can go or come now needs no transfer. Its name is a channel, and then the
 * envelope is NULL, or else an envelope. The caller holds the transport's lock.
 */
#ifndef LW_TRANSPORT_AT_ONCE_H
#define LW_TRANSPORT_AT_ONCE_H

#include "transport/endpoint.h"

static inline bool lw_is_whole_size(const lw_pipe *pipe, size_t bytes)
{
    return bytes <= LW_SLOT_BYTES || bytes <= pipe->longest_whole;
}

static inline bool lw_send_at_once(lw_pipe *pipe, int channel, const lw_envelope *envelope,
                                   const void *data, size_t bytes)
{
    return lw_is_whole_size(pipe, bytes) && !pipe->out.hold_back && pipe->marked == pipe->detours &&
           lw_pipe_put(pipe, LW_WHOLE, envelope, (uint32_t)channel, data, bytes);
}

/* Take the next record if it is just the message for this receive. On success the pattern and the
 * room are those of the message. */
static inline bool lw_receive_at_once(lw_pipe *pipe, int channel, lw_envelope *pattern,
                                      lw_payload *room)
{
    const lw_header header = lw_ring_peek(&pipe->in);
    const size_t front = pattern ? sizeof *pattern : 0;
    const size_t length = room->takes_less ? lw_header_bytes(header) - front : room->bytes;
    const lw_header wanted = lw_header_of(pattern ? LW_WHOLE + LW_WITH_ENVELOPE : LW_WHOLE,
                                          front + length, (uint32_t)channel);
    if (header != wanted || length > room->bytes || !lw_is_whole_size(pipe, length))
        return false;
    const char *record = lw_ring_data(&pipe->in, front + length);
    if (pattern) {
        lw_matcher *matcher = &pipe->node->endpoint->matcher;
        lw_envelope envelope;
        memcpy(&envelope, record, sizeof envelope);
        if (!lw_fits_pattern(&envelope, pattern) || lw_find_unexpected(matcher, pattern) ||
            lw_find_receive(matcher, &envelope))
            return false;
        *pattern = envelope;
    } else if (pipe->collective_messages > 0) {
        return false;
    }
    room->bytes = length;
    lw_payload_fill(room, 0, record + front, length, true);
    lw_ring_finish(&pipe->in, front + length);
    return true;
}

/* Look up to `times` times for the next record, whose size is likely this. Returns whether it has
 * come. */
static inline bool lw_await_record(const lw_pipe *pipe, size_t bytes, unsigned times)
{
    const char *likely = lw_ring_data(&pipe->in, bytes);
    for (; times > 0; times--) {
        if (lw_ring_peek(&pipe->in))
            return true;
        __builtin_prefetch(likely); /* so that it comes together with the header */
    }
    return false;
}

#endif
