/* What every send and receive through MPI must observe. None of it needs a lock. */
#ifndef LW_TRANSPORT_MPI_RULES_H
#define LW_TRANSPORT_MPI_RULES_H

#include "base/error.h"

#include <stdatomic.h>

extern atomic_size_t lw_bytes_until_synchronous;

void lw_draw_next_synchronous(void);

/* Whether a send should wait for its receive.
 *
 * MPI stores short messages for a receiver that is busy elsewhere, without a limit. So now and then
 * a send is synchronous, which stops a sender that runs ahead. Threads may lose each other's
 * updates of the count, which only moves that moment. */
static inline bool lw_must_synchronise(size_t bytes)
{
    enum { ENVELOPE = 256 };
    const size_t left = atomic_load_explicit(&lw_bytes_until_synchronous, memory_order_relaxed);
    if (bytes + ENVELOPE > left) {
        lw_draw_next_synchronous();
        return true;
    }
    atomic_store_explicit(&lw_bytes_until_synchronous, left - bytes - ENVELOPE,
                          memory_order_relaxed);
    return false;
}

/* Whether a receive on comm must learn its message's length first, by a probe.
 *
 * If a message is too long, MPI libraries call the wrong error handler, or call the right one and
 * then report success. That does harm unless comm's handler stops the job or all handlers return.
 */
bool lw_must_probe(MPI_Comm comm);

/* The bytes of a message that has been probed or received. */
size_t lw_length_of(const MPI_Status *status);

/* Look for a message from an address, which may be MPI_ANY_SOURCE, and wait for one if `blocks`.
 * One that is longer than `room` is taken out of the way, so that its sender can go on. */
typedef struct {
    int result; /* an MPI error code */
    enum { LW_NOT_YET, LW_FITS, LW_CANNOT_RECEIVE } verdict;
    int address;
    size_t length;
} lw_probed;

lw_probed lw_probe(MPI_Comm comm, int address, int tag, size_t room, bool blocks);

#endif
