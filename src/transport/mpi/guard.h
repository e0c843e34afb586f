/* The guard against floods. It slows a sender that is far ahead, and never stops it.
 *
 * MPI stores short messages for a receiver that is busy elsewhere, without a limit. So about one
 * message in each 256 KiB is a *marker*: a letter that is sent synchronously. If the marker before
 * it has not been received yet, its send is *paused* until that happens, or until that marker is
 * 0.1 s old. A sender therefore gains at most about 2.5 MB a second on its receivers.
 *
 * A send is paused too while MPI has many letters that it cannot pass on, since some MPI libraries
 * take quadratic time over those.
 */
#ifndef LW_TRANSPORT_MPI_GUARD_H
#define LW_TRANSPORT_MPI_GUARD_H

#include "transport/common/transfer.h"
#include "transport/mpi/outbox.h"

extern atomic_size_t lw_bytes_until_marker;

void lw_draw_next_marker(void);

/* Count a message, and say whether it should be a marker. This needs no lock: threads may lose each
 * other's counts, which only moves that moment. */
static inline bool lw_marker_is_due(size_t bytes)
{
    enum { OVERHEAD = 128 };
    const size_t left = atomic_load_explicit(&lw_bytes_until_marker, memory_order_relaxed);
    if (bytes + OVERHEAD > left) {
        lw_draw_next_marker();
        return true;
    }
    atomic_store_explicit(&lw_bytes_until_marker, left - bytes - OVERHEAD, memory_order_relaxed);
    return false;
}

/* As lw_outbox_send(), with the data of `send` in a letter of just that size. */
bool lw_send_marker(lw_error *error, lw_letter *letter, const lw_transfer *send, lw_destination to);

/* For a send whose data is in a letter: complete it, now or after a pause. */
void lw_complete_or_pause(lw_transfer *send);

extern lw_list lw_paused;

/* Complete the paused sends, of which there are some, if their pause is over. Returns whether. */
bool lw_end_pause(void);

#endif
