/* The end of a family's messages, and of all messages. These take the transport's lock. */
#ifndef LW_TRANSPORT_ENDING_H
#define LW_TRANSPORT_ENDING_H

#include "transport/endpoint.h"

/* Call this before the node is freed. Under LWGRP_CHECK it reports what was never received. It is
 * local, unless MPI may end without notice: then it waits until MPI has passed all letters on. */
void lw_endpoint_close(lw_endpoint *endpoint);

/* For MPI_Finalize: no request may outlive it, though a family may. */
void lw_transport_finish(void);

#endif
