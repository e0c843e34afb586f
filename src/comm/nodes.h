/* Finding a new family's nodes, and giving each its shared memory. */
#ifndef LW_COMM_NODES_H
#define LW_COMM_NODES_H

#include "call/call.h"

/* Collective over the call's view, which is the family's root. It gives the family its node and its
 * placement, and fills in the root's tiers. If `verbose`, rank 0 says on standard error what
 * was found. */
void lw_set_up_nodes(lw_call *call, bool verbose, lw_family *family, lw_tiers *tiers);

#endif
