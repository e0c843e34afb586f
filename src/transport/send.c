/* A send is handed over as it is posted: its data is then whole in shared memory, or its receiver
 * can pull it, or MPI has it. Only a poster that waits may leave pieces to write later.
 *
 *     To           Size      Way                    If that does not hand it over
 *     the node     short     WHOLE                  a detour
 *                  medium    START and pieces       as a long one
 *                  long      OFFER                  IN_MPI
 *     elsewhere    short     WHOLE over the wire
 *                  long      IN_MPI
 *
 * A synchronous send counts as long. So does a medium one while its receiver, which holds too many
 * unexpected messages, asks the caller to hold back.
 */
#include "transport/send.h"

#include "base/idle.h"
#include "transport/at_once.h"
#include "transport/mpi/guard.h"
#include "transport/read.h"
#include "transport/receive.h"
#include "transport/shared/outflow.h"
#include "util/clock.h"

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
    if (!lw_mpi_start(error, send, to.tag, true))
        return report_failure(to);
    /* In a long run of such sends MPI would never advance, and some libraries then take quadratic
     * time. */
    if (send->attention == LW_LEAVES && !LW_UNDER_SIMGRID)
        lw_mpi_test(&send->mpi.request, false);
    return true;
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

/* A send that is not short needs room only for the record that opens it. Beside a small ring,
 * even an eager one needs a cell. */
static bool has_room_for(lw_pipe *pipe, const lw_transfer *send, bool is_short)
{
    const size_t bytes = is_short ? send->payload.bytes : sizeof(lw_announcement);
    return lw_fits_in_ring(pipe, bytes) ? lw_pipe_has_room(pipe, bytes) : lw_stream_fits(send);
}

/* A detour is slow, so a full ring gets a moment while its reader is at work. That member may be in
 * this same loop, or may wait for the caller's detours. An error here is met again by a later poll.
 */
static bool wait_for_room(lw_pipe *pipe, const lw_transfer *send, bool is_short)
{
    static const double longest = 1e-3;
    double began = 0;
    for (unsigned idle = 0; !has_room_for(pipe, send, is_short);) {
        if (lw_reader_has_stopped(pipe) || lw_has_lasted(&began, longest))
            return false;
        lw_error ignored;
        lw_clear_error(&ignored);
        if (lw_outbox_length() > 0)
            lw_outbox_test_oldest();
        if (lw_read_all_ways(&ignored, send->endpoint))
            idle = 0;
        else if (++idle % lw_patience() == 0)
            lw_yield();
    }
    return true;
}

static void write_short(lw_pipe *pipe, lw_transfer *send)
{
    const lw_record_parts record = lw_whole_record(send);
    if (!send->multicast && lw_fits_in_ring(pipe, record.bytes)) {
        lw_pipe_try_ring(pipe, &record, send->channel);
        lw_transfer_complete(send);
    } else {
        lw_stream_start(send);
    }
}

static bool is_short_for(const lw_pipe *pipe, const lw_transfer *send)
{
    const size_t bytes = send->payload.bytes;
    return !send->synchronous && (bytes <= LW_EAGER_BYTES || lw_fits_in_ring(pipe, bytes));
}

/* A short send never waits for cells, so it may have to go on its own. */
static bool can_share_cells(lw_pipe *pipe, const lw_transfer *send)
{
    return pipe->node->pool.count > 0 &&
           (!is_short_for(pipe, send) || (!pipe->out.hold_back && lw_stream_fits(send)));
}

static bool send_through_pipe(lw_error *error, lw_pipe *pipe, lw_transfer *send)
{
    const size_t bytes = send->payload.bytes;
    const bool waits = send->attention != LW_LEAVES;
    if (send->multicast && !can_share_cells(pipe, send))
        send->multicast = NULL;
    const bool is_short = is_short_for(pipe, send);
    const bool is_medium = bytes <= lw_limit(LW_SHARED_EAGER);
    const bool has_room = (is_short && send->multicast) || wait_for_room(pipe, send, is_short);
    if (pipe->out.hold_back)
        lw_ring_refresh(&pipe->out);
    const bool goes_unasked =
        has_room && !send->synchronous && (!pipe->out.hold_back || lw_is_eager(send));
    if (is_short && !goes_unasked)
        return send_short_through_mpi(error, send);
    if (is_short) {
        write_short(pipe, send);
        return true;
    }
    if (is_medium && goes_unasked && (waits ? lw_stream_may_start(send) : lw_stream_fits(send))) {
        lw_stream_start(send);
        return true;
    }
    if (waits)
        return lw_stream_offer(error, send,
                               !is_medium && !send->payload.rows && lw_can_be_pulled_from(pipe));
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
