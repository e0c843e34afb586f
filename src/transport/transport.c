#include "transport/transport.h"

#include "base/idle.h"
#include "transport/mpi/guard.h"
#include "transport/poll.h"
#include "transport/read.h"
#include "transport/receive.h"
#include "transport/send.h"
#include "transport/shared/inflow.h"
#include "transport/shared/outflow.h"

static inline bool finishes_through_pipe(lw_pipe *pipe, lw_transfer *t)
{
    const bool has_channel = t->channel != LW_NO_CHANNEL;
    const lw_payload *data = &t->payload;
    if (!t->receives)
        return !t->synchronous && !t->multicast &&
               (has_channel ? lw_send_on_channel(pipe, t->channel, data->buf, data->bytes)
                            : lw_send_in_envelope(pipe, &t->envelope, data->buf, data->bytes));
    if (t->attention == LW_WAITS_ONLY && pipe->needs == 0 &&
        !lw_find_unexpected(&t->endpoint->matcher, &t->envelope))
        lw_await_record(pipe, sizeof t->envelope + t->payload.bytes, lw_patience());
    return has_channel ? lw_receive_on_channel(pipe, t->channel, &t->payload)
                       : lw_receive_by_envelope(pipe, &t->envelope, &t->payload);
}

/* For the message with an alias that has just filled the inbox. */
static bool finishes_with_aliased(lw_transfer *receive)
{
    lw_wire *wire = &receive->endpoint->wire;
    const size_t length = wire->aliased.length;
    const lw_envelope envelope =
        lw_envelope_of_alias(&wire->aliases, wire->sender, wire->aliased.tag);
    if (!lw_fits_pattern(&envelope, &receive->envelope) || length > INT_MAX || receive->typed ||
        !lw_is_plain(&receive->payload) || !lw_room_takes(&receive->payload, length))
        return false;
    receive->envelope = envelope;
    receive->payload.bytes = length;
    receive->event.result = MPI_Mrecv(receive->payload.buf, (int)length, MPI_PACKED,
                                      &wire->aliased.message, MPI_STATUS_IGNORE);
    wire->state = LW_INBOX_EMPTY;
    return true;
}

/* Any other record stays in the inbox, for the next poll. */
static bool finishes_over_wire(lw_transfer *receive)
{
    lw_endpoint *e = receive->endpoint;
    const bool only_wire_serves = receive->address == MPI_ANY_SOURCE
                                      ? !e->node && e->size > 1
                                      : receive->address != e->address;
    if (!only_wire_serves || !lw_may_block_in_mpi() || lw_polled_pipes.first || lw_paused.first ||
        lw_find_unexpected(&e->matcher, &receive->envelope) ||
        !lw_wire_wait(&e->wire, receive->address))
        return false;
    if (e->wire.aliased.tag != LW_NO_ALIAS)
        return finishes_with_aliased(receive);
    lw_wire_note note;
    const lw_record_parts record = lw_wire_record(&e->wire, &note);
    if (record.kind != LW_WHOLE || note.stamp != 0 || note.alias != LW_NO_ALIAS ||
        !lw_fits_pattern(&record.envelope, &receive->envelope) ||
        !lw_room_takes(&receive->payload, record.bytes))
        return false;
    receive->envelope = record.envelope;
    receive->payload.bytes = record.bytes;
    lw_payload_fill(&receive->payload, 0, record.body, record.bytes, false);
    e->wire.state = LW_INBOX_EMPTY;
    return true;
}

static inline bool finishes_at_once(lw_transfer *t)
{
    if (t->event.pipe)
        return finishes_through_pipe(t->event.pipe, t);
    return t->receives && t->attention == LW_WAITS_ONLY && finishes_over_wire(t);
}

/* In a long run of receives the ring would fill up, and its writer would take detours. But short
 * messages must not be read sooner than they are received, since nothing limits how many are
 * stored. An error here is met again by a later poll. */
static void read_ahead(const lw_transfer *receive)
{
    enum { RECORDS = 2 };
    lw_pipe *pipe = receive->event.pipe;
    lw_error ignored;
    lw_clear_error(&ignored);
    for (int i = 0; pipe && i < RECORDS; i++)
        if ((lw_transfer_done(receive) && receive->payload.bytes <= LW_EAGER_BYTES) ||
            !lw_read_pipe(&ignored, pipe))
            break;
}

static inline bool post_by_envelope(lw_error *error, lw_transfer *transfer)
{
    const bool finished = finishes_at_once(transfer);
    transfer->length = transfer->payload.bytes;
    transfer->stage = LW_UNPOSTED;
    if (finished) {
        lw_transfer_complete(transfer);
        return true;
    }
    if (!transfer->receives)
        return lw_post_send(error, transfer);
    const bool posted = lw_post_receive(error, transfer);
    if (transfer->attention == LW_LEAVES)
        read_ahead(transfer);
    return posted;
}

static inline const lw_alias *alias_for(const lw_transfer *t)
{
    if (!t->uses_alias)
        return NULL;
    return t->receives ? lw_alias_for_receive(t->endpoint, &t->envelope)
                       : lw_find_alias(&t->endpoint->wire.aliases, &t->envelope, t->address);
}

static inline bool post_by_alias(lw_error *error, lw_transfer *t, const lw_alias *alias)
{
    const bool blocks =
        t->attention == LW_WAITS_ONLY && lw_may_block_in_mpi() && lw_transport_is_idle();
    t->length = t->payload.bytes;
    return t->receives ? lw_receive_by_alias(error, t, alias, blocks)
                       : lw_send_by_alias(error, t, alias, blocks);
}

bool lw_transfer_post(lw_error *error, lw_transfer *transfer)
{
    lw_lock(&lw_transport_mutex);
    const lw_alias *alias = alias_for(transfer);
    const bool posted =
        alias ? post_by_alias(error, transfer, alias) : post_by_envelope(error, transfer);
    lw_unlock(&lw_transport_mutex);
    return posted;
}

void lw_close_multicast(lw_node *node, lw_multicast *multicast)
{
    lw_lock(&lw_transport_mutex);
    for (; multicast->absent > 0; multicast->absent--)
        lw_leave_multicast(&node->pool, multicast, 0);
    lw_unlock(&lw_transport_mutex);
}

bool lw_transfer_post_claimed(lw_error *error, lw_transfer *receive, lw_unexpected *message)
{
    lw_lock(&lw_transport_mutex);
    receive->stage = LW_UNPOSTED;
    const bool posted = lw_receive_unexpected(error, receive, message, false);
    lw_unlock(&lw_transport_mutex);
    return posted;
}

static void cancel(lw_transfer *t, int result)
{
    /* MPI has the whole message, so the failure of a receive that is only a help is not its own. */
    if (t->stage == LW_WITH_MPI && t->mpi.listeners)
        return;
    if (t->event.result == MPI_SUCCESS)
        t->event.result = result;
    switch (t->stage) {
    case LW_MATCHING:
        lw_cancel_receive(t);
        break;
    case LW_OFFERED:
    case LW_STREAMING:
        lw_give_up_outflow(t);
        break;
    case LW_RECEIVING:
        lw_give_up_inflow(t);
        break;
    case LW_PROBING:
        lw_cancel_probe(t);
        break;
    case LW_PAUSED:
        lw_list_remove(&lw_paused, &t->link);
        lw_transfer_complete(t);
        break;
    case LW_SELF_OFFERED:
        t->self_offer->arrival.send = NULL;
        lw_transfer_complete(t);
        break;
    default:
        if (t->receives)
            lw_mpi_cancel(t);
    }
}

void lw_transfer_cancel(lw_transfer *transfer, int result)
{
    lw_lock(&lw_transport_mutex);
    if (!lw_transfer_done(transfer))
        cancel(transfer, result);
    lw_unlock(&lw_transport_mutex);
}

void lw_transfer_withdraw(lw_transfer *transfer, int result)
{
    lw_lock(&lw_transport_mutex);
    if (!lw_transfer_done(transfer) && transfer->stage == LW_MATCHING) {
        transfer->withdrawn = true;
        cancel(transfer, result);
    } else if (!lw_transfer_done(transfer) && transfer->stage == LW_MPI_MATCHES &&
               result == MPI_SUCCESS) {
        transfer->stage = LW_CANCELLING;
        MPI_Cancel(&transfer->mpi.request.handle);
    }
    lw_unlock(&lw_transport_mutex);
}

void lw_count_probes(lw_endpoint *endpoint, int change)
{
    lw_lock(&lw_transport_mutex);
    endpoint->listeners += (size_t)change;
    lw_endpoint_set_listening(endpoint, true);
    lw_unlock(&lw_transport_mutex);
}

bool lw_probe(lw_endpoint *endpoint, lw_envelope *pattern, size_t *length, lw_unexpected **claimed)
{
    lw_lock(&lw_transport_mutex);
    lw_unexpected *message = lw_find_unexpected(&endpoint->matcher, pattern);
    if (message) {
        *pattern = message->arrival.envelope;
        *length = message->arrival.about.length;
    }
    if (message && claimed) {
        lw_remove_unexpected(&endpoint->matcher, message);
        *claimed = message;
    }
    lw_unlock(&lw_transport_mutex);
    return message;
}

bool lw_probe_in_mpi(lw_error *error, lw_endpoint *endpoint, const lw_envelope *pattern,
                     size_t *length)
{
    const lw_alias *alias = lw_may_block_in_mpi() && lw_transport_is_idle()
                                ? lw_alias_for_receive(endpoint, pattern)
                                : NULL;
    MPI_Status status;
    if (!alias ||
        !lw_mpi_on_comm(error,
                        MPI_Probe(alias->sender, alias->tag, endpoint->wire.record_comm, &status),
                        "MPI_Probe"))
        return false;
    *length = lw_length_received(&status, MPI_PACKED, 0, 0);
    return true;
}
