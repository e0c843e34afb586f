/* A process's end of a family.
 *
 * A message goes through a pipe, over the wire, or to the caller itself, and all meet in one
 * matcher. Only a direct transfer passes it by.
 */
#ifndef LW_TRANSPORT_ENDPOINT_H
#define LW_TRANSPORT_ENDPOINT_H

#include "base/handler.h"
#include "transport/channel.h"
#include "transport/common/matching.h"
#include "transport/shared/node.h"

typedef struct lw_endpoint {
    lw_node *node;           /* NULL where all messages go through MPI */
    int address, size;       /* the caller's, and the family's */
    int first_tag;           /* of those that it keeps for itself */
    int last_channel;        /* that is an MPI tag */
    lw_context root;         /* the context of the family's root, once that is agreed */
    MPI_Comm comm;           /* the family's */
    lw_handler_kind handler; /* of that, which never changes */
    size_t listeners;        /* probes and waiting sends, for whose sake all that arrives is read */
    bool awaits_detour;
    bool listening;
    lw_list_link open_link, sharing_link, listening_link;
    lw_wire wire;
    lw_matcher matcher;
} lw_endpoint;

/* All of this process's; those for which a poll may have to read the wire or all pipes; and the few
 * that have a node. */
extern lw_list lw_open_endpoints, lw_listening_endpoints, lw_sharing_endpoints;

/* Whether a family needs a second communicator, because the first has too few tags to spare. */
static inline bool lw_needs_own_wire(int last_tag)
{
    return last_tag <= 2 * LW_MOST_PUBLIC_TAG;
}

/* These six take the transport's lock. The endpoint starts as zeros, and `wire` is that second
 * communicator or else `comm`. */
void lw_endpoint_open(lw_endpoint *endpoint, MPI_Comm comm, MPI_Comm wire, int last_tag);

/* Call this before anything is received through the node's pipes. */
void lw_endpoint_use_node(lw_endpoint *endpoint, lw_node *node);

/* As lw_wire_use_aliases(). */
void lw_endpoint_use_aliases(lw_endpoint *endpoint, MPI_Comm comm, int last_tag);

/* For a group that has been freed, and whose context no other will have. */
void lw_endpoint_forget(lw_endpoint *endpoint, lw_context context);

/* How many are open. */
size_t lw_count_endpoints(void);

/* That of the family that travels on comm and has a node, or NULL. */
lw_endpoint *lw_endpoint_of(MPI_Comm comm);

/* For the next three, the caller holds the lock. */
void lw_endpoint_set_listening(lw_endpoint *endpoint, bool listening);

/* Let MPI advance its own operations once, if any family has a node. */
void lw_enter_mpi(lw_error *error);

/* A wait does so in each poll, once this many in a row have found nothing. */
enum { LW_POLLS_BEFORE_SERVING = 8 };

/* Returns what was never received. */
lw_unreceived lw_endpoint_clear(lw_endpoint *endpoint);

static inline bool lw_has_members_beyond_node(const lw_endpoint *endpoint)
{
    return endpoint->size > (endpoint->node ? endpoint->node->members : 1);
}

/* The envelope that a channel is short for. `scope` is the family's root, unless the channel means
 * something only below another group. */
static inline lw_envelope lw_envelope_of_channel(lw_context scope, int channel, int source)
{
    return (lw_envelope){{scope.high, scope.low ^ (uint32_t)channel}, source, LW_COLLECTIVE_TAG};
}

static inline int lw_endpoint_tag(const lw_endpoint *endpoint, int which)
{
    return endpoint->first_tag + which;
}

static inline lw_loopback lw_endpoint_loopback(const lw_endpoint *endpoint)
{
    return (lw_loopback){endpoint->wire.comm, endpoint->address,
                         lw_endpoint_tag(endpoint, LW_LOOPBACK_TAG)};
}

#endif
