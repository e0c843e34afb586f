/* Streams: messages that are too long for one record.
 *
 * A stream has a number, which all its records carry. Both members copy its pieces at once.
 * They lie in cells, or in the ring if there are none to be had.
 *
 *     sender                              receiver
 *     START, PIECE, PIECE, ...     -->    stores them if the receive has not been posted
 *
 *     OFFER                        -->
 *                                  <--    ACCEPT, when the receive is posted
 *     PIECE, PIECE, ...            -->    pulls the rest if the pieces stop, and if it may
 *                                  <--    TAKEN
 *
 * TAKEN ends a send at any stage. A send that may be pulled waits for it, so its buffer stays in
 * place for as long as the receiver may read it. Any other send ends with its last piece. A sender
 * that cannot go on writes GIVEN_UP. Pieces of a stream that the receiver has ended are dropped.
 *
 * Once a receive has finished, the sender's program may hear of that and free its buffer, while the
 * TAKEN is still behind other records. So the receiver first counts each TAKEN in the ring's notes,
 * and the sender writes no piece while it has read fewer. A sender with threads also says there
 * when it is copying a piece, and the receiver waits for the end of that.
 */
#ifndef LW_TRANSPORT_SHARED_STREAM_H
#define LW_TRANSPORT_SHARED_STREAM_H

#include "transport/shared/pipe.h"

/* It is never 0. */
static inline uint64_t lw_ticket_for(const lw_node *node, int sender, uint64_t number)
{
    return (node->secret ^ (uint64_t)sender << 33 ^ number << 1) | 1;
}

/* Write an ACCEPT, a TAKEN or a GIVEN_UP. */
static inline bool lw_write_about(lw_error *error, lw_pipe *pipe, lw_record_kind kind,
                                  uint64_t number)
{
    const lw_announcement about = {.number = number};
    const lw_record_parts record = lw_record_about(kind, (lw_envelope){0}, &about);
    return lw_pipe_write(error, pipe, &record, LW_NO_CHANNEL);
}

#endif
