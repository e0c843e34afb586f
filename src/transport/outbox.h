/* Short sends through MPI that nobody waits for. The caller holds the transport's lock.
 *
 * MPI need not buffer even a short message. So one that must not wait is sent from a block of the
 * outbox, which keeps it until MPI has finished with it, even beyond the end of its family.
 */
#ifndef LW_TRANSPORT_OUTBOX_H
#define LW_TRANSPORT_OUTBOX_H

#include "base/error.h"

/* A block to fill, or NULL. It must be passed to one of the next two functions. */
void *lw_outbox_take(lw_error *error, size_t bytes);

bool lw_outbox_send(lw_error *error, void *block, MPI_Comm comm, int address, int tag);
void lw_outbox_discard(void *block);

/* Whether a blocking send should pause, because MPI is behind with the outbox. Some MPI libraries
 * take quadratic time over many unfinished sends. A pause is short even if nothing is received. */
bool lw_outbox_is_behind(void);

/* Free the blocks of all sends that have finished. */
void lw_outbox_sweep(void);

/* Wait for all sends. MPI_Finalize of MPICH 5 loses those that are merely left to it. */
void lw_outbox_finish(void);

#endif
