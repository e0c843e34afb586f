/* MPI's blocking messages and probes on real communicators, done as loops of tests so that light
 * operations advance meanwhile. */
#ifndef LAYER_REAL_POLLED_H
#define LAYER_REAL_POLLED_H

#include "message/buffered.h"
#include "real/meeting.h"
#include "request/progress.h"

int polled_message(MPI_Comm comm, message m, MPI_Status *status);
int polled_sendrecv(MPI_Comm comm, message out, message in, MPI_Status *status);
int polled_sendrecv_replace(MPI_Comm comm, message out, message in, MPI_Status *status);

/* `matched` is NULL in a probe that does not match. */
int polled_probe(MPI_Comm comm, int source, int tag, MPI_Message *matched, MPI_Status *status);
int polled_mrecv(typed_data data, MPI_Message *matched, MPI_Status *status);

/* Whether the layer makes the copy of a buffered send on a real communicator. MPI_Buffer_detach
 * would otherwise block inside MPI until that message has left, and no meeting can help there. */
static inline bool takes_buffered_send(MPI_Comm comm)
{
    const communicator *record = may_have_to_meet && has_reason_to_meet() ? find_real(comm) : NULL;
    return record && has_buffer(record);
}

#endif
