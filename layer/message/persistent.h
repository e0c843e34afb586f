/* Persistent sends and receives on light communicators. */
#ifndef LAYER_MESSAGE_PERSISTENT_H
#define LAYER_MESSAGE_PERSISTENT_H

#include "message/message.h"

int light_message_init(communicator *comm, message m, MPI_Request *handle);

/* Check a message that is to be posted later, and hold its datatype until forget_message(). */
int keep_message(const communicator *comm, const message *m);
void forget_message(message *m);

#endif
