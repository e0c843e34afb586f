/* Direct transfers: those of a collective whose channel is an MPI tag, so that MPI matches them. */
#ifndef LW_TRANSPORT_MPI_DIRECT_H
#define LW_TRANSPORT_MPI_DIRECT_H

#include "base/handler.h"
#include "transport/mpi/data.h"

/* Up to this size a message may be part of a short round, and may be a marker. */
enum { LW_LONGEST_SHORT_DIRECT = 8 << 10 };

/* What the direct transfers of one task have in common. It starts as zeros. */
typedef struct {
    lw_transfer *last_probe;
} lw_poster;

/* For a transfer whose data has been described. Only a receive `probes`. It takes the lock if it
 * needs it. On false it has recorded an error, and nothing is in flight. */
bool lw_post_direct(lw_error *error, lw_poster *poster, lw_transfer *transfer, bool probes);

/* Take a probed message that is too long out of the way, so that its sender can go on. */
void lw_drop_message(MPI_Comm comm, const MPI_Status *status, size_t bytes);

/* The poster is about to reuse the memory of a transfer that is done. */
static inline void lw_poster_forget(lw_poster *poster, const lw_transfer *transfer)
{
    if (poster->last_probe == transfer)
        poster->last_probe = NULL;
}

/* Complete a receive that probes. A poster cancels its receives in the order of posting. */
void lw_cancel_probe(lw_transfer *receive);

#endif
