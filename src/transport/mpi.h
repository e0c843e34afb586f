/* The MPI back end. Except where it says otherwise, the caller holds the transport's lock. */
#ifndef LW_TRANSPORT_MPI_H
#define LW_TRANSPORT_MPI_H

#include "transport/transfer.h"

/* Start a send or receive. It needs no lock. On false it has recorded why it has not started. */
bool lw_mpi_post(lw_error *error, lw_transfer *transfer);

/* Make a transfer of one of the program's requests. It needs no lock, and is never cancelled. When
 * it is done, *status has MPI's. */
void lw_mpi_adopt(lw_transfer *transfer, MPI_Request request, MPI_Status *status);

/* Start a receive that probes. `earlier` is the poster's latest such receive, or NULL. */
void lw_mpi_post_probing(lw_transfer *transfer, lw_transfer *earlier);

/* Have lw_mpi_poll() test a transfer that is not done. */
void lw_mpi_watch(lw_transfer *transfer);
void lw_mpi_stop_watching(lw_transfer *t);

/* Make a receive that is not done complete soon. */
void lw_mpi_cancel(lw_transfer *transfer);

/* Complete such a receive now, with this result. Returns whether it had met no message. */
bool lw_mpi_take_back(lw_transfer *receive, int result);

/* How many transfers lw_mpi_poll() looks after, and how many of them one call tests. */
extern size_t lw_mpi_watched;
enum { LW_MPI_BATCH = 64 };

/* Test `awaited`, which may be NULL, and the next batch of watched transfers. If `may_block` and
 * that is all of them, wait until one is done. Returns whether anything moved. */
bool lw_mpi_poll(lw_transfer *awaited, bool may_block);

#endif
