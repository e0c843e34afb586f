/* Finding a new family's nodes, and giving each its shared memory. */
#ifndef LW_COMM_NODES_H
#define LW_COMM_NODES_H

#include "call/call.h"

/* Collective over the call's view, which is the family's root. Returns the caller's node, or NULL
 * if its messages go through MPI. If `verbose`, rank 0 says on standard error what was found. */
lw_node *lw_set_up_node(lw_call *call, bool verbose);

#endif
