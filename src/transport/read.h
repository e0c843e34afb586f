/* Reading records from the pipes and from the wire. The caller holds the transport's lock.
 *
 * Each function returns whether it has read any. A record that cannot be acted on, as for a lack of
 * memory, stays where it is, and the error is recorded.
 */
#ifndef LW_TRANSPORT_READ_H
#define LW_TRANSPORT_READ_H

#include "transport/endpoint.h"

/* The next record of a ring. If a detour is due, the endpoint starts to listen to its wire. */
bool lw_read_pipe(lw_error *error, lw_pipe *pipe);

/* The pieces that are next in a ring. After a pull they are not needed, but they hold cells. */
void lw_read_stray_pieces(lw_error *error, lw_pipe *pipe);

/* The next record of each pipe of a node that has one. */
bool lw_read_node(lw_error *error, lw_node *node);

/* The record in the inbox, if there is one. */
bool lw_read_wire(lw_error *error, lw_endpoint *endpoint);

/* The next record of each pipe and of the wire, whether or not anything is awaited there. */
bool lw_read_all_ways(lw_error *error, lw_endpoint *endpoint);

#endif
