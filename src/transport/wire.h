/* A family's envelopes through MPI. The caller holds the transport's lock. */
#ifndef LW_TRANSPORT_WIRE_H
#define LW_TRANSPORT_WIRE_H

#include "transport/matching.h"

/* The owner fills in the first three, and the rest starts as zeros. */
typedef struct {
    MPI_Comm comm;
    int first_tag;
    lw_matcher *matcher;

    lw_transfer inbox; /* the receive of the next envelope, from anyone */
    bool in_use;       /* the inbox is posted, or holds an envelope */
    lw_queues offers;  /* the sends that wait for an answer */
    uint32_t offers_made;
    uint64_t loans; /* a bit for each tag that is lent to a send */
} lw_wire;

/* Start a send. On false it has recorded an error, and nothing has been sent. */
bool lw_wire_send(lw_error *error, lw_wire *wire, lw_transfer *send);

/* For a caller that may block in MPI, and awaits nothing else: wait for the next envelope from an
 * address, which may be MPI_ANY_SOURCE. Returns true if that was a whole message that fits, and
 * has then made `pattern` and `room` those of the message. */
bool lw_wire_receive_now(lw_wire *wire, int address, lw_envelope *pattern, lw_payload *room);

/* Start to receive an offered message. Without memory it records that, and changes nothing. */
bool lw_wire_accept(lw_error *error, lw_wire *wire, lw_transfer *receive, const lw_transfer *offer);

/* Complete a send that waits for an answer. Any other transfer cannot be taken back. */
void lw_wire_cancel(lw_wire *wire, lw_transfer *transfer);

/* Have lw_mpi_poll() look out for the next envelope, or stop that. */
void lw_wire_listen(lw_error *error, lw_wire *wire);
void lw_wire_stop_listening(lw_wire *wire);

/* Act on the envelope that has come, if one has. Without the memory for it, this records that and
 * keeps it for the next time. Returns whether anything moved. */
bool lw_wire_read(lw_error *error, lw_wire *wire);

/* Take back the inbox's receive. An envelope that has come stays there. */
void lw_wire_rest(lw_wire *wire);

/* The same, and free the inbox. No send may be pending. */
void lw_wire_close(lw_wire *wire);

#endif
