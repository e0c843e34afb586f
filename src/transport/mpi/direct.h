/* Direct transfers: those of a collective whose channel is an MPI tag, so that MPI matches them. */
#ifndef LW_TRANSPORT_MPI_DIRECT_H
#define LW_TRANSPORT_MPI_DIRECT_H

#include "base/handler.h"
#include "transport/mpi/data.h"

/* What the direct transfers of one task have in common. Before the first, all but `handler` is
 * zero. */
typedef struct {
    lw_handler *_Atomic const *handler; /* the place of the group's own, or NULL */
    enum { LW_NOT_ASKED, LW_RECEIVES_AT_ONCE, LW_PROBES } mode;
    lw_transfer *last_probe;
} lw_poster;

/* It takes the lock if it needs it. On false it has recorded an error, and nothing is in flight. */
bool lw_post_direct(lw_error *error, lw_poster *poster, lw_transfer *transfer);

/* The poster is about to reuse the memory of a transfer that is done. */
static inline void lw_poster_forget(lw_poster *poster, const lw_transfer *transfer)
{
    if (poster->last_probe == transfer)
        poster->last_probe = NULL;
}

/* Complete a receive that probes. A poster cancels its receives in the order of posting. */
void lw_cancel_probe(lw_transfer *receive);

#endif
