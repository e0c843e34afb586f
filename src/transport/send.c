/* A send is handed over as it is posted: its data is then whole in shared memory, or its receiver
 * can pull it, or MPI has it. Only a poster that waits may leave more to do.
 *
 *     To            Size      Way                     If the ring has no room, or the poster leaves
 *     the node      short     WHOLE in the ring       a detour; a poster that waits first gives
 *                                                     the reader some time
 *                   medium    START and pieces        as a long one
 *                   long      OFFER                   IN_MPI, if the receiver cannot pull
 *     elsewhere     short     WHOLE over the wire
 *                   long      IN_MPI
 *
 * A synchronous send counts as long. So does a medium one while its receiver, which holds too many
 * unexpected messages, asks the caller to hold back.
 */
#include "transport/send.h"

#include "base/clock.h"
#include "transport/at_once.h"
#include "transport/mpi/guard.h"
#include "transport/receive.h"
#include "transport/shared/outflow.h"

/* How long a queued send waits for room, in seconds. A program may rely on an eager send's return,
 * but the members of a collective should all be on their way. */
static const double patience_of_eager = 100e-6, patience_of_others = 0.1;

static bool write_record(lw_error *error, const lw_transfer *send, const lw_record_parts *record)
{
    return send->event.pipe ? lw_pipe_write(error, send->event.pipe, record, send->channel)
                            : lw_wire_write(error, &send->endpoint->wire, send->address, record, 0);
}

/* Take a tag for a send's data, and write the IN_MPI record that names it. */
static bool announce(lw_error *error, const lw_transfer *send, lw_queued *holder,
                     lw_destination *to)
{
    const lw_wire *wire = &send->endpoint->wire;
    *to = (lw_destination){wire->comm, send->address, 0};
    if (!lw_take_data_tag(error, wire->data_tags, send->address, holder, &to->tag))
        return false;
    const lw_announcement about = {.length = send->payload.bytes, .number = (uint64_t)to->tag};
    const lw_record_parts record = lw_record_about(LW_IN_MPI, send->envelope, &about);
    if (write_record(error, send, &record))
        return true;
    lw_give_data_tag(holder);
    return false;
}

/* If data that has been announced cannot follow, an empty message lets its receive fail. */
static bool report_failure(lw_destination to)
{
    lw_error ignored;
    lw_clear_error(&ignored);
    lw_letter *nothing = lw_new_letter(&ignored, 0);
    if (nothing)
        lw_outbox_send(&ignored, nothing, to, false);
    return false;
}

static bool send_in_mpi(lw_error *error, lw_transfer *send)
{
    lw_destination to;
    if (!announce(error, send, &send->entry, &to))
        return false;
    lw_mpi_describe(send, to.comm, NULL, send->payload.bytes);
    send->mpi.holds_tag = true;
    send->stage = LW_WITH_MPI;
    return lw_mpi_start(error, send, to.tag, true) || report_failure(to);
}

static bool send_marker(lw_error *error, const lw_transfer *send)
{
    lw_destination to;
    lw_letter *letter = lw_new_letter(error, send->payload.bytes);
    if (!letter)
        return false;
    letter->holds_tag = announce(error, send, &letter->tag_holder, &to);
    if (letter->holds_tag)
        return lw_send_marker(error, letter, send, to) || report_failure(to);
    lw_discard_letter(letter);
    return false;
}

/* The program's messages between nodes have no markers, since MPI's own have no such limit. */
static bool send_short_through_mpi(lw_error *error, lw_transfer *send)
{
    lw_pipe *pipe = send->event.pipe;
    const lw_wire *wire = &send->endpoint->wire;
    const lw_record_parts record = lw_whole_record(send);
    bool sent = false;
    if ((pipe || send->envelope.tag == LW_COLLECTIVE_TAG) && lw_marker_is_due(record.bytes))
        sent = send_marker(error, send);
    else if (pipe)
        sent = lw_pipe_detour(error, pipe, &record);
    else if (lw_is_eager(send))
        sent = lw_wire_write(error, wire, send->address, &record, 0);
    else
        return lw_wire_send_whole(error, wire, send);
    if (sent)
        lw_complete_or_pause(send);
    return sent;
}

static bool has_room_for(lw_pipe *pipe, const lw_transfer *send)
{
    const size_t bytes = send->payload.bytes;
    return lw_is_whole_size(pipe, bytes) ? lw_pipe_has_room(pipe, bytes)
                                         : lw_stream_fits(pipe, bytes);
}

/* For a short send that the ring has room for. In a small ring, even an eager one is a stream. */
static bool write_short(lw_pipe *pipe, lw_transfer *send)
{
    const lw_record_parts record = lw_whole_record(send);
    if (!lw_is_whole_size(pipe, record.bytes))
        return lw_stream_start(send);
    lw_pipe_try_ring(pipe, &record, send->channel);
    lw_transfer_complete(send);
    return true;
}

/* After a detour, the reader has had its time already. */
static bool is_on_detour(const lw_pipe *pipe)
{
    return pipe->marked != pipe->detours;
}

static bool send_short(lw_error *error, lw_pipe *pipe, lw_transfer *send, bool holds_back)
{
    const bool waits = send->attention != LW_LEAVES;
    if (!waits || !pipe->queued.first) {
        if (!holds_back && has_room_for(pipe, send))
            return write_short(pipe, send);
        if (!waits || holds_back || is_on_detour(pipe))
            return send_short_through_mpi(error, send);
    }
    send->stage = LW_QUEUED;
    lw_list_append(&pipe->queued, &send->link);
    lw_pipe_add_need(pipe);
    return true;
}

static void dequeue(lw_pipe *pipe, lw_transfer *send)
{
    lw_list_remove(&pipe->queued, &send->link);
    pipe->needs--;
    pipe->full_since = 0;
}

bool lw_send_queued(lw_pipe *pipe)
{
    lw_transfer *send = lw_first_transfer(&pipe->queued);
    const bool fits = has_room_for(pipe, send);
    const double patience = lw_is_eager(send) ? patience_of_eager : patience_of_others;
    if (!fits && !is_on_detour(pipe) && !lw_has_lasted(&pipe->full_since, patience))
        return false;
    dequeue(pipe, send);
    lw_error error;
    lw_clear_error(&error);
    if (!(fits ? write_short(pipe, send) : send_short_through_mpi(&error, send)))
        lw_event_complete(&send->event, error.code);
    return true;
}

void lw_cancel_queued(lw_transfer *send)
{
    dequeue(send->event.pipe, send);
    lw_transfer_complete(send);
}

static bool send_through_pipe(lw_error *error, lw_pipe *pipe, lw_transfer *send)
{
    const size_t bytes = send->payload.bytes;
    const bool waits = send->attention != LW_LEAVES;
    if (pipe->out.hold_back)
        lw_ring_refresh(&pipe->out);
    const bool holds_back = pipe->out.hold_back && !lw_is_eager(send);
    if (!send->synchronous && (lw_is_whole_size(pipe, bytes) || lw_is_eager(send)))
        return send_short(error, pipe, send, holds_back);

    /* The sends of a poster that waits must keep their order. */
    while (waits && pipe->queued.first) {
        lw_transfer *earlier = lw_first_transfer(&pipe->queued);
        dequeue(pipe, earlier);
        if (!send_short_through_mpi(error, earlier)) {
            lw_event_complete(&earlier->event, error->code);
            return false;
        }
    }
    const bool is_medium = bytes <= lw_limit(LW_SHARED_EAGER);
    if (is_medium && !send->synchronous && !holds_back && (waits || lw_stream_fits(pipe, bytes)) &&
        lw_stream_start(send))
        return true;
    if (waits)
        return lw_stream_offer(error, send, !is_medium && lw_can_be_pulled_from(pipe));
    return lw_can_be_pulled_from(pipe) ? lw_stream_offer(error, send, true)
                                       : send_in_mpi(error, send);
}

bool lw_post_send(lw_error *error, lw_transfer *send)
{
    if (send->event.pipe)
        return send_through_pipe(error, send->event.pipe, send);
    if (send->address == send->endpoint->address)
        return lw_send_to_self(error, send);
    if (send->synchronous || send->payload.bytes > LW_LONGEST_ON_WIRE)
        return send_in_mpi(error, send);
    return send_short_through_mpi(error, send);
}
