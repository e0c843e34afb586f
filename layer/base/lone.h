/* A real communicator of just the calling process, whose errors return. It has no attributes of
 * the program's, and it answers the questions that do not depend on a communicator's members. */
#ifndef LAYER_BASE_LONE_H
#define LAYER_BASE_LONE_H

#include <mpi.h>

extern MPI_Comm lone_comm;

int open_lone_comm(void);

/* A duplicate that the caller may change, and must free. Threads may call this at once. */
int copy_lone_comm(MPI_Info hints, MPI_Comm *copy);

#endif
