/* All envelopes of a family go to one tag, so MPI keeps those of a sender in order.
 *
 *     short    WHOLE(envelope, data)
 *     long     OFFER(envelope, length, tag)  data
 *     or else  OFFER(envelope, length, n)  ...  <- ACCEPT(n, length)  data
 *
 * Long data goes straight from buffer to buffer. The sender lends it one of a few tags, and sends
 * it synchronously, so the tag is free again when the send is done.
 *
 * While all those tags are lent, data waits for the receiver's answer. Then one tag serves all: the
 * receiver posts its receives in the order of its answers, and the sender sends in that order.
 */
#include "transport/wire.h"

#include "base/pool.h"
#include "transport/channel.h"
#include "transport/mpi.h"
#include "transport/outbox.h"

#include <assert.h>

enum { LONGEST_WHOLE = 8 << 10 };

enum { WHOLE, OFFER, ACCEPT };

typedef struct {
    lw_envelope envelope;
    uint16_t kind, whole_length;
    /* A whole message has its data in place of these, so a short one fits a cache line of MPI's. */
    uint32_t offer; /* a loan, if it is below LW_LOAN_TAGS */
    uint64_t length;
} header;

enum { DATA_OFFSET = offsetof(header, offer), INBOX_BYTES = DATA_OFFSET + LONGEST_WHOLE };

static_assert(LONGEST_WHOLE <= UINT16_MAX, "a header holds the length of a whole message");

static_assert(LW_LOAN_TAGS == 64, "the loans are the bits of one word");

static const char *data_of(const header *h)
{
    return (const char *)h + DATA_OFFSET;
}

static header offer_of(const lw_envelope *envelope, size_t length, uint32_t offer)
{
    return (header){.envelope = *envelope, .kind = OFFER, .offer = offer, .length = length};
}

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

static void free_buffer(lw_transfer *t)
{
    lw_pool_give(t->payload.buf, (size_t)t->mpi.count);
}

static void end_loan(lw_transfer *t)
{
    *t->mpi.loans &= ~((uint64_t)1 << t->mpi.offer);
}

static bool announce(lw_error *error, const lw_wire *wire, const lw_transfer *t, uint32_t offer)
{
    header *h = lw_outbox_take(error, sizeof *h);
    if (h)
        *h = offer_of(&t->envelope, t->payload.bytes, offer);
    return h && send_header(error, wire, h, t->address);
}

/* If the data cannot follow its offer, the tag stays lent, so that no other data takes its place.
 */
static bool send_on_loan(lw_error *error, lw_wire *wire, lw_transfer *t)
{
    const int loan = __builtin_ctzll(~wire->loans);
    if (!announce(error, wire, t, (uint32_t)loan))
        return false;
    wire->loans |= (uint64_t)1 << loan;
    t->synchronous = true;
    if (!start(error, wire, t, LW_FIRST_LOAN_TAG + loan, t->payload.bytes))
        return false;
    t->mpi.offer = (uint32_t)loan;
    t->mpi.loans = &wire->loans;
    t->mpi.release = end_loan;
    lw_mpi_watch(t);
    return true;
}

static bool ask_to_send(lw_error *error, lw_wire *wire, lw_transfer *t)
{
    const uint32_t offer = LW_LOAN_TAGS + wire->offers_made++ % INT32_MAX;
    const uint64_t key = key_of(t->address, offer);
    if (!announce(error, wire, t, offer))
        return false;
    lw_enqueue(&wire->offers, lw_queue_of(&wire->offers, key), key, &t->entry);
    t->mpi.offered = true;
    return true;
}

bool lw_wire_send(lw_error *error, lw_wire *wire, lw_transfer *send)
{
    const size_t bytes = send->payload.bytes;
    if (send->synchronous || bytes > LONGEST_WHOLE)
        return (~wire->loans ? send_on_loan : ask_to_send)(error, wire, send);

    const bool prompt = lw_is_prompt(send);
    const size_t whole = DATA_OFFSET + bytes;
    header *h = prompt ? lw_outbox_take(error, whole) : lw_pool_take(error, whole);
    if (!h)
        return false;
    h->envelope = send->envelope;
    h->kind = WHOLE;
    h->whole_length = (uint16_t)bytes;
    lw_copy_bytes((char *)h + DATA_OFFSET, send->payload.buf, bytes);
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
    send->mpi.release = free_buffer;
    lw_mpi_watch(send);
    return true;
}

/* The memory that a receive needs before it can meet an offer, so that nothing is lost without it.
 */
typedef struct {
    header *answer; /* unless the offer has a loan */
    char *bin;      /* for data on a loan that has the wrong length */
} provision;

static bool provide(lw_error *error, const lw_transfer *t, const header *offer, provision *p)
{
    *p = (provision){0};
    if (offer->offer >= LW_LOAN_TAGS)
        return (p->answer = lw_outbox_take(error, sizeof *p->answer));
    return lw_room_takes(&t->payload, offer->length) || offer->length == 0 ||
           (p->bin = lw_pool_take(error, offer->length));
}

static void receive_on_loan(const lw_wire *wire, lw_transfer *t, const header *offer, char *bin)
{
    lw_error error;
    lw_clear_error(&error);
    if (bin)
        t->payload.buf = bin;
    if (start(&error, wire, t, LW_FIRST_LOAN_TAG + (int)offer->offer, offer->length)) {
        t->mpi.release = bin ? free_buffer : NULL;
        lw_mpi_watch(t);
        return;
    }
    if (bin)
        free_buffer(t);
    fail(t, error.code);
}

/* Of a message with the wrong length, the receiver asks for nothing. */
static void answer_offer(const lw_wire *wire, lw_transfer *t, const header *offer, header *answer)
{
    lw_error error;
    lw_clear_error(&error);
    *answer = (header){.length = t->length == t->payload.bytes ? t->length : 0,
                       .kind = ACCEPT,
                       .offer = offer->offer};
    if (!start(&error, wire, t, LW_DATA_TAG, answer->length)) {
        lw_outbox_discard(answer);
        fail(t, error.code);
    } else if (send_header(&error, wire, answer, t->address)) {
        lw_mpi_watch(t);
    } else {
        lw_mpi_take_back(t, error.code);
    }
}

static bool meet_offer(lw_error *error, lw_wire *wire, lw_transfer *t, const header *offer,
                       int address)
{
    provision p;
    if (!provide(error, t, offer, &p))
        return false;
    if (t->post != 0)
        lw_remove_receive(wire->matcher, t);
    lw_meet(t, &offer->envelope, offer->length);
    t->address = address;
    if (p.answer)
        answer_offer(wire, t, offer, p.answer);
    else
        receive_on_loan(wire, t, offer, p.bin);
    return true;
}

bool lw_wire_accept(lw_error *error, lw_wire *wire, lw_transfer *receive, const lw_transfer *offer)
{
    const header h = offer_of(&offer->envelope, offer->length, offer->mpi.offer);
    return meet_offer(error, wire, receive, &h, offer->address);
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
    const bool offered = h->kind == OFFER;
    lw_unexpected *message = lw_add_unexpected(error, wire->matcher, &h->envelope,
                                               offered ? h->length : h->whole_length, offered);
    if (!message)
        return false;
    message->transfer.address = address;
    message->transfer.mpi.offer = h->offer;
    lw_copy_bytes(message->room, data_of(h), message->transfer.payload.bytes);
    return true;
}

static bool read_message(lw_error *error, lw_wire *wire, const header *h, int address)
{
    lw_transfer *t = lw_find_receive(wire->matcher, &h->envelope);
    if (!t)
        return keep(error, wire, h, address);
    if (h->kind == OFFER)
        return meet_offer(error, wire, t, h, address);
    lw_remove_receive(wire->matcher, t);
    lw_meet(t, &h->envelope, h->whole_length);
    lw_complete_with(t, data_of(h));
    return true;
}

bool lw_wire_receive_now(lw_wire *wire, int address, lw_envelope *pattern, lw_payload *room)
{
    lw_transfer *inbox = &wire->inbox;
    header *h = (header *)inbox->payload.buf;
    if (!h || wire->in_use || wire->offers.keys > 0 || lw_find_unexpected(wire->matcher, pattern))
        return false;
    MPI_Status status;
    inbox->result = MPI_Recv(h, INBOX_BYTES, MPI_PACKED, address, wire->first_tag + LW_ENVELOPE_TAG,
                             wire->comm, &status);
    if (inbox->result == MPI_SUCCESS && h->kind == WHOLE &&
        lw_fits_pattern(&h->envelope, pattern) && lw_room_takes(room, h->whole_length)) {
        *pattern = h->envelope;
        room->bytes = h->whole_length;
        lw_copy_bytes(room->buf, data_of(h), room->bytes);
        return true;
    }
    inbox->address = status.MPI_SOURCE;
    atomic_init(&inbox->done, true);
    wire->in_use = true;
    return false;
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
    lw_transfer *inbox = &wire->inbox;
    if (!inbox->payload.buf)
        inbox->payload = (lw_payload){.buf = lw_malloc(error, INBOX_BYTES), .bytes = INBOX_BYTES};
    if (!wire->in_use && error->code == LWGRP_SUCCESS) {
        inbox->receives = true;
        inbox->address = MPI_ANY_SOURCE;
        atomic_init(&inbox->done, false);
        wire->in_use = start(error, wire, inbox, LW_ENVELOPE_TAG, INBOX_BYTES);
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
