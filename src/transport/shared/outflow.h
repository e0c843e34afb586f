/* The sending end of a stream. */
#ifndef LW_TRANSPORT_SHARED_OUTFLOW_H
#define LW_TRANSPORT_SHARED_OUTFLOW_H

#include "transport/shared/stream.h"

/* Whether there is room now for all of a send, which is not empty. */
bool lw_stream_fits(const lw_transfer *send);

/* Whether a send whose poster waits may start before its receiver has asked for it. */
bool lw_stream_may_start(const lw_transfer *send);

/* Write a send's START, which the ring has room for, and as many pieces as fit. A single piece goes
 * as a WHOLE instead. */
void lw_stream_start(lw_transfer *send);

/* Whether the other member can take an offer with no help from the caller. */
bool lw_can_be_pulled_from(lw_pipe *pipe);

bool lw_stream_offer(lw_error *error, lw_transfer *send, bool may_be_pulled);

/* Act on an ACCEPT or a TAKEN. */
void lw_read_answer(lw_pipe *pipe, lw_record_kind kind, uint32_t number);

/* Write the next piece of the pipe's outflows, of which there are some. Returns whether it fitted.
 */
bool lw_write_next_piece(lw_pipe *pipe);

/* Complete a send that is LW_OFFERED or LW_STREAMING, and tell its receiver. */
void lw_give_up_outflow(lw_transfer *send);

#endif
