/* All envelopes of a family go to one tag, so MPI keeps those of a sender in order.
 *
 *     short    WHOLE(envelope, data)
 *     long     OFFER(envelope, length, n)  ...  <- ACCEPT(n, length)  data
 *
 * Long data goes straight from buffer to buffer. It needs only one tag too: the receiver posts its
 * receives in the order of its answers, and the sender sends in that order.
 */
#include "transport/wire.h"

#include "base/pool.h"
#include "transport/channel.h"
#include "transport/mpi.h"
#include "transport/outbox.h"

enum { LONGEST_WHOLE = 16 << 10 };

typedef struct {
    lw_envelope envelope;
    uint64_t length;
    enum { WHOLE, OFFER, ACCEPT } kind;
    uint32_t offer;
    char data[];
} header;

static bool start(lw_error *error, const lw_wire *wire, lw_transfer *t, int tag, size_t bytes)
{
    t->channel = wire->first_tag + tag;
    t->mpi.comm = wire->comm;
    t->mpi.type = MPI_PACKED;
    t->mpi.count = (MPI_Count)bytes;
    return lw_mpi_post(error, t);
}

static bool send_header(lw_error *error, const lw_wire *wire, header *h, int address)
{
    return lw_outbox_send(error, h, wire->comm, address, wire->first_tag + LW_ENVELOPE_TAG);
}

static void fail(lw_transfer *t, int result)
{
    t->result = result;
    lw_transfer_complete(t);
}

static uint64_t key_of(int address, uint32_t offer)
{
    return (uint64_t)address << 32 | offer;
}

static bool send_offer(lw_error *error, lw_wire *wire, lw_transfer *t)
{
    header *h = lw_outbox_take(error, sizeof *h);
    if (!h)
        return false;
    const uint64_t key = key_of(t->address, wire->offers_made);
    *h = (header){t->envelope, t->payload.bytes, OFFER, wire->offers_made++};
    if (!send_header(error, wire, h, t->address))
        return false;
    lw_enqueue(&wire->offers, lw_queue_of(&wire->offers, key), key, &t->entry);
    t->mpi.offered = true;
    return true;
}

bool lw_wire_send(lw_error *error, lw_wire *wire, lw_transfer *send)
{
    const size_t bytes = send->payload.bytes;
    if (send->synchronous || bytes > LONGEST_WHOLE)
        return send_offer(error, wire, send);

    const bool prompt = lw_is_prompt(send);
    const size_t whole = sizeof(header) + bytes;
    header *h = prompt ? lw_outbox_take(error, whole) : lw_pool_take(error, whole);
    if (!h)
        return false;
    *h = (header){send->envelope, bytes, WHOLE, 0};
    lw_copy_bytes(h->data, send->payload.buf, bytes);
    if (prompt) {
        const bool sent = send_header(error, wire, h, send->address);
        if (sent)
            lw_transfer_complete(send);
        return sent;
    }
    send->payload.buf = (char *)h;
    if (!start(error, wire, send, LW_ENVELOPE_TAG, whole)) {
        lw_pool_give(h, whole);
        return false;
    }
    send->mpi.owns_buffer = true;
    lw_mpi_watch(send);
    return true;
}

/* Of a message with the wrong length, the receiver asks for nothing. */
static void answer_offer(const lw_wire *wire, lw_transfer *t, header *answer, int address,
                         uint32_t offer)
{
    lw_error error;
    lw_clear_error(&error);
    *answer = (header){
        .length = t->length == t->payload.bytes ? t->length : 0, .kind = ACCEPT, .offer = offer};
    t->address = address;
    if (!start(&error, wire, t, LW_DATA_TAG, answer->length)) {
        lw_outbox_discard(answer);
        fail(t, error.code);
    } else if (send_header(&error, wire, answer, address)) {
        lw_mpi_watch(t);
    } else {
        lw_mpi_take_back(t, error.code);
    }
}

bool lw_wire_accept(lw_error *error, lw_wire *wire, lw_transfer *receive, const lw_transfer *offer)
{
    header *answer = lw_outbox_take(error, sizeof *answer);
    if (answer) {
        lw_meet(receive, &offer->envelope, offer->length);
        answer_offer(wire, receive, answer, offer->address, offer->mpi.offer);
    }
    return answer;
}

void lw_wire_cancel(lw_wire *wire, lw_transfer *transfer)
{
    if (!transfer->mpi.offered)
        return;
    lw_dequeue(&wire->offers, lw_queue_of(&wire->offers, transfer->entry.key));
    lw_transfer_complete(transfer);
}

/* Each answer must get its data, or later data would go to the wrong receive. So where the send has
 * failed or been cancelled, an empty message stands in for it. */
static bool read_answer(lw_error *error, lw_wire *wire, const header *h, int address)
{
    lw_queued **queue = lw_queue_of(&wire->offers, key_of(address, h->offer));
    if (*queue) {
        lw_transfer *t = (lw_transfer *)lw_dequeue(&wire->offers, queue);
        lw_error failure;
        lw_clear_error(&failure);
        if (start(&failure, wire, t, LW_DATA_TAG, h->length)) {
            lw_mpi_watch(t);
            return true;
        }
        fail(t, failure.code);
    }
    void *nothing = lw_outbox_take(error, 0);
    return nothing &&
           lw_outbox_send(error, nothing, wire->comm, address, wire->first_tag + LW_DATA_TAG);
}

static bool keep(lw_error *error, lw_wire *wire, const header *h, int address)
{
    lw_unexpected *message =
        lw_add_unexpected(error, wire->matcher, &h->envelope, h->length, h->kind == OFFER);
    if (!message)
        return false;
    message->transfer.address = address;
    message->transfer.mpi.offer = h->offer;
    lw_copy_bytes(message->room, h->data, message->transfer.payload.bytes);
    return true;
}

static bool read_message(lw_error *error, lw_wire *wire, const header *h, int address)
{
    lw_transfer *t = lw_find_receive(wire->matcher, &h->envelope);
    if (!t)
        return keep(error, wire, h, address);
    header *answer = h->kind == OFFER ? lw_outbox_take(error, sizeof *answer) : NULL;
    if (h->kind == OFFER && !answer)
        return false;
    lw_remove_receive(wire->matcher, t);
    lw_meet(t, &h->envelope, h->length);
    if (answer)
        answer_offer(wire, t, answer, address, h->offer);
    else
        lw_complete_with(t, h->data);
    return true;
}

bool lw_wire_read(lw_error *error, lw_wire *wire)
{
    const lw_transfer *inbox = &wire->inbox;
    if (!wire->in_use || !lw_transfer_done(inbox))
        return false;
    const header *h = (header *)inbox->payload.buf;
    if (lw_mpi_on_comm(error, inbox->result, "a receive") &&
        !(h->kind == ACCEPT ? read_answer : read_message)(error, wire, h, inbox->address))
        return false;
    wire->in_use = false;
    return true;
}

void lw_wire_listen(lw_error *error, lw_wire *wire)
{
    enum { ROOM = sizeof(header) + LONGEST_WHOLE };
    lw_transfer *inbox = &wire->inbox;
    if (!inbox->payload.buf)
        inbox->payload = (lw_payload){.buf = lw_malloc(error, ROOM), .bytes = ROOM};
    if (!wire->in_use && error->code == LWGRP_SUCCESS) {
        inbox->receives = true;
        inbox->address = MPI_ANY_SOURCE;
        atomic_init(&inbox->done, false);
        wire->in_use = start(error, wire, inbox, LW_ENVELOPE_TAG, ROOM);
    }
    if (wire->in_use && !lw_transfer_done(inbox))
        lw_mpi_watch(inbox);
}

void lw_wire_stop_listening(lw_wire *wire)
{
    lw_mpi_stop_watching(&wire->inbox);
}

void lw_wire_rest(lw_wire *wire)
{
    if (wire->in_use && !lw_transfer_done(&wire->inbox) && lw_mpi_running())
        wire->in_use = !lw_mpi_take_back(&wire->inbox, MPI_SUCCESS);
}

void lw_wire_close(lw_wire *wire)
{
    lw_wire_rest(wire);
    free(wire->inbox.payload.buf);
}
