/* The layer's first communication, which must be harmless to a process that lacks the layer. */
#ifndef LAYER_JOB_ROLL_CALL_H
#define LAYER_JOB_ROLL_CALL_H

#include <mpi.h>

/* Make a private communicator of all processes of MPI_COMM_WORLD, whose errors return. A process
 * that has waited for `patience` seconds says what it waits for. */
int call_the_roll(MPI_Count patience, MPI_Comm *all);

#endif
