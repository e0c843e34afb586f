/* Choosing the way for a send that has an endpoint. The caller holds the transport's lock. */
#ifndef LW_TRANSPORT_SEND_H
#define LW_TRANSPORT_SEND_H

#include "transport/endpoint.h"

/* On false it has recorded an error, and no message has been sent. */
bool lw_post_send(lw_error *error, lw_transfer *send);

/* Try again to write the first of a pipe's queued sends, of which there are some. Returns whether
 * it has left the queue. */
bool lw_send_queued(lw_pipe *pipe);

/* Complete a send that is LW_QUEUED. */
void lw_cancel_queued(lw_transfer *send);

#endif
