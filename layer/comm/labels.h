/* The name and the hints of a light communicator. Neither changes what it does. */
#ifndef LAYER_COMM_LABELS_H
#define LAYER_COMM_LABELS_H

#include "comm/communicator.h"

int light_set_name(communicator *comm, const char *name);
int light_get_name(communicator *comm, char *name, int *length);

/* Add hints to those that the communicator has. `info` may be MPI_INFO_NULL. */
int light_set_info(communicator *comm, MPI_Info info);
int light_get_info(communicator *comm, MPI_Info *info);

#endif
