/* The wire: a family's records through MPI.
 *
 * All go to one tag, so MPI keeps those of a sender in order. They are received one at a time, into
 * the *inbox*, and stay there until the reader has finished with them.
 *
 * Longer data is a message of its own, on a tag from a counter, and is sent before its record. So
 * MPI has it by the time that the record is read. The reader then receives it, or takes it out of
 * MPI's queue by a matched probe. So a tag is free again long before the counter comes back to it,
 * and no later receive has to search past the data.
 *
 * A wire that has aliases has a communicator for them and for its records, so MPI keeps all those
 * in order too. A receive with any tag would take messages that are not for the inbox. So there the
 * next message is found by a matched probe, and one with an alias counts as an IN_MPI record.
 */
#ifndef LW_TRANSPORT_MPI_WIRE_H
#define LW_TRANSPORT_MPI_WIRE_H

#include "transport/mpi/aliases.h"
#include "transport/mpi/data.h"

/* At most this much data travels in its record. */
enum { LW_LONGEST_ON_WIRE = 8 << 10 };

/* The owner fills in the first four, and the rest starts as zeros. */
typedef struct lw_wire {
    MPI_Comm comm;
    MPI_Comm record_comm; /* that, unless the wire has aliases */
    int record_tag;
    struct {
        int first, count;
    } data_tags; /* for the data of IN_MPI records */

    enum { LW_INBOX_EMPTY, LW_INBOX_POSTED, LW_INBOX_FULL } state;
    struct lw_encoded_record *inbox;
    lw_mpi_request request;
    int sender, result; /* of a full inbox */
    struct {
        int tag; /* LW_NO_ALIAS if the inbox has a record */
        size_t length;
        MPI_Message message;
    } aliased; /* the message that stands in a full inbox's place */
    lw_aliases aliases;
} lw_wire;

static inline bool lw_has_aliases(const lw_wire *wire)
{
    return wire->aliases.last_tag > 0;
}

/* Move the records to a communicator of their own, with these tags. None may be on its way. */
void lw_wire_use_aliases(lw_wire *wire, MPI_Comm comm, int last_tag);

/* What a record tells beside its message. One of them is 0, or both are. */
typedef struct {
    uint32_t stamp; /* of a detour */
    int alias;      /* that its envelope has from now on */
} lw_wire_note;

/* Send a copy of a record from the outbox. Its stamp is 0 unless it is a detour. */
bool lw_wire_write(lw_error *error, const lw_wire *wire, int address, const lw_record_parts *record,
                   uint32_t stamp);

/* Start a send as a WHOLE record, or as data and then an IN_MPI record. As a send of MPI's own, it
 * is done when MPI has finished with all that. */
bool lw_wire_send_whole(lw_error *error, const lw_wire *wire, lw_transfer *send, lw_wire_note note);
bool lw_wire_send_apart(lw_error *error, const lw_wire *wire, lw_transfer *send, lw_wire_note note,
                        bool synchronous);

/* The same as a marker, for a short send of a collective. */
bool lw_wire_send_marker(lw_error *error, const lw_wire *wire, lw_transfer *send,
                         lw_wire_note note);

/* Have lw_mpi_poll() look out for the next record, or stop that. */
void lw_wire_listen(lw_error *error, lw_wire *wire);
void lw_wire_stop_listening(lw_wire *wire);

/* Fill the inbox if the wire is listening and a record has come. */
void lw_wire_look(lw_wire *wire);

/* Block until a record from an address, which may be MPI_ANY_SOURCE, has filled the inbox. Any
 * address will do if the inbox's receive is posted. False if that has failed, or if the inbox is
 * full or has never been used. */
bool lw_wire_wait(lw_wire *wire, int address);

/* The record in a full inbox, unless its receive has failed. */
lw_record_parts lw_wire_record(const lw_wire *wire, lw_wire_note *note);

/* Take back the inbox's receive. A record that has come stays there. */
void lw_wire_rest(lw_wire *wire);

/* The same, and free the inbox. */
void lw_wire_close(lw_wire *wire);

#endif
