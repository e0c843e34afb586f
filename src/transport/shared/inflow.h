/* The receiving end of a stream. */
#ifndef LW_TRANSPORT_SHARED_INFLOW_H
#define LW_TRANSPORT_SHARED_INFLOW_H

#include "transport/shared/stream.h"

/* Begin to take the data of a START or an OFFER. The caller has set the inflow's receive, room and
 * `about`. The receive is completed, with the length that has come, when the inflow ends. */
void lw_expect_pieces(lw_pipe *pipe, lw_inflow *inflow);
void lw_answer_offer(lw_pipe *pipe, lw_inflow *inflow);

/* The same for the rest of a START that has come early, into `early`. */
void lw_take_over_inflow(lw_pipe *pipe, lw_inflow *inflow, lw_inflow *early);

void lw_read_piece(lw_pipe *pipe, uint32_t number, const char *data, size_t bytes, bool cached);
void lw_read_given_up(lw_pipe *pipe, uint32_t number);

/* Write the answers that could not be written before. And if nothing has come through the ring for
 * a while, pull what the sender has not streamed. Both return whether anything moved. */
bool lw_write_answers(lw_error *error, lw_pipe *pipe);
bool lw_pull_if_quiet(lw_pipe *pipe);

/* Complete a receive that is LW_RECEIVING. The rest of its data is dropped. */
void lw_give_up_inflow(lw_transfer *receive);

#endif
