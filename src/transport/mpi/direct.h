/* Direct transfers: those of a collective whose channel is an MPI tag, so that MPI matches them. */
#ifndef LW_TRANSPORT_MPI_DIRECT_H
#define LW_TRANSPORT_MPI_DIRECT_H

#include "base/handler.h"
#include "transport/mpi/data.h"

/* Up to this size a message may be held back for the rest of its step, and may be a marker. */
enum { LW_LONGEST_SHORT_DIRECT = 8 << 10 };

/* What the direct transfers of one task have in common. It starts as zeros, but for the first
 * three.
 */
typedef struct {
    lw_handler *_Atomic const *handler; /* the place of the group's own, or NULL */
    bool may_block;                     /* in MPI, since it waits and has nothing else to advance */
    lw_handler_kind of_comm;            /* LW_NO_HANDLER if MPI must be asked */
    bool has_received;                  /* in this round */
    enum { LW_NOT_ASKED, LW_RECEIVES_AT_ONCE, LW_PROBES } mode;
    lw_transfer *last_probe;
    lw_transfer *held; /* its newest transfer, if that has not been started yet */
} lw_poster;

/* It takes the lock if it needs it. On false it has recorded an error, and nothing is in flight.
 *
 * MPI's blocking calls are quicker than a request and its wait. So a poster that may block *holds*
 * its newest short transfer, in case that is the last of its round. A receive is held only if it is
 * the round's first, since the earlier ones should be finished while it is on its way. */
bool lw_post_direct(lw_error *error, lw_poster *poster, lw_transfer *transfer);

/* Start the transfer that is held. If the poster has to wait for it anyway, it is run to its end.
 */
void lw_release_held(lw_error *error, lw_poster *poster, bool must_wait);

/* The poster is about to reuse the memory of a transfer that is done. */
static inline void lw_poster_forget(lw_poster *poster, const lw_transfer *transfer)
{
    if (poster->last_probe == transfer)
        poster->last_probe = NULL;
}

/* Complete a receive that probes. A poster cancels its receives in the order of posting. */
void lw_cancel_probe(lw_transfer *receive);

#endif
