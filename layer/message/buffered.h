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

/* Whether the communicator or the process has a buffer attached. */
bool has_buffer(const communicator *comm);

/* Wait for the copies of a communicator's buffer, or for NULL of the process's. */
int flush_buffer(const communicator *owner);
void flush_buffer_of_real(MPI_Comm comm);

/* These follow MPI's own calls, and pass their results on. MPI_COMM_NULL stands for the process. */
int after_buffer_attach(int result, const void *buffer, MPI_Count size);
int after_buffer_detach(int result);
int after_comm_attach(int result, MPI_Comm comm, void *buffer, MPI_Count size);
int after_comm_detach(int result, MPI_Comm comm);
int after_iflush(const char *function, int result, MPI_Comm comm, MPI_Request *handle);

int light_attach_buffer(communicator *comm, void *buffer, MPI_Count size);
int light_detach_buffer(communicator *comm, void *buffer, int *size);
int light_detach_buffer_c(communicator *comm, void *buffer, MPI_Count *size);
int light_iflush_buffer(communicator *comm, MPI_Request *handle);

#endif
