/* The sending end of a stream. */
#ifndef LW_TRANSPORT_SHARED_OUTFLOW_H
#define LW_TRANSPORT_SHARED_OUTFLOW_H

#include "transport/shared/stream.h"

/* Whether the ring has room now for all of a stream of this length. */
bool lw_stream_fits(lw_pipe *pipe, size_t bytes);

/* Write a send's START, which the ring has room for, and as many pieces as fit. */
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
