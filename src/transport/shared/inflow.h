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

/* Try to write the first of a pipe's answers. And if nothing has come through its ring for a while,
 * pull the first of its pullable inflows. Each needs one, and returns whether anything moved. */
bool lw_write_answers(lw_error *error, lw_pipe *pipe);
bool lw_pull_if_quiet(lw_pipe *pipe);

/* Complete a receive that is LW_RECEIVING. The rest of its data is dropped. */
void lw_give_up_inflow(lw_transfer *receive);

#endif
