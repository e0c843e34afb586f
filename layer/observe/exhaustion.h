/* Saving the report when MPI runs out of communicators.
 *
 * Under MPI_ERRORS_ARE_FATAL, MPI would end the job inside the constructor. So while the report is
 * on, the parent has a handler of the layer's for the time of MPI's own call.
 */
#ifndef LAYER_OBSERVE_EXHAUSTION_H
#define LAYER_OBSERVE_EXHAUSTION_H

#include "base/mpi_headers.h"

#include <stdbool.h>

/* Returns whether the parent's handler has been replaced. */
bool begin_guard(MPI_Comm parent);

/* Passes the result on, unless it ends the job. `child` is NULL unless the call makes a
 * communicator. */
int end_guard(bool is_replaced, const char *function, MPI_Comm parent, int result,
              const MPI_Comm *child);

#endif
