/* Partitioned sends and receives on light communicators. */
#ifndef LAYER_MESSAGE_PARTITIONED_H
#define LAYER_MESSAGE_PARTITIONED_H

#include "message/message.h"

/* The message's count is that of one partition. */
int light_partitioned_init(communicator *comm, int partitions, message m, MPI_Request *handle);

/* These are given the MPI call's name, and raise their own errors. */
int light_pready_range(const char *function, int low, int high, MPI_Request handle);
int light_pready_list(const char *function, int length, const int partitions[], MPI_Request handle);
int light_parrived(const char *function, MPI_Request handle, int partition, int *flag);

#endif
