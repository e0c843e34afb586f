#include "transport/shared/pipe.h"

#include "base/clock.h"

lw_list lw_polled_pipes;

void lw_pipe_open(lw_pipe *pipe, char *out, char *in, size_t ring_bytes)
{
    enum { LONGEST_WHOLE = 4096, LONGEST_PIECE = 16 << 10 };
    pipe->out = lw_ring_at(out, ring_bytes);
    pipe->in = lw_ring_at(in, ring_bytes);
    const size_t longest = lw_ring_longest(&pipe->out);
    assert(longest >= LW_PIECE_UNIT);
    pipe->longest_whole = longest - sizeof(lw_envelope) < LONGEST_WHOLE
                              ? longest - sizeof(lw_envelope)
                              : LONGEST_WHOLE;
    pipe->longest_piece =
        (longest < LONGEST_PIECE ? longest : LONGEST_PIECE) / LW_PIECE_UNIT * LW_PIECE_UNIT;
}

bool lw_reader_has_stopped(lw_pipe *pipe)
{
    static const double patience = 200e-6;
    const uint64_t read =
        pipe->out.slot_limit +
        atomic_load_explicit(&pipe->out.notes->detours_read, memory_order_relaxed);
    if (read != pipe->seen_read)
        pipe->full_since = 0;
    pipe->seen_read = read;
    return lw_has_lasted(&pipe->full_since, patience);
}

bool lw_pipe_try_ring(lw_pipe *pipe, const lw_record_parts *record, int channel)
{
    const bool needs_envelope = lw_opens_message(record->kind) && channel == LW_NO_CHANNEL;
    if (pipe->marked != pipe->detours) {
        if (!lw_pipe_has_room(pipe, record->bytes))
            return false;
        lw_pipe_put(pipe, LW_DETOURS, NULL, pipe->detours, NULL, 0);
        pipe->marked = pipe->detours;
    }
    return lw_pipe_put(pipe, record->kind, needs_envelope ? &record->envelope : NULL,
                       (uint32_t)channel, record->body, record->bytes);
}

bool lw_pipe_detour(lw_error *error, lw_pipe *pipe, const lw_record_parts *record)
{
    if (!lw_wire_write(error, pipe->node->wire, pipe->address, record, lw_stamp_of(pipe)))
        return false;
    atomic_store_explicit(&pipe->out.notes->detours, ++pipe->detours, memory_order_release);
    return true;
}

bool lw_pipe_write(lw_error *error, lw_pipe *pipe, const lw_record_parts *record, int channel)
{
    return lw_pipe_try_ring(pipe, record, channel) || lw_pipe_detour(error, pipe, record);
}
