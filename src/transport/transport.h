/* Posting, testing and cancelling transfers, through shared memory or through MPI.
 *
 * A transfer that has a pipe goes through shared memory. Either way, messages from one address on
 * one channel, or with envelopes, match in order. Any thread may complete any transfer.
 */
#ifndef LW_TRANSPORT_TRANSPORT_H
#define LW_TRANSPORT_TRANSPORT_H

#include "transport/endpoint.h"

/* The short path: a message that can go or come at once needs no transfer. */
static inline bool lw_send_now(lw_pipe *pipe, int channel, const void *data, size_t bytes)
{
    lw_lock(&lw_transport_mutex);
    const bool sent = lw_pipe_send_now(pipe, channel, data, bytes);
    lw_unlock(&lw_transport_mutex);
    return sent;
}

static inline bool lw_receive_now(lw_pipe *pipe, int channel, const lw_payload *room)
{
    lw_lock(&lw_transport_mutex);
    const bool received = lw_pipe_receive_now(pipe, channel, room);
    lw_unlock(&lw_transport_mutex);
    return received;
}

/* The same by envelope. The receive looks up to `times` times, and on success it has made `pattern`
 * and `room` those of its message. */
bool lw_send_envelope_now(lw_pipe *pipe, const lw_envelope *envelope, const void *data,
                          size_t bytes);
bool lw_receive_envelope_now(lw_pipe *pipe, lw_envelope *pattern, lw_payload *room, unsigned times);

/* What the transfers of one poster have in common. All zeros is its state before the first. */
typedef struct {
    enum { LW_NOT_ASKED, LW_RECEIVES_DIRECTLY, LW_PROBES } mode; /* of its receives through MPI */
    lw_transfer *last_probe;
} lw_poster;

/* Start a transfer. On false it has recorded an error, and the transfer is not in flight. One with
 * an envelope needs no poster. */
bool lw_transfer_post(lw_error *error, lw_poster *poster, lw_transfer *transfer);

/* The poster is about to reuse the memory of a transfer that is done. */
static inline void lw_transfer_forget(lw_poster *poster, const lw_transfer *transfer)
{
    if (poster->last_probe == transfer)
        poster->last_probe = NULL;
}

/* Make a transfer complete soon, without its partner. A send through MPI cannot be taken back, so
 * it goes on. A poster cancels its receives in the order of posting. */
void lw_transfer_cancel(lw_transfer *transfer);

/* Cancel a transfer with an envelope, and give it this result, if the other member can know nothing
 * of it yet. With `by_force`, do so in any case. */
void lw_transfer_withdraw(lw_transfer *transfer, int result, bool by_force);

/* Have lw_next_owner() return owner once the transfer is done. False if it is done already. */
bool lw_transfer_watch(lw_transfer *transfer, void *owner);

/* The owner of a watched transfer that has completed, or NULL. */
void *lw_next_owner(void);

/* Advance `awaited`, which may be NULL, and a bounded share of the other transfers. Returns whether
 * anything moved. If `may_block` and all is up to MPI, it waits there until something does. */
bool lw_transport_poll(lw_error *error, lw_transfer *awaited, bool may_block);

/* Whether a single thread may wait inside MPI. A member of its node may be waiting in a short send,
 * which has been promised that any call of the library will do. */
static inline bool lw_transport_may_block(void)
{
    return !lw_endpoints[LW_SHARING];
}

/* For a caller that may not, and waits for MPI in a loop of its own: call this now and then. */
void lw_transport_relieve_writers(void);

/* As lw_outbox_is_behind(). */
bool lw_transport_is_behind(void);

/* For a single thread: if a short receive is all that is pending in shared memory, watch its cache
 * line for a moment. That notices the message sooner than a poll. Returns whether it is done. */
static inline bool lw_transport_glance(lw_transfer *awaited, unsigned times)
{
    return awaited->pipe && awaited->pipe->only == awaited && lw_pipes_pending == 1 &&
           lw_pipe_await_only(awaited->pipe, times);
}

/* How many polls in a row it takes to have tested every watched transfer. */
size_t lw_transport_polls_for_all(void);

/* For a caller that waits on shared memory, now and then. The member that it waits for may be held
 * up by a full ring, or by one of the program's own MPI messages, so this advances both. */
void lw_transport_help_others(lw_error *error);

#endif
