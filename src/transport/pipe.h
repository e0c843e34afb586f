/* The shared-memory back end: all messages between the caller and one other member of its node.
 *
 * The caller holds the transport's lock for everything here.
 */
#ifndef LW_TRANSPORT_PIPE_H
#define LW_TRANSPORT_PIPE_H

#include "base/settings.h"
#include "transport/bypass.h"
#include "transport/matching.h"
#include "transport/ring_buffer.h"

typedef struct lw_node lw_node;

typedef struct lw_pipe {
    lw_ring_end out, in;
    lw_transfer_list sends;   /* that have records to write */
    lw_transfer_list accepts; /* receives that have yet to answer an offer */
    lw_transfer *arriving;    /* where the pieces of the incoming stream go, or NULL */
    lw_transfer *only; /* a short receive that is alone on the pipe, and so not in the table */
    size_t longest_piece, longest_whole;
    size_t pending;    /* transfers that are not done */
    size_t unexpected; /* messages in the table that no receive has met */
    size_t stored;     /* unexpected ones, with or without an envelope, that count as a flood */
    uint32_t offers;   /* made so far */
    bool holding_back; /* the other member has been asked to */
    bool urgent;       /* a prompt send may be among `sends` */
    bool polled;
    struct lw_pipe *next_polled;
    int address;
    lw_node *node;
    lw_bypass bypass;
} lw_pipe;

/* The members of a family that share memory with the caller, and a pipe to each. */
struct lw_node {
    int members, own;
    int first_address;
    unsigned consecutive; /* how many members there are, or 0 if their addresses have gaps */
    MPI_Comm comm;
    struct lw_node *next; /* among the nodes of this process that are in use */
    char *memory;
    size_t ring_bytes;
    size_t unexpected_bytes;
    lw_queues table;     /* of waiting transfers and unexpected messages */
    lw_matcher *matcher; /* takes the table's place for envelopes, until they have met */
    lw_pipe pipes[];     /* in the order of addresses; the caller's own has only its address */
};

/* The kind of record that holds a whole message, with its channel as the number. */
enum { LW_WHOLE_MESSAGE = 1 };

/* A pipe over two new rings of ring_bytes each. */
lw_pipe lw_pipe_over(char *out, char *in, size_t ring_bytes, int address, lw_node *node);

/* Copy data into room that the outgoing ring has given. Returns whether it bypassed the caches. */
static inline bool lw_pipe_fill(lw_pipe *pipe, char *room, const void *data, size_t bytes)
{
    if (bytes > LW_FEW_BYTES && bytes >= lw_limit(LW_SHARED_BYPASS))
        return lw_copy_into_ring(&pipe->bypass, room, data, bytes);
    lw_copy_shared(room, data, bytes);
    return false;
}

/* Send at once, with no transfer, if the message is short and nothing is in its way. */
static inline bool lw_pipe_send_now(lw_pipe *pipe, int channel, const void *data, size_t bytes)
{
    if ((bytes > LW_SLOT_BYTES && bytes > pipe->longest_whole) || pipe->sends.first ||
        pipe->out.hold_back)
        return false;
    char *room = lw_ring_reserve(&pipe->out, bytes);
    if (!room)
        return false;
    lw_pipe_fill(pipe, room, data, bytes);
    lw_ring_publish(&pipe->out, LW_WHOLE_MESSAGE, bytes, (uint32_t)channel);
    return true;
}

/* Take the next record if it is just this message. */
static inline bool lw_pipe_take(lw_pipe *pipe, int channel, const lw_payload *room)
{
    const size_t bytes = room->bytes;
    if (lw_ring_peek(&pipe->in) != lw_header_of(LW_WHOLE_MESSAGE, bytes, (uint32_t)channel))
        return false;
    lw_payload_fill(room, 0, lw_ring_data(&pipe->in, bytes), bytes, true);
    lw_ring_finish(&pipe->in, bytes);
    return true;
}

/* Receive at once, with no transfer, if the message has come and nothing is in its way. */
static inline bool lw_pipe_receive_now(lw_pipe *pipe, int channel, const lw_payload *room)
{
    return (room->bytes <= LW_SLOT_BYTES || room->bytes <= pipe->longest_whole) &&
           (pipe->pending | pipe->unexpected) == 0 && lw_pipe_take(pipe, channel, room);
}

/* As lw_send_envelope_now() and lw_receive_envelope_now(). */
bool lw_pipe_send_envelope_now(lw_pipe *pipe, const lw_envelope *envelope, const void *data,
                               size_t bytes);
bool lw_pipe_receive_envelope_now(lw_pipe *pipe, lw_envelope *pattern, lw_payload *room,
                                  unsigned times);

/* Start any send, or a receive on a channel. */
void lw_pipe_post(lw_transfer *transfer);

/* Poll the pipe of a receive that the matcher holds. */
void lw_pipe_await(lw_transfer *receive);

/* Give a receive by envelope a message that has come through a pipe. The caller frees that. */
void lw_pipe_receive_unexpected(lw_transfer *receive, lw_transfer *message);

/* Whether a transfer is a send of which nothing has been written. */
bool lw_pipe_is_unsent(const lw_transfer *transfer);

/* Complete a transfer that is not done, whatever its stage. The pipe stays usable. */
void lw_pipe_cancel(lw_transfer *transfer);

/* How many transfers are not done, on all pipes. */
extern size_t lw_pipes_pending;

/* Look up to `times` times for the message of pipe->only. Returns whether that is now done. */
bool lw_pipe_await_only(lw_pipe *pipe, unsigned times);

/* Write and read a record on each pipe that has a pending transfer. Returns whether any moved.
 * Without memory for an unexpected message it records that, and the message stays in its ring. */
bool lw_pipes_poll(lw_error *error);

/* The same for a receive from anyone: read a record on each pipe of a node. */
bool lw_pipes_read_all(lw_error *error, lw_node *node);

/* Where a send has found its ring full, empty all incoming rings of that family. For a prompt send,
 * ask the reader to make room too, which it does in lw_pipes_relieve_writers(). */
void lw_pipes_make_room(lw_error *error);
void lw_pipes_relieve_writers(lw_error *error, lw_node *node);

/* Forget a family's pipes, which have no pending transfer, and their unexpected messages. */
void lw_pipes_close(lw_node *node);

#endif
