/* The guard against floods of collectives. It slows a sender that is far ahead, and never stops it.
 *
 * MPI stores short messages for a receiver that is busy elsewhere, without a limit. So about one
 * message in each 256 KiB is a *marker*: a letter that is sent synchronously. If an earlier marker
 * to the same member has not been received yet, the send of the new one is *paused* until that
 * happens, or for 0.1 s. A sender therefore gains at most about 2.5 MB a second on each receiver.
 */
#ifndef LW_TRANSPORT_MPI_GUARD_H
#define LW_TRANSPORT_MPI_GUARD_H

#include "transport/common/transfer.h"
#include "transport/mpi/outbox.h"

extern atomic_size_t lw_bytes_until_marker;

void lw_draw_next_marker(void);

/* Count some messages with so many bytes in all, unless one of them should be a marker. This needs
 * no lock: threads may lose each other's counts, which only moves that moment. */
static inline bool lw_count_before_marker(size_t messages, size_t bytes)
{
    enum { OVERHEAD = 128 };
    const size_t left = atomic_load_explicit(&lw_bytes_until_marker, memory_order_relaxed);
    const size_t counted = bytes + messages * OVERHEAD;
    if (counted <= left)
        atomic_store_explicit(&lw_bytes_until_marker, left - counted, memory_order_relaxed);
    return counted <= left;
}

/* Count a message, and say whether it should be a marker. */
static inline bool lw_marker_is_due(size_t bytes)
{
    if (lw_count_before_marker(1, bytes))
        return false;
    lw_draw_next_marker();
    return true;
}

/* Send a copy of the data of `send` as a marker. */
bool lw_send_marker(lw_error *error, const lw_transfer *send, lw_destination to);

/* Complete the send of a marker, now or after a pause. */
void lw_complete_or_pause(lw_transfer *send, lw_destination to);

extern lw_list lw_paused;

/* Look at the next paused send, of which there are some. Returns whether that has ended. */
bool lw_end_pause(void);

#endif
