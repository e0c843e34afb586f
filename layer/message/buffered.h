/* Buffered sends on light communicators.
 *
 * A message is copied to the heap, and the attached buffer only limits its length. The copy then
 * travels with no more help from its sender, so detaching or flushing a buffer has nothing to wait
 * for.
 */
#ifndef LAYER_MESSAGE_BUFFERED_H
#define LAYER_MESSAGE_BUFFERED_H

#include "message/message.h"

int send_buffered(communicator *comm, const message *m);

/* These follow MPI's own calls for the buffer of the process, and pass their results on. */
int after_buffer_attach(int result, const void *buffer, MPI_Count size);
int after_buffer_detach(int result);

int light_attach_buffer(communicator *comm, void *buffer, MPI_Count size);
int light_detach_buffer(communicator *comm, void *buffer, int *size);
int light_detach_buffer_c(communicator *comm, void *buffer, MPI_Count *size);
int light_iflush_buffer(communicator *comm, MPI_Request *handle);

#endif
