/* Finding the far neighbours in a bare chain or ring, by pointer doubling. */
#ifndef LW_RING_LINK_H
#define LW_RING_LINK_H

#include "call/call.h"
#include "sched/message.h"

/* Post the messages that find scale + 1, unless it is known. An algorithm that climbs the scales
 * calls this first in each round, and so runs on a bare group in no more rounds. */
void lw_link_round(lw_task *task, int scale);

/* Find all scales of the operation's view: ceil(log2 P) - 1 rounds. */
lw_phase *lw_link(lw_task *task);

/* The same for a call's view, at once. Returns call. */
lw_call *lw_linked(lw_call *call);

#endif
