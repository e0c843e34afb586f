#include "transport/receive.h"

#include "base/pool.h"
#include "transport/shared/inflow.h"

/* Above this, a member asks those that have filled its memory to hold back. */
enum { MOST_STORED_BYTES = 4 << 20 };

static bool is_collective(const lw_envelope *envelope)
{
    return envelope->tag == LW_COLLECTIVE_TAG;
}

static void enter_matcher(lw_endpoint *e, lw_transfer *receive)
{
    lw_pipe *pipe = receive->event.pipe;
    if (pipe) {
        receive->event.route = LW_BY_PIPE;
        pipe->collective_messages += is_collective(&receive->envelope);
        lw_pipe_add_need(pipe);
    } else if (receive->address == e->address) {
        receive->event.route = LW_WITH_SELF;
    } else {
        receive->event.route = receive->address == MPI_ANY_SOURCE ? LW_FROM_ANYWHERE : LW_BY_WIRE;
        lw_endpoint_set_listening(e, true);
    }
    lw_add_receive(&e->matcher, receive);
}

static inline void leave_matcher(lw_transfer *receive)
{
    lw_pipe *pipe = receive->event.pipe;
    lw_remove_receive(&receive->endpoint->matcher, receive);
    receive->event.route = LW_NO_ROUTE;
    if (pipe) {
        pipe->collective_messages -= is_collective(&receive->envelope);
        pipe->needs--;
    }
}

void lw_cancel_receive(lw_transfer *receive)
{
    leave_matcher(receive);
    lw_transfer_complete(receive);
}

/* Have MPI write `bytes` to the receive's room, or else to a staging block. */
static inline bool describe_room(lw_error *error, lw_transfer *receive, MPI_Comm comm, size_t bytes)
{
    const lw_payload *room = &receive->payload;
    if (bytes == 0 || (lw_room_takes(room, bytes) && (receive->typed || lw_is_plain(room)))) {
        lw_mpi_describe_payload(receive, comm);
        return true;
    }
    lw_mpi_describe(receive, comm, lw_pool_take(error, bytes), bytes);
    return receive->mpi.staging;
}

/* Data of the wrong length must still be received. */
static bool receive_from_mpi(lw_error *error, lw_transfer *receive, const lw_arrival *arrival)
{
    const int address = receive->address;
    const lw_payload room = receive->payload;
    MPI_Message probed = arrival->in_mpi;
    receive->address = arrival->address;
    if (describe_room(error, receive, receive->endpoint->wire.comm, arrival->about.length) &&
        (arrival->is_probed ? lw_mpi_start_matched(error, receive, &probed)
                            : lw_mpi_start(error, receive, (int)arrival->about.number, false)))
        return true;
    receive->address = address;
    receive->payload = room;
    return false;
}

static void take_offer_of_self(lw_transfer *receive, lw_transfer *send, bool fits)
{
    if (!send)
        receive->length = 0;
    else if (fits)
        lw_payload_fill(&receive->payload, 0, send->payload.buf, receive->length, false);
    lw_transfer_complete(receive);
    if (send)
        lw_transfer_complete(send);
}

static void take_stream(lw_transfer *receive, const lw_arrival *arrival, lw_unexpected *kept,
                        bool fits)
{
    lw_inflow *inflow = &receive->inflow;
    inflow->receive = receive;
    inflow->room = fits ? &receive->payload : NULL;
    inflow->about = arrival->about;
    receive->event.pipe = arrival->pipe;
    receive->stage = LW_RECEIVING;
    if (arrival->kind == LW_OFFER)
        lw_answer_offer(arrival->pipe, inflow);
    else if (kept)
        lw_take_over_inflow(arrival->pipe, inflow, &kept->inflow);
    else
        lw_expect_pieces(arrival->pipe, inflow);
}

/* `kept` is NULL unless the message has been unexpected. If it has the wrong length, its data is
 * dropped and the poster reports it. */
static inline bool deliver(lw_error *error, lw_transfer *receive, const lw_arrival *arrival,
                           lw_unexpected *kept)
{
    if (arrival->kind == LW_IN_MPI && !receive_from_mpi(error, receive, arrival))
        return false;
    if (!kept)
        leave_matcher(receive);
    const size_t length = arrival->about.length;
    const bool fits = lw_room_takes(&receive->payload, length);
    receive->envelope = arrival->envelope;
    receive->address = arrival->address;
    receive->length = length;
    if (fits)
        receive->payload.bytes = length;

    if (arrival->kind == LW_WHOLE) {
        lw_payload_fill(&receive->payload, 0, arrival->data, fits ? length : 0,
                        arrival->pipe && !kept);
        lw_transfer_complete(receive);
    } else if (arrival->kind == LW_IN_MPI) {
        receive->stage = LW_WITH_MPI;
        if (arrival->is_probed && length <= LW_LONGEST_ON_WIRE)
            lw_mpi_test(&receive->mpi.request, false);
    } else if (arrival->pipe) {
        take_stream(receive, arrival, kept, fits);
    } else {
        take_offer_of_self(receive, arrival->send, fits);
    }
    return true;
}

/* `change` is +1 or -1. Eager sends cannot hold back, so they are no reason to slow the others. */
static void count_unexpected(const lw_unexpected *message, int change)
{
    const lw_arrival *arrival = &message->arrival;
    lw_pipe *pipe = arrival->pipe;
    if (!pipe || lw_is_eager_size(&arrival->envelope, message->room.bytes))
        return;
    pipe->collective_messages += (size_t)change * is_collective(&arrival->envelope);
    pipe->stored += (size_t)change;
    pipe->node->stored_bytes += (size_t)change * lw_size_of_unexpected(message);
    const bool holds_back = pipe->holds_back
                                ? pipe->stored > 0
                                : change > 0 && pipe->node->stored_bytes > MOST_STORED_BYTES;
    if (holds_back != pipe->holds_back)
        atomic_store_explicit(&pipe->in.notes->hold_back, holds_back, memory_order_relaxed);
    pipe->holds_back = holds_back;
}

__attribute__((noinline)) static bool keep(lw_error *error, lw_endpoint *e,
                                           const lw_arrival *arrival)
{
    lw_unexpected *message = lw_add_unexpected(error, &e->matcher, arrival);
    if (!message)
        return false;
    count_unexpected(message, 1);
    if (arrival->kind == LW_WHOLE) {
        lw_payload_fill(&message->room, 0, arrival->data, message->room.bytes, arrival->pipe);
        message->arrival.data = message->room.buf;
    } else if (arrival->kind == LW_START) {
        message->inflow = (lw_inflow){.room = &message->room, .about = arrival->about};
        lw_expect_pieces(arrival->pipe, &message->inflow);
    } else if (arrival->kind == LW_IN_MPI && !arrival->is_probed && !LW_UNDER_SIMGRID) {
        /* mpi/wire.h says why this does not wait. SimGrid has no matched probes. */
        MPI_Mprobe(arrival->address, (int)arrival->about.number, e->wire.comm,
                   &message->arrival.in_mpi, MPI_STATUS_IGNORE);
        message->arrival.is_probed = true;
    } else if (arrival->send) {
        arrival->send->self_offer = message;
    }
    return true;
}

bool lw_arrive(lw_error *error, lw_endpoint *endpoint, const lw_arrival *arrival)
{
    lw_transfer *receive = lw_find_receive(&endpoint->matcher, &arrival->envelope);
    return receive ? deliver(error, receive, arrival, NULL) : keep(error, endpoint, arrival);
}

bool lw_receive_unexpected(lw_error *error, lw_transfer *receive, lw_unexpected *message,
                           bool is_in_matcher)
{
    lw_matcher *matcher = &receive->endpoint->matcher;
    if (!deliver(error, receive, &message->arrival, message))
        return false;
    if (is_in_matcher)
        lw_remove_unexpected(matcher, message);
    count_unexpected(message, -1);
    lw_free_unexpected(message);
    return true;
}

bool lw_receive_by_alias(lw_error *error, lw_transfer *receive, const lw_alias *alias, bool blocks)
{
    if (!describe_room(error, receive, receive->endpoint->wire.record_comm, receive->payload.bytes))
        return false;
    receive->address = alias->sender;
    receive->stage = LW_MPI_MATCHES;
    if (!blocks || receive->mpi.count > INT_MAX)
        return lw_mpi_start(error, receive, alias->tag, false);
    lw_mpi_run(receive, alias->tag);
    return true;
}

bool lw_post_receive(lw_error *error, lw_transfer *receive)
{
    lw_endpoint *e = receive->endpoint;
    lw_unexpected *message = lw_find_unexpected(&e->matcher, &receive->envelope);
    if (message)
        return lw_receive_unexpected(error, receive, message, true);
    enter_matcher(e, receive);
    return true;
}

bool lw_send_to_self(lw_error *error, lw_transfer *send)
{
    const lw_arrival arrival = {.kind = send->synchronous ? LW_OFFER : LW_WHOLE,
                                .envelope = send->envelope,
                                .about.length = send->payload.bytes,
                                .data = send->payload.buf,
                                .address = send->address,
                                .send = send->synchronous ? send : NULL};
    send->stage = LW_SELF_OFFERED;
    if (!lw_arrive(error, send->endpoint, &arrival))
        return false;
    if (!arrival.send)
        lw_transfer_complete(send);
    return true;
}
