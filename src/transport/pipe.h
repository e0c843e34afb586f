/* The shared-memory back end: all messages between the caller and one other member of its node.
 *
 * The caller holds the transport's lock for everything here.
 */
#ifndef LW_TRANSPORT_PIPE_H
#define LW_TRANSPORT_PIPE_H

#include "transport/ring_buffer.h"
#include "transport/transfer.h"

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
    uint32_t offers;   /* made so far */
    bool holding_back; /* the other member has been asked to */
    bool polled;
    struct lw_pipe *next_polled;
    int address;
    lw_node *node;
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
    lw_queues table; /* of waiting transfers and unexpected messages */
    lw_pipe pipes[]; /* in the order of addresses; the caller's own has only its address */
};

/* The kind of record that holds a whole message, with its channel as the number. */
enum { LW_WHOLE_MESSAGE = 1 };

/* A pipe over two new rings of ring_bytes each. */
lw_pipe lw_pipe_over(char *out, char *in, size_t ring_bytes, int address, lw_node *node);

/* Send at once, with no transfer, if the message is short and nothing is in its way. */
static inline bool lw_pipe_send_now(lw_pipe *pipe, int channel, const void *data, size_t bytes)
{
    if ((bytes > LW_SLOT_BYTES && bytes > pipe->longest_whole) || pipe->sends.first ||
        pipe->out.hold_back)
        return false;
    char *room = lw_ring_reserve(&pipe->out, bytes);
    if (!room)
        return false;
    lw_copy_shared(room, data, bytes);
    lw_ring_publish(&pipe->out, LW_WHOLE_MESSAGE, bytes, (uint32_t)channel);
    return true;
}

/* Take the next record if it is just this message. */
static inline bool lw_pipe_take(lw_pipe *pipe, int channel, const lw_payload *room)
{
    const size_t bytes = room->bytes;
    if (lw_ring_peek(&pipe->in) != lw_header_of(LW_WHOLE_MESSAGE, bytes, (uint32_t)channel))
        return false;
    lw_payload_fill(room, 0, lw_ring_data(&pipe->in, bytes), bytes);
    lw_ring_finish(&pipe->in, bytes);
    return true;
}

/* Receive at once, with no transfer, if the message has come and nothing is in its way. */
static inline bool lw_pipe_receive_now(lw_pipe *pipe, int channel, const lw_payload *room)
{
    return (room->bytes <= LW_SLOT_BYTES || room->bytes <= pipe->longest_whole) &&
           (pipe->pending | pipe->unexpected) == 0 && lw_pipe_take(pipe, channel, room);
}

void lw_pipe_post(lw_transfer *transfer);

/* Complete a transfer that is not done, whatever its stage. The pipe stays usable. */
void lw_pipe_cancel(lw_transfer *transfer);

/* How many transfers are not done, on all pipes. */
extern size_t lw_pipes_pending;

/* Look up to `times` times for the message of pipe->only. Returns whether that is now done. */
bool lw_pipe_await_only(lw_pipe *pipe, unsigned times);

/* Write and read a record on each pipe that has a pending transfer. Returns whether any moved.
 * Without memory for an unexpected message it records that, and the message stays in its ring. */
bool lw_pipes_poll(lw_error *error);

/* Where a send has found its ring full, empty all incoming rings of that family. */
void lw_pipes_make_room(lw_error *error);

/* A pipe that has a pending transfer, or NULL. */
const lw_pipe *lw_any_busy_pipe(void);

/* Forget a family's pipes, which have no pending transfer, and their unexpected messages. */
void lw_pipes_close(lw_node *node);

#endif
