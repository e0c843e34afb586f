/* Choosing the way for a send that has an endpoint. The caller holds the transport's lock. */
#ifndef LW_TRANSPORT_SEND_H
#define LW_TRANSPORT_SEND_H

#include "transport/endpoint.h"
#include "transport/mpi/aliases.h"

/* On false it has recorded an error, and no message has been sent. */
bool lw_post_send(lw_error *error, lw_transfer *send);

/* The same for one whose envelope has an alias. If it `blocks` in MPI, it is then done. */
bool lw_send_by_alias(lw_error *error, lw_transfer *send, const lw_alias *alias, bool blocks);

#endif
