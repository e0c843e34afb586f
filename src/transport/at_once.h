/* The attempt to finish at once, with which each post through a pipe starts.
 *
 * A short message that can go or come now needs no transfer. Its name is a channel, and then the
 * envelope is NULL, or else an envelope. The caller holds the transport's lock.
 */
#ifndef LW_TRANSPORT_AT_ONCE_H
#define LW_TRANSPORT_AT_ONCE_H

#include "transport/endpoint.h"

static inline bool lw_fits_in_ring(const lw_pipe *pipe, size_t bytes)
{
    return bytes <= LW_SLOT_BYTES || bytes <= pipe->longest_in_ring;
}

static inline bool lw_send_at_once(lw_pipe *pipe, int channel, const lw_envelope *envelope,
                                   const void *data, size_t bytes)
{
    const lw_label label = {LW_WHOLE, envelope, (uint32_t)channel};
    if (pipe->out.hold_back || pipe->marked != pipe->detours)
        return false;
    if (lw_fits_in_ring(pipe, bytes))
        return lw_pipe_put(pipe, label, data, bytes);
    return bytes <= LW_LONGEST_WHOLE && lw_pipe_put_in_cell(pipe, label, data, bytes, LW_UNASKED);
}

/* Take the next record if it is just the message for this receive. On success the pattern and the
 * room are those of the message. */
static inline bool lw_receive_at_once(lw_pipe *pipe, int channel, lw_envelope *pattern,
                                      lw_payload *room)
{
    const lw_header header = lw_ring_peek(&pipe->in);
    const size_t front = pattern ? sizeof *pattern : 0;
    const bool in_cell = room->bytes > LW_SLOT_BYTES && lw_header_kind(header) & LW_IN_CELL;
    const size_t body = in_cell || room->takes_less ? lw_header_bytes(header) - front : room->bytes;
    const unsigned kind =
        LW_WHOLE + (pattern ? LW_WITH_ENVELOPE : 0U) + (in_cell ? LW_IN_CELL : 0U);
    if (header != lw_header_of(kind, front + body, (uint32_t)channel) || body > LW_LONGEST_WHOLE)
        return false;
    const char *record = lw_ring_data(&pipe->in, front + body);
    lw_cell_part part = {.bytes = (uint16_t)body, .is_cached = true};
    if (in_cell)
        memcpy(&part, record + front, sizeof part);
    const size_t length = in_cell ? part.bytes : body;
    if (!lw_room_takes(room, length))
        return false;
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
    lw_payload_fill(room, 0, in_cell ? lw_data_in_cell(pipe->cells, &part) : record + front, length,
                    part.is_cached);
    lw_count_as_read(pipe, length);
    if (in_cell)
        lw_finish_in_cell(pipe->cells, &part);
    lw_ring_finish(&pipe->in, front + body);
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
