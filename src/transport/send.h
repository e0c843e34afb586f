/* Choosing the way for a send that has an endpoint. The caller holds the transport's lock. */
#ifndef LW_TRANSPORT_SEND_H
#define LW_TRANSPORT_SEND_H

#include "transport/endpoint.h"

/* On false it has recorded an error, and no message has been sent. */
bool lw_post_send(lw_error *error, lw_transfer *send);

#endif
