/* The non-blocking and the persistent form of every collective. */
#ifndef LAYER_COLLECTIVE_PENDING_H
#define LAYER_COLLECTIVE_PENDING_H

#include "collective/collective.h"

int start_collective(communicator *comm, const collective_kind *kind, const collective *call,
                     MPI_Request *handle);

int init_collective(communicator *comm, const collective_kind *kind, const collective *call,
                    MPI_Request *handle);

#endif
