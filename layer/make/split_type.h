/* MPI_Comm_split_type. MPI decides who belongs together, since a shared window depends on that. */
#ifndef LAYER_MAKE_SPLIT_TYPE_H
#define LAYER_MAKE_SPLIT_TYPE_H

#include "comm/communicator.h"

/* Collective over a communicator of all processes: ask MPI which can share memory. */
int learn_shared_memory(MPI_Comm all);

int light_split_type(communicator *parent, int type, int key, MPI_Info info, MPI_Comm *made);

#endif
