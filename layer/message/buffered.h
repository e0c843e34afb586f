/* The layer's buffered sends.
 *
 * A message is copied to the heap, and the attached buffer only limits its length. A detach or a
 * flush waits for the copies that were made in the name of that buffer.
 */
#ifndef LAYER_MESSAGE_BUFFERED_H
#define LAYER_MESSAGE_BUFFERED_H

#include "message/message.h"

/* The communicator may be a real one too. MPI then carries the copy. */
int send_buffered(communicator *comm, const message *m);

/* Whether the process has a buffer attached. */
bool has_process_buffer(void);

/* These come before or after MPI's own calls for the buffer of the process. */
int after_buffer_attach(int result, const void *buffer, MPI_Count size);
int after_buffer_detach(int result);
void flush_process_buffer(void);
int after_buffer_iflush(int result, MPI_Request *handle);

int light_attach_buffer(communicator *comm, void *buffer, MPI_Count size);
int light_detach_buffer(communicator *comm, void *buffer, int *size);
int light_detach_buffer_c(communicator *comm, void *buffer, MPI_Count *size);
int light_flush_buffer(const communicator *comm);
int light_iflush_buffer(communicator *comm, MPI_Request *handle);

#endif
