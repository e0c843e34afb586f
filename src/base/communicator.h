/* Making an MPI communicator of some of another's processes, and freeing one. */
#ifndef LW_BASE_COMMUNICATOR_H
#define LW_BASE_COMMUNICATOR_H

#include "base/error.h"

/* Collective over the listed addresses only. Calls that run at once need different tags. */
bool lw_communicator_of(lw_error *error, MPI_Comm comm, int count, const int addresses[], int tag,
                        MPI_Comm *out);

/* Free a communicator, unless it is null, with any short messages that were never received. One
 * that holds a longer message is left to MPI_Finalize. */
void lw_free_communicator(MPI_Comm *comm);

/* Receive a matched message that nobody wants, since it keeps its communicator alive. */
void lw_drop_if_short(MPI_Message *message, size_t bytes);

#endif
