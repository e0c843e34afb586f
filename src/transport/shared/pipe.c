#include "transport/shared/pipe.h"

#include "util/clock.h"

lw_list lw_polled_pipes;

void lw_pipe_open(lw_pipe *pipe, char *out, char *in, size_t ring_bytes)
{
    pipe->out = lw_ring_at(out, ring_bytes);
    pipe->in = lw_ring_at(in, ring_bytes);
    assert(lw_ring_longest(&pipe->out) >= LW_PIECE_UNIT);
    const size_t longest = lw_ring_longest(&pipe->out) - sizeof(lw_envelope);
    pipe->longest_in_ring = longest < LW_LONGEST_WHOLE ? longest : LW_LONGEST_WHOLE;
}

bool lw_pipe_put_in_cell(lw_pipe *pipe, lw_label label, const void *data, size_t bytes,
                         lw_demand demand)
{
    lw_cell_part part;
    char *room = lw_pipe_has_slot(pipe)
                     ? lw_cell_room(&pipe->node->pool, &pipe->user, bytes, demand, &part)
                     : NULL;
    if (!room)
        return false;
    part.is_cached = lw_pipe_fill(pipe, room, data, bytes);
    pipe->user.bypasses = !part.is_cached;
    lw_counters.written += bytes;
    return lw_pipe_put_as(pipe, LW_IN_CELL, label, &part, sizeof part);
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

void lw_mark_detours(lw_pipe *pipe)
{
    if (pipe->marked != pipe->detours)
        lw_pipe_put(pipe, (lw_label){LW_DETOURS, NULL, pipe->detours}, NULL, 0);
    pipe->marked = pipe->detours;
}

bool lw_pipe_try_ring(lw_pipe *pipe, const lw_record_parts *record, int channel)
{
    if (pipe->marked != pipe->detours && !lw_pipe_has_room(pipe, record->bytes))
        return false;
    lw_mark_detours(pipe);
    return lw_pipe_put(pipe, lw_label_of(record, channel), record->body, record->bytes);
}

void lw_count_detour(lw_pipe *pipe)
{
    atomic_store_explicit(&pipe->out.notes->detours, ++pipe->detours, memory_order_release);
    lw_press(pipe->button);
}

bool lw_pipe_write(lw_error *error, lw_pipe *pipe, const lw_record_parts *record, int channel)
{
    if (lw_pipe_try_ring(pipe, record, channel))
        return true;
    if (!lw_wire_write(error, pipe->node->wire, pipe->address, record, lw_stamp_of(pipe)))
        return false;
    lw_count_detour(pipe);
    return true;
}
