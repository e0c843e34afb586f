/* The members that lwgrp_comm_connect() has made known to the caller: a table from rank to peer.
 *
 * A group keeps a pointer to its table, which is NULL while there is none. The table is one heap
 * block, so the group frees it with free(). Any thread may look a rank up while another adds some.
 */
#ifndef LW_GROUP_CONNECTIONS_H
#define LW_GROUP_CONNECTIONS_H

#include "group/view.h"
#include "util/map.h"

typedef lw_map lw_connections;

/* Whether rank is connected. If so, this gives its peer. */
bool lw_find_connection(lw_connections *const *table, int rank, lw_peer *peer);

/* Add a rank, which may be there already. */
bool lw_add_connection(lw_error *error, lw_connections **table, int rank, lw_peer peer);

#endif
