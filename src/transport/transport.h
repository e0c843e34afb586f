/* Posting, probing for and cancelling transfers. These take the transport's lock.
 *
 * Messages from one address with one envelope match in order, whichever way they go. Any thread may
 * complete any transfer.
 */
#ifndef LW_TRANSPORT_TRANSPORT_H
#define LW_TRANSPORT_TRANSPORT_H

#include "transport/at_once.h"
#include "transport/mpi/direct.h"
#include "transport/shared/multicast.h"

/* Only the attempt to send at once, for one of the program's messages. It needs no transfer. */
__attribute__((always_inline)) static inline bool
lw_try_send(lw_pipe *pipe, const lw_envelope *envelope, const void *data, size_t bytes)
{
    lw_lock(&lw_transport_mutex);
    const bool sent = lw_send_in_envelope(pipe, envelope, data, bytes);
    lw_unlock(&lw_transport_mutex);
    return sent;
}

/* Start a transfer that has an endpoint; lw_post_direct() starts the others. On false it has
 * recorded an error, and no message has been sent or taken. */
bool lw_transfer_post(lw_error *error, lw_transfer *transfer);

/* The same for a receive of a message that a probe has claimed, which is then freed. */
bool lw_transfer_post_claimed(lw_error *error, lw_transfer *receive, lw_unexpected *message);

/* Call this once no more sends of a multicast will be posted. */
void lw_close_multicast(lw_node *node, lw_multicast *multicast);

/* Complete a transfer now, without its partner, and with this result. A send that MPI has cannot be
 * taken back, so it goes on. */
void lw_transfer_cancel(lw_transfer *transfer, int result);

/* The same, but only for a receive that has not met a message. It is then `withdrawn`. One that
 * MPI matches needs no memory, so only MPI_SUCCESS takes that back, and a poll must still end it.
 */
void lw_transfer_withdraw(lw_transfer *transfer, int result);

/* A probe passes +1 when it starts, and -1 when it ends. While any is looking, a poll reads all
 * that arrives. */
void lw_count_probes(lw_endpoint *endpoint, int change);

/* Whether a receive with this pattern would find a message. If so, this describes it. Unless
 * `claimed` is NULL, it also takes the message out of the matcher. */
bool lw_probe(lw_endpoint *endpoint, lw_envelope *pattern, size_t *length, lw_unexpected **claimed);

/* For a caller that has no pending request: wait inside MPI for a message with this envelope.
 * Returns false at once unless MPI can match that. */
bool lw_probe_in_mpi(lw_error *error, lw_endpoint *endpoint, const lw_envelope *pattern,
                     size_t *length);

#endif
