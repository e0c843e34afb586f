/* A process's end of a family, for the messages that travel by envelope.
 *
 * A message goes through a pipe, over the wire, or to the caller itself, and all meet in one
 * matcher. A way is watched only while something is awaited on it.
 */
#ifndef LW_TRANSPORT_ENDPOINT_H
#define LW_TRANSPORT_ENDPOINT_H

#include "transport/channel.h"
#include "transport/pipe.h"
#include "transport/wire.h"

/* The lists of this process's endpoints: all, those with a node, and those that are polled. */
typedef enum { LW_OPEN, LW_SHARING, LW_LISTENING, LW_ENDPOINT_LISTS } lw_endpoint_list;

typedef struct lw_endpoint {
    int address, size; /* the caller's, and the family's */
    int last_channel;  /* that is an MPI tag */
    lw_context root;   /* the context of the family's root, once that is agreed */
    lw_node *node;
    size_t probes; /* that are looking for a message */
    bool listed[LW_ENDPOINT_LISTS];
    struct lw_endpoint *next[LW_ENDPOINT_LISTS];
    lw_matcher matcher;
    lw_wire wire;
} lw_endpoint;

extern lw_endpoint *lw_endpoints[LW_ENDPOINT_LISTS];

/* Whether a family needs a second communicator, because the first has no tags to spare. */
static inline bool lw_needs_own_wire(int last_tag)
{
    return last_tag < LW_FIRST_IN_TURNS;
}

/* These five take the transport's lock. The endpoint starts as zeros, and `wire` is that second
 * communicator or else the family's own. */
void lw_endpoint_open(lw_endpoint *endpoint, MPI_Comm wire, int last_tag);

/* Call this before anything is received through the node's pipes. The node may be NULL. */
void lw_endpoint_use_node(lw_endpoint *endpoint, lw_node *node);

/* Local, and before the node is freed. Under LWGRP_CHECK it reports what was never received. */
void lw_endpoint_close(lw_endpoint *endpoint);

/* A probe passes +1 when it starts, and -1 when it ends. While any is looking, the wait loop reads
 * all that arrives. */
void lw_endpoint_count_probes(lw_endpoint *endpoint, int change);

/* Whether a receive with this pattern would find a message. If so, this describes it. */
bool lw_endpoint_probe(lw_endpoint *endpoint, lw_envelope *pattern, size_t *length);

static inline lw_loopback lw_endpoint_loopback(const lw_endpoint *endpoint)
{
    const lw_wire *wire = &endpoint->wire;
    return (lw_loopback){wire->comm, endpoint->address, wire->first_tag + LW_LOOPBACK_TAG};
}

/* For the rest, the caller holds the transport's lock. */

/* On false it has recorded an error, and no message has been sent or taken. */
bool lw_endpoint_post(lw_error *error, lw_transfer *transfer);

/* As lw_transfer_cancel(). Data that is on its way through MPI goes on. */
void lw_endpoint_cancel(lw_transfer *transfer);

/* Read what has come for the listening endpoints, and have lw_mpi_poll() look out for more.
 * Returns whether anything moved. */
bool lw_endpoints_poll(lw_error *error);

/* The first half of that, for after lw_mpi_poll(). */
void lw_endpoints_read_wires(lw_error *error);

/* Empty the rings whose writers have asked for it. */
void lw_endpoints_relieve_writers(lw_error *error);

#endif
