#include "transport/mpi/wire.h"

#include "base/communicator.h"
#include "base/pool.h"
#include "transport/mpi/guard.h"

#include <assert.h>
#include <stdlib.h>

typedef struct lw_encoded_record {
    lw_envelope envelope;
    uint8_t kind;
    bool names_alias;
    uint16_t bytes;
    uint32_t note;
    char body[];
} wire_record;

enum {
    HEADER_BYTES = offsetof(wire_record, body),
    ANNOUNCEMENT_BYTES = HEADER_BYTES + sizeof(lw_announcement),
    INBOX_BYTES = HEADER_BYTES + LW_LONGEST_ON_WIRE
};

static_assert(LW_LONGEST_ON_WIRE <= UINT16_MAX, "a header holds the length of its body");

static inline void encode(void *memory, const lw_record_parts *record, lw_wire_note note)
{
    wire_record *out = memory;
    out->envelope = record->envelope;
    out->names_alias = note.alias != LW_NO_ALIAS;
    out->note = note.stamp | (uint32_t)note.alias;
    out->kind = (uint8_t)record->kind;
    out->bytes = (uint16_t)record->bytes;
    lw_copy_bytes(out->body, record->body, record->bytes);
}

bool lw_wire_write(lw_error *error, const lw_wire *wire, int address, const lw_record_parts *record,
                   uint32_t stamp)
{
    lw_letter *letter = lw_new_letter(error, HEADER_BYTES + record->bytes);
    if (!letter)
        return false;
    encode(letter->data, record, (lw_wire_note){.stamp = stamp});
    return lw_outbox_send(error, letter,
                          (lw_destination){wire->record_comm, address, wire->record_tag}, false);
}

/* `encoded` is a pooled block of `bytes`. */
static bool start_record(lw_error *error, const lw_wire *wire, lw_transfer *send, char *encoded,
                         size_t bytes)
{
    lw_mpi_describe(send, wire->record_comm, encoded, bytes);
    send->stage = LW_WITH_MPI;
    return lw_mpi_start(error, send, wire->record_tag, false);
}

bool lw_wire_send_whole(lw_error *error, const lw_wire *wire, lw_transfer *send, lw_wire_note note)
{
    const lw_record_parts record = lw_whole_record(send);
    char *encoded = lw_pool_take(error, HEADER_BYTES + record.bytes);
    if (encoded)
        encode(encoded, &record, note);
    return encoded && start_record(error, wire, send, encoded, HEADER_BYTES + record.bytes);
}

/* Take a tag for a send's data, and give the record that names it. */
static int announce(const lw_wire *wire, const lw_transfer *send, lw_wire_note note, void *encoded)
{
    static unsigned counter;
    const int tag = wire->data_tags.first + (int)(counter++ % (unsigned)wire->data_tags.count);
    const lw_announcement about = {.length = send->payload.bytes, .number = (uint64_t)tag};
    const lw_record_parts record = lw_record_about(LW_IN_MPI, send->envelope, &about);
    encode(encoded, &record, note);
    return tag;
}

bool lw_wire_send_apart(lw_error *error, const lw_wire *wire, lw_transfer *send, lw_wire_note note,
                        bool synchronous)
{
    char *encoded = lw_pool_take(error, ANNOUNCEMENT_BYTES);
    if (!encoded)
        return false;
    lw_mpi_describe_payload(send, wire->comm);
    if (!lw_mpi_start(error, send, announce(wire, send, note, encoded), synchronous)) {
        lw_pool_give(encoded, ANNOUNCEMENT_BYTES);
        return false;
    }
    MPI_Request data = send->mpi.request.handle;
    if (!start_record(error, wire, send, encoded, ANNOUNCEMENT_BYTES)) {
        MPI_Request_free(&data);
        return false;
    }
    send->mpi.following = data;
    return true;
}

bool lw_wire_send_marker(lw_error *error, const lw_wire *wire, lw_transfer *send, lw_wire_note note)
{
    lw_letter *record = lw_new_letter(error, ANNOUNCEMENT_BYTES);
    if (!record)
        return false;
    const lw_destination to = {wire->comm, send->address, announce(wire, send, note, record->data)};
    if (!lw_send_marker(error, send, to)) {
        lw_pool_give(record, sizeof *record + record->bytes);
        return false;
    }
    if (!lw_outbox_send(error, record,
                        (lw_destination){wire->record_comm, to.address, wire->record_tag}, false))
        return false;
    lw_complete_or_pause(send, to);
    return true;
}

static void fill(lw_mpi_request *request, int result, const MPI_Status *status)
{
    lw_wire *wire = LW_CONTAINER(request, lw_wire, request);
    wire->state = LW_INBOX_FULL;
    wire->result = result;
    if (result == MPI_SUCCESS)
        wire->sender = status->MPI_SOURCE;
}

/* Returns whether the inbox is full. */
static bool probe_for(lw_wire *wire, int address, bool blocks)
{
    MPI_Message *message = &wire->aliased.message;
    MPI_Status status;
    int found = true;
    int result =
        blocks ? MPI_Mprobe(address, MPI_ANY_TAG, wire->record_comm, message, &status)
               : MPI_Improbe(address, MPI_ANY_TAG, wire->record_comm, &found, message, &status);
    if (result == MPI_SUCCESS && !found)
        return false;
    wire->aliased.tag = result == MPI_SUCCESS ? status.MPI_TAG : LW_NO_ALIAS;
    if (wire->aliased.tag != LW_NO_ALIAS)
        wire->aliased.length = lw_length_received(&status, MPI_PACKED, 0, 0);
    else if (result == MPI_SUCCESS)
        result = MPI_Mrecv(wire->inbox, INBOX_BYTES, MPI_PACKED, message, MPI_STATUS_IGNORE);
    lw_mpi_stop_watching(&wire->request);
    fill(&wire->request, result, &status);
    return true;
}

static bool probe(lw_mpi_request *request)
{
    return probe_for(LW_CONTAINER(request, lw_wire, request), MPI_ANY_SOURCE, false);
}

void lw_wire_use_aliases(lw_wire *wire, MPI_Comm comm, int last_tag)
{
    enum { MOST_ALIASES = (1 << 30) - 1 };
    lw_wire_rest(wire);
    wire->record_comm = comm;
    wire->record_tag = LW_NO_ALIAS;
    wire->request.probe = probe;
    wire->aliases.last_tag = last_tag < MOST_ALIASES ? last_tag : MOST_ALIASES;
}

void lw_wire_listen(lw_error *error, lw_wire *wire)
{
    if (!wire->inbox)
        wire->inbox = lw_malloc(error, INBOX_BYTES);
    if (wire->inbox && wire->state == LW_INBOX_EMPTY &&
        (lw_has_aliases(wire) ||
         lw_mpi_on_comm(error,
                        MPI_Irecv(wire->inbox, INBOX_BYTES, MPI_PACKED, MPI_ANY_SOURCE,
                                  wire->record_tag, wire->record_comm, &wire->request.handle),
                        "MPI_Irecv"))) {
        wire->state = LW_INBOX_POSTED;
        wire->request.end = fill;
    }
    if (wire->state == LW_INBOX_POSTED)
        lw_mpi_watch(&lw_watched_inboxes, &wire->request);
}

void lw_wire_look(lw_wire *wire)
{
    if (wire->state == LW_INBOX_POSTED && lw_has_aliases(wire))
        probe(&wire->request);
    else if (wire->state == LW_INBOX_POSTED)
        lw_mpi_test(&wire->request, false);
}

void lw_wire_stop_listening(lw_wire *wire)
{
    lw_mpi_stop_watching(&wire->request);
}

bool lw_wire_wait(lw_wire *wire, int address)
{
    if (lw_has_aliases(wire))
        return wire->inbox && wire->state != LW_INBOX_FULL && probe_for(wire, address, true) &&
               wire->result == MPI_SUCCESS;
    if (wire->state == LW_INBOX_POSTED)
        return lw_mpi_test(&wire->request, true) && wire->result == MPI_SUCCESS;
    if (!wire->inbox || wire->state != LW_INBOX_EMPTY)
        return false;
    MPI_Status status;
    const int result = MPI_Recv(wire->inbox, INBOX_BYTES, MPI_PACKED, address, wire->record_tag,
                                wire->record_comm, &status);
    fill(&wire->request, result, &status);
    return result == MPI_SUCCESS;
}

lw_record_parts lw_wire_record(const lw_wire *wire, lw_wire_note *note)
{
    const wire_record *in = wire->inbox;
    *note = in->names_alias ? (lw_wire_note){.alias = (int)in->note}
                            : (lw_wire_note){.stamp = in->note};
    return (lw_record_parts){(lw_record_kind)in->kind, in->envelope, in->body, in->bytes};
}

void lw_wire_rest(lw_wire *wire)
{
    if (wire->state == LW_INBOX_POSTED && !lw_has_aliases(wire) && lw_mpi_running() &&
        lw_mpi_take_back(&wire->request))
        wire->state = LW_INBOX_EMPTY;
}

void lw_wire_close(lw_wire *wire)
{
    lw_wire_rest(wire);
    lw_wire_stop_listening(wire);
    if (wire->state == LW_INBOX_FULL && wire->aliased.tag != LW_NO_ALIAS && lw_mpi_running())
        lw_drop_if_short(&wire->aliased.message, wire->aliased.length);
    lw_clear_aliases(&wire->aliases);
    free(wire->inbox);
}
