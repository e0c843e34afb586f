/* The attempt to finish at once, with which each post through a pipe starts.
 *
 * A short message that can go or come now needs no transfer. That of a collective is named by its
 * channel, and one of the program's by its envelope. The caller holds the transport's lock.
 */
#ifndef LW_TRANSPORT_AT_ONCE_H
#define LW_TRANSPORT_AT_ONCE_H

#include "transport/endpoint.h"

static inline bool lw_fits_in_ring(const lw_pipe *pipe, size_t bytes)
{
    return bytes <= LW_SLOT_BYTES || bytes <= pipe->longest_in_ring;
}

static inline bool lw_put_whole(lw_pipe *pipe, lw_label label, const void *data, size_t bytes)
{
    if (pipe->out.hold_back || pipe->marked != pipe->detours)
        return false;
    if (lw_fits_in_ring(pipe, bytes))
        return lw_pipe_put(pipe, label, data, bytes);
    return bytes <= LW_LONGEST_WHOLE && lw_pipe_put_in_cell(pipe, label, data, bytes, LW_UNASKED);
}

static inline bool lw_send_on_channel(lw_pipe *pipe, int channel, const void *data, size_t bytes)
{
    return lw_put_whole(pipe, (lw_label){LW_WHOLE, NULL, (uint32_t)channel}, data, bytes);
}

static inline bool lw_send_in_envelope(lw_pipe *pipe, const lw_envelope *envelope, const void *data,
                                       size_t bytes)
{
    return lw_put_whole(pipe, (lw_label){LW_WHOLE, envelope, (uint32_t)LW_NO_CHANNEL}, data, bytes);
}

/* The next record of a ring, which holds a whole message. */
typedef struct {
    const char *record;
    size_t record_bytes;
    bool is_in_cell;
    lw_cell_part part; /* if the data is in the ring, this has only its length */
} lw_whole;

/* Whether the next record is one of this kind and number, and the room takes its data. `front` is
 * the size of what the record has before that. */
static inline bool lw_peek_whole(const lw_pipe *pipe, unsigned kind, int number, size_t front,
                                 const lw_payload *room, lw_whole *whole)
{
    const lw_header header = lw_ring_peek(&pipe->in);
    whole->is_in_cell = room->bytes > LW_SLOT_BYTES && lw_header_kind(header) & LW_IN_CELL;
    const size_t body =
        whole->is_in_cell || room->takes_less ? lw_header_bytes(header) - front : room->bytes;
    kind += whole->is_in_cell ? LW_IN_CELL : 0;
    if (header != lw_header_of(kind, front + body, (uint32_t)number) || body > LW_LONGEST_WHOLE)
        return false;
    whole->record_bytes = front + body;
    whole->record = lw_ring_data(&pipe->in, front + body);
    whole->part = (lw_cell_part){.bytes = (uint16_t)body, .is_cached = true};
    if (whole->is_in_cell)
        memcpy(&whole->part, whole->record + front, sizeof whole->part);
    return lw_room_takes(room, whole->part.bytes);
}

/* The room shrinks to the message. */
static inline void lw_take_whole(lw_pipe *pipe, const lw_whole *whole, size_t front,
                                 lw_payload *room)
{
    const lw_cell_part *part = &whole->part;
    room->bytes = part->bytes;
    lw_payload_fill(room, 0,
                    whole->is_in_cell ? lw_data_in_cell(pipe->cells, part) : whole->record + front,
                    room->bytes, part->is_cached);
    lw_count_as_read(pipe, room->bytes);
    if (whole->is_in_cell)
        lw_finish_in_cell(pipe->cells, part);
    lw_ring_finish(&pipe->in, whole->record_bytes);
}

/* These take the next record if it is just the message for this receive. */
__attribute__((always_inline)) static inline bool lw_receive_on_channel(lw_pipe *pipe, int channel,
                                                                        lw_payload *room)
{
    lw_whole whole;
    if (!lw_peek_whole(pipe, LW_WHOLE, channel, 0, room, &whole) || pipe->collective_messages > 0)
        return false;
    lw_take_whole(pipe, &whole, 0, room);
    return true;
}

/* On success the pattern is the message's envelope. */
static inline bool lw_receive_by_envelope(lw_pipe *pipe, lw_envelope *pattern, lw_payload *room)
{
    lw_matcher *matcher = &pipe->node->endpoint->matcher;
    lw_envelope envelope;
    lw_whole whole;
    if (!lw_peek_whole(pipe, LW_WHOLE + LW_WITH_ENVELOPE, LW_NO_CHANNEL, sizeof envelope, room,
                       &whole))
        return false;
    memcpy(&envelope, whole.record, sizeof envelope);
    if (!lw_fits_pattern(&envelope, pattern) || lw_find_unexpected(matcher, pattern) ||
        lw_find_receive(matcher, &envelope))
        return false;
    *pattern = envelope;
    lw_take_whole(pipe, &whole, sizeof envelope, room);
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
