/* The pairs of a predefined operation and a predefined datatype that MPI libraries add to those of
 * the standard. */
#ifndef LW_DATA_ACCEPTED_H
#define LW_DATA_ACCEPTED_H

#include "data/copy.h"

/* Whether this MPI library's own reductions take the pair. Local. The first question about a pair
 * makes and frees a communicator of the caller alone, with that tag. */
bool lw_mpi_accepts(lw_error *error, lw_loopback self, lw_operator which, const lw_type *type);

#endif
