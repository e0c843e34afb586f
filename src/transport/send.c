/* A send is handed over as it is posted: its data is then whole in shared memory, or its receiver
 * can pull it, or MPI has it. Only a poster that waits may leave pieces to write later.
 *
 *     To           Size      Way                    If that does not hand it over
 *     the node     short     WHOLE                  WHOLE by a detour
 *                  medium    START and pieces       IN_MPI up to a cell, and else as a long one
 *                  long      OFFER                  IN_MPI
 *     elsewhere    any       by its alias, if it has one
 *                  short     WHOLE over the wire
 *                  long      IN_MPI
 *
 * So what finds no room here waits only where MPI's own send would. A synchronous send counts as
 * long. There is no room either while the receiver, which holds too many unexpected messages, asks
 * the caller to hold back.
 */
#include "transport/send.h"

#include "base/idle.h"
#include "transport/at_once.h"
#include "transport/mpi/guard.h"
#include "transport/read.h"
#include "transport/receive.h"
#include "transport/shared/outflow.h"
#include "util/clock.h"

typedef enum {
    TO_SELF,
    WHOLE_IN_RING,
    STARTED_STREAM,
    OFFERED_STREAM,
    PULLABLE_STREAM,
    WHOLE_OVER_WIRE,
    MARKER,
    IN_MPI
} way;

static bool is_of_collective(const lw_transfer *send)
{
    return send->envelope.tag == LW_COLLECTIVE_TAG;
}

static bool poster_waits(const lw_transfer *send)
{
    return send->attention != LW_LEAVES;
}

/* The program's messages have no markers, since MPI's own have no such limit. And they go whole
 * only where MPI surely buffers them with their header. Open MPI's limit is 4,040 bytes, and
 * SimGrid's is 64 KiB. */
static way way_through_mpi(const lw_transfer *send)
{
    enum { SURELY_BUFFERED = LW_UNDER_SIMGRID ? LW_LONGEST_ON_WIRE : 3840 };
    const size_t bytes = send->payload.bytes;
    if (send->synchronous ||
        bytes > (is_of_collective(send) ? LW_LONGEST_ON_WIRE : SURELY_BUFFERED))
        return IN_MPI;
    return is_of_collective(send) && lw_marker_is_due(bytes) ? MARKER : WHOLE_OVER_WIRE;
}

/* Beside a small ring, even a short send needs a cell. */
static bool has_room(const lw_transfer *send, size_t bytes)
{
    lw_pipe *pipe = send->event.pipe;
    return lw_fits_in_ring(pipe, bytes) ? lw_pipe_has_room(pipe, bytes) : lw_stream_fits(send);
}

/* The other ways are slow, so a full pipe gets a moment while its reader is at work. That member
 * may be in this same loop, or may wait for the caller's detours. An error here is met again by a
 * later poll. `bytes` are those of the send, or only those of the record that opens it. */
static bool gets_room(const lw_transfer *send, size_t bytes)
{
    static const double longest = 1e-3;
    lw_pipe *pipe = send->event.pipe;
    double began = 0;
    for (unsigned idle = 0; !has_room(send, bytes);) {
        if (lw_reader_has_stopped(pipe) || lw_has_lasted(&began, longest))
            return false;
        lw_error ignored;
        lw_clear_error(&ignored);
        if (lw_read_all_ways(&ignored, send->endpoint))
            idle = 0;
        else
            lw_count_idle_poll(&idle);
        if (idle > 0 && idle % LW_POLLS_BEFORE_SERVING == 0)
            lw_enter_mpi(&ignored);
    }
    pipe->full_since = 0;
    return true;
}

static bool is_held_back(const lw_transfer *send)
{
    lw_ring_end *ring = &send->event.pipe->out;
    if (ring->hold_back)
        lw_ring_refresh(ring);
    return ring->hold_back && !lw_is_eager_size(&send->envelope, send->payload.bytes);
}

static bool is_short(const lw_transfer *send)
{
    const size_t bytes = send->payload.bytes;
    return !send->synchronous &&
           (bytes <= LW_EAGER_BYTES || lw_fits_in_ring(send->event.pipe, bytes));
}

/* A short send never waits for cells, so it may have to go on its own. */
static bool can_share_cells(const lw_transfer *send)
{
    const lw_pipe *pipe = send->event.pipe;
    return pipe->node->pool.count > 0 &&
           (!is_short(send) || (!pipe->out.hold_back && lw_stream_fits(send)));
}

static way way_of_short(const lw_transfer *send)
{
    const size_t bytes = send->payload.bytes;
    if (!(send->multicast || gets_room(send, bytes)) || is_held_back(send))
        return way_through_mpi(send);
    return !send->multicast && lw_fits_in_ring(send->event.pipe, bytes) ? WHOLE_IN_RING
                                                                        : STARTED_STREAM;
}

static way way_of_long(const lw_transfer *send)
{
    const bool is_pullable = !send->payload.rows && lw_can_be_pulled_from(send->event.pipe);
    if (!poster_waits(send))
        return is_pullable ? PULLABLE_STREAM : IN_MPI;
    return is_pullable && send->payload.bytes > lw_limit(LW_SHARED_EAGER) ? PULLABLE_STREAM
                                                                          : OFFERED_STREAM;
}

/* Programs rely on MPI to buffer messages of up to about a cell. */
static way way_of_medium(const lw_transfer *send)
{
    if (send->payload.bytes <= LW_CELL_BYTES && !is_of_collective(send) && !send->payload.rows) {
        const bool fits =
            poster_waits(send) ? gets_room(send, send->payload.bytes) : lw_stream_fits(send);
        return fits && !is_held_back(send) ? STARTED_STREAM : IN_MPI;
    }
    const bool may_start = gets_room(send, sizeof(lw_announcement)) && !is_held_back(send) &&
                           (poster_waits(send) ? lw_stream_may_start(send) : lw_stream_fits(send));
    return may_start ? STARTED_STREAM : way_of_long(send);
}

static way choose_way(const lw_transfer *send)
{
    if (send->address == send->endpoint->address)
        return TO_SELF;
    if (!send->event.pipe)
        return way_through_mpi(send);
    if (is_short(send))
        return way_of_short(send);
    if (!send->synchronous && send->payload.bytes <= lw_limit(LW_SHARED_EAGER))
        return way_of_medium(send);
    gets_room(send, sizeof(lw_announcement));
    return way_of_long(send);
}

/* In a long run of sends MPI would never advance. Only the test of an unfinished request makes it,
 * so that of the data follows that of its record.
 *
 * A test costs Open MPI a step for each send that it has put off. So after a record that has not
 * left, some sends are not tested. But it hangs once it has put off 65,536 messages, so well before
 * that all are. */
static void advance_mpi(lw_transfer *send)
{
    enum { STEPS_A_SEND = 32, MOST_PUT_OFF = 16 << 10 };
    static size_t to_leave_out;
    const size_t pending = lw_watched_requests.length;
    if (to_leave_out > 0 && to_leave_out-- <= pending)
        return;
    const bool has_left = lw_mpi_test(&send->mpi.request, false);
    if (has_left && !lw_transfer_done(send))
        lw_mpi_test(&send->mpi.request, false);
    to_leave_out = has_left || pending >= MOST_PUT_OFF ? 0 : pending / STEPS_A_SEND;
}

/* SimGrid charges a long time for each test. It buffers short messages, so a wait costs nothing. */
static void wait_if_buffered(lw_transfer *send)
{
    while (!lw_transfer_done(send) && !is_of_collective(send) && !send->synchronous &&
           send->payload.bytes <= LW_LONGEST_ON_WIRE)
        lw_mpi_test(&send->mpi.request, true);
}

/* An MPI that buffers less may hold a record until its receiver reads the wire. That member may be
 * in this same send, so the caller then reads too. */
static void test_or_listen(lw_transfer *send, way chosen)
{
    (LW_UNDER_SIMGRID ? wait_if_buffered : advance_mpi)(send);
    if (chosen != WHOLE_OVER_WIRE || lw_transfer_done(send) || is_of_collective(send))
        return;
    send->mpi.listeners = &send->endpoint->listeners;
    send->endpoint->listeners++;
    lw_endpoint_set_listening(send->endpoint, true);
}

static bool send_through_mpi(lw_error *error, lw_transfer *send, way chosen)
{
    lw_wire *wire = &send->endpoint->wire;
    lw_pipe *pipe = send->event.pipe;
    lw_alias *alias = send->uses_alias ? lw_new_alias(&wire->aliases, &send->envelope,
                                                      send->address, send->context_recurs)
                                       : NULL;
    const lw_wire_note note = {lw_stamp_of(pipe), alias ? alias->tag : LW_NO_ALIAS};
    bool sent = false;
    if (chosen == MARKER)
        sent = lw_wire_send_marker(error, wire, send, note);
    else if (chosen == WHOLE_OVER_WIRE)
        sent = lw_wire_send_whole(error, wire, send, note);
    else
        sent = lw_wire_send_apart(error, wire, send, note,
                                  send->synchronous || is_of_collective(send));
    if (!sent && alias)
        lw_remove_alias(&wire->aliases, alias);
    if (sent && pipe)
        lw_count_detour(pipe);
    if (sent && chosen != MARKER)
        test_or_listen(send, chosen);
    return sent;
}

/* A send that has left as it started is cheapest to end at once. But a test of any other makes MPI
 * receive too, while its receiver waits for the caller's next sends. So a size that has not left is
 * seldom tested again. */
static void test_if_likely_done(lw_transfer *send)
{
    enum { MANY_PENDING = 256, SENDS_BETWEEN_TRIES = 64 };
    static size_t shortest_slow = LW_LONGEST_ON_WIRE;
    static unsigned untested;
    const size_t bytes = send->payload.bytes;
    if (lw_watched_requests.length >= MANY_PENDING) {
        advance_mpi(send);
    } else if (bytes < shortest_slow ||
               (bytes < LW_LONGEST_ON_WIRE && ++untested % SENDS_BETWEEN_TRIES == 0)) {
        const bool has_left = lw_mpi_test(&send->mpi.request, false);
        if (has_left == (bytes >= shortest_slow))
            shortest_slow = bytes + has_left;
    }
}

bool lw_send_by_alias(lw_error *error, lw_transfer *send, const lw_alias *alias, bool blocks)
{
    lw_mpi_describe_payload(send, send->endpoint->wire.record_comm);
    send->stage = LW_WITH_MPI;
    if (blocks && !send->synchronous && send->mpi.count <= INT_MAX) {
        lw_mpi_run(send, alias->tag);
        return true;
    }
    if (!lw_mpi_start(error, send, alias->tag, send->synchronous))
        return false;
    test_if_likely_done(send);
    return true;
}

bool lw_post_send(lw_error *error, lw_transfer *send)
{
    if (send->multicast && !can_share_cells(send))
        send->multicast = NULL;
    const way chosen = choose_way(send);
    switch (chosen) {
    case TO_SELF:
        return lw_send_to_self(error, send);
    case WHOLE_IN_RING: {
        const lw_record_parts record = lw_whole_record(send);
        lw_pipe_try_ring(send->event.pipe, &record, send->channel);
        lw_transfer_complete(send);
        return true;
    }
    case STARTED_STREAM:
        lw_stream_start(send);
        return true;
    case OFFERED_STREAM:
    case PULLABLE_STREAM:
        return lw_stream_offer(error, send, chosen == PULLABLE_STREAM);
    default:
        return send_through_mpi(error, send, chosen);
    }
}
