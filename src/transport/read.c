#include "transport/read.h"

#include "transport/receive.h"
#include "transport/shared/inflow.h"
#include "transport/shared/outflow.h"

/* The same for a record from a ring and for one from the wire. */
static inline bool act_on(lw_error *error, lw_endpoint *e, lw_pipe *pipe, int address,
                          const lw_record_parts *record)
{
    lw_arrival arrival = {.kind = record->kind,
                          .envelope = record->envelope,
                          .about.length = record->bytes,
                          .data = record->body,
                          .address = address,
                          .pipe = pipe};
    if (record->kind != LW_WHOLE)
        memcpy(&arrival.about, record->body, sizeof arrival.about);
    if (lw_opens_message(record->kind))
        return lw_arrive(error, e, &arrival);
    if (record->kind == LW_GIVEN_UP)
        lw_read_given_up(pipe, (uint32_t)arrival.about.number);
    else
        lw_read_answer(pipe, record->kind, (uint32_t)arrival.about.number);
    return true;
}

static bool read_ring(lw_error *error, lw_pipe *pipe, lw_header header)
{
    lw_endpoint *e = pipe->node->endpoint;
    const uint32_t number = lw_header_number(header);
    const size_t bytes = lw_header_bytes(header);
    const unsigned kind = lw_header_kind(header);
    lw_record_parts record = {.kind = (lw_record_kind)(kind % LW_WITH_ENVELOPE),
                              .body = lw_ring_data(&pipe->in, bytes),
                              .bytes = bytes};
    if (kind & LW_WITH_ENVELOPE) {
        memcpy(&record.envelope, record.body, sizeof record.envelope);
        record.body += sizeof record.envelope;
        record.bytes -= sizeof record.envelope;
    } else {
        record.envelope = lw_envelope_of_channel(e->root, (int)number, pipe->address);
    }
    lw_cell_part part = {.is_cached = true};
    if (kind & LW_IN_CELL) {
        memcpy(&part, record.body, sizeof part);
        record.body = lw_data_in_cell(pipe->cells, &part);
        record.bytes = part.bytes;
    }
    if (record.kind == LW_PIECE)
        lw_read_piece(pipe, number, record.body, record.bytes, part.is_cached);
    else if (record.kind != LW_DETOURS && !act_on(error, e, pipe, pipe->address, &record))
        return false;
    if (record.kind == LW_WHOLE)
        lw_count_as_read(pipe, record.bytes);
    if (kind & LW_IN_CELL)
        lw_finish_in_cell(pipe->cells, &part);
    lw_ring_finish(&pipe->in, bytes);
    return true;
}

bool lw_read_pipe(lw_error *error, lw_pipe *pipe)
{
    const lw_header header = lw_pipe_peek(pipe);
    if (header) {
        lw_ring_prefetch(&pipe->in, pipe->needs);
        return read_ring(error, pipe, header);
    }
    if (lw_detour_is_due(pipe)) {
        pipe->node->endpoint->awaits_detour = true;
        lw_endpoint_set_listening(pipe->node->endpoint, true);
    }
    return false;
}

void lw_read_stray_pieces(lw_error *error, lw_pipe *pipe)
{
    for (int left = LW_CELLS_OF_A_USER + 1; left > 0; left--)
        if (lw_header_kind(lw_ring_peek(&pipe->in)) != LW_PIECE + LW_IN_CELL ||
            !lw_read_pipe(error, pipe))
            return;
}

static bool has_record(const lw_node *node, int member)
{
    const lw_pipe *pipe = &node->pipes[member];
    return member != node->own && (lw_ring_peek(&pipe->in) || lw_detour_is_due(pipe));
}

static void move_watch(lw_node *node)
{
    const int next = lw_next_watched(&node->doorbell);
    lw_pipe *pipe = &node->pipes[next];
    const uint64_t read = pipe->in.slots_used + pipe->detours_read;
    lw_move_watch(&node->doorbell, has_record(node, node->doorbell.watched),
                  read == pipe->watched && !has_record(node, next));
    pipe->watched = read;
}

bool lw_read_node(lw_error *error, lw_node *node)
{
    bool moved = false;
    for (int first = 0; first < node->members; first += LW_BUTTONS_A_WORD) {
        for (uint64_t rung = lw_who_has_rung(&node->doorbell, first); rung != 0; rung &= rung - 1) {
            const int member = first + __builtin_ctzll(rung);
            moved |= member != node->own && lw_read_pipe(error, &node->pipes[member]);
        }
    }
    if (lw_watch_is_over(&node->doorbell))
        move_watch(node);
    return moved;
}

/* Once a detour has been counted, all that was written before it can be seen in the ring. Returns
 * whether the detour is now the next record. */
static bool catch_up_with_detour(lw_error *error, lw_pipe *pipe)
{
    if (!lw_detour_is_due(pipe))
        return false;
    for (lw_header header; (header = lw_pipe_peek(pipe));)
        if (!read_ring(error, pipe, header))
            return false;
    return true;
}

static bool read_inbox(lw_error *error, lw_endpoint *e)
{
    lw_wire *wire = &e->wire;
    if (wire->aliased.tag != LW_NO_ALIAS)
        return lw_arrive(error, e,
                         &(lw_arrival){.kind = LW_IN_MPI,
                                       .envelope = lw_envelope_of_alias(
                                           &wire->aliases, wire->sender, wire->aliased.tag),
                                       .about.length = wire->aliased.length,
                                       .address = wire->sender,
                                       .is_probed = true,
                                       .in_mpi = wire->aliased.message});
    lw_wire_note note;
    const lw_record_parts record = lw_wire_record(wire, &note);
    lw_pipe *pipe = lw_pipe_to(e->node, wire->sender);
    if (note.stamp != lw_stamp_of(pipe))
        return true;
    if (note.alias != LW_NO_ALIAS &&
        !lw_learn_alias(error, &wire->aliases, &record.envelope, wire->sender, note.alias))
        return false;
    if ((pipe && !catch_up_with_detour(error, pipe)) ||
        !act_on(error, e, pipe, e->wire.sender, &record))
        return false;
    if (pipe)
        lw_count_detour_as_read(pipe);
    return true;
}

bool lw_read_wire(lw_error *error, lw_endpoint *endpoint)
{
    lw_wire *wire = &endpoint->wire;
    if (wire->state != LW_INBOX_FULL ||
        (lw_mpi_on_comm(error, wire->result, "a receive") && !read_inbox(error, endpoint)))
        return false;
    wire->state = LW_INBOX_EMPTY;
    endpoint->awaits_detour = false;
    return true;
}

bool lw_read_all_ways(lw_error *error, lw_endpoint *endpoint)
{
    lw_wire *wire = &endpoint->wire;
    const bool moved = endpoint->node && lw_read_node(error, endpoint->node);
    if (!lw_mpi_running() || !(endpoint->awaits_detour || lw_has_members_beyond_node(endpoint)))
        return moved;
    lw_endpoint_set_listening(endpoint, true); /* so that a poll stops it again */
    lw_wire_listen(error, wire);
    lw_wire_look(wire);
    return lw_read_wire(error, endpoint) || moved;
}
