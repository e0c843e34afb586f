/* Probes on light communicators, and the receives of what a matched probe has found. */
#ifndef LAYER_MESSAGE_PROBES_H
#define LAYER_MESSAGE_PROBES_H

#include "message/message.h"

/* `flag` is NULL in a call that waits, and `matched` is NULL in one that does not match. */
int light_probe(communicator *comm, int source, int tag, int *flag, MPI_Message *matched,
                MPI_Status *status);

/* These are given the MPI call's name, and raise their own errors. */
int light_mrecv(const char *function, typed_data data, MPI_Message *matched, MPI_Status *status);
int light_imrecv(const char *function, typed_data data, MPI_Message *matched, MPI_Request *handle);

#endif
