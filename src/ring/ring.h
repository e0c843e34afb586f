/* Calls on chains and rings, and the making of their structs. */
#ifndef LW_RING_RING_H
#define LW_RING_RING_H

#include "call/arguments.h"

#include <lwgrp/ring.h>

/* Open a call on a chain, or on a ring if it wraps. Returns call. */
lw_call *lw_on_descriptor(lw_call *call, const char *function, const lwgrp_chain *chain,
                          bool wraps);

static inline lw_call *lw_on_chain(lw_call *call, const char *function, const lwgrp_chain *chain)
{
    return lw_on_descriptor(call, function, chain, false);
}

static inline lw_call *lw_on_ring(lw_call *call, const char *function, const lwgrp_ring *ring)
{
    return lw_on_descriptor(call, function, ring, true);
}

/* Open a call on all of comm's processes, or on those listed. The view has the caller's place
 * among them, and is null if it has none. */
lw_call *lw_on_mpicomm(lw_call *call, const char *function, MPI_Comm comm);
lw_call *lw_on_list(lw_call *call, const char *function, MPI_Comm comm, int size,
                    const int addresses[]);

/* Check the fields of a chain or ring that is not null. */
bool lw_check_chain(lw_call *call, const lwgrp_chain *chain, bool wraps);

lwgrp_chain lw_null_chain(void);

/* The chain or ring that a view shows. */
lwgrp_chain lw_chain_of(const lw_view *view);

/* Close a constructor: out becomes the call's view, or null after an error. */
int lw_close_chain(lw_call *call, lwgrp_chain *out);

/* Make the call's view the caller's place in another group on the same communicator. */
void lw_enter(lw_call *call, const lw_place *place);

/* Turn the call's view from a bare chain into a bare ring. Collective. */
void lw_join_ends(lw_call *call);

#endif
