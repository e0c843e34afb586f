/* All groups of a family share a pipe, and their messages match by channel, in order.
 *
 *     short    WHOLE(channel, data)
 *     medium   START(channel, length)  PIECE  PIECE ...
 *     long     OFFER(channel, length, n)  ...  <- ACCEPT(n)  ...  RESUME(n)  PIECE  PIECE ...
 *
 * The pieces of one stream follow each other, so both members copy at once. Messages stay in the
 * ring until some transfer on the pipe is pending. A short or medium message that is then in the
 * way is copied out as *unexpected*. A member that holds too many of those asks the sender to hold
 * back, which makes it offer every message. So a flood cannot fill its memory.
 *
 * A message with an envelope has that at the front of its first record, in place of a channel, and
 * the family's matcher pairs it with its receive. From there on it is like any other.
 */
#include "transport/pipe.h"

#include "base/pool.h"
#include "base/settings.h"

/* The number of a PIECE says whether its data has bypassed the caches. */
enum { WHOLE = LW_WHOLE_MESSAGE, START, OFFER, ACCEPT, RESUME, PIECE };

/* This is added to the first three kinds. */
enum { WITH_ENVELOPE = 8 };

enum { MOST_UNEXPECTED_BYTES = 4 << 20 };

/* What a transfer is waiting for, and so where it is kept. */
typedef enum {
    UNSENT,    /* in pipe->sends */
    OFFERED,   /* in the table, by its offer */
    ACCEPTED,  /* in pipe->sends */
    SENDING,   /* first in pipe->sends */
    POSTED,    /* in the table by its channel, or pipe->only */
    ACCEPTING, /* in pipe->accepts */
    AWAITING,  /* in the table, by the offer that it has accepted */
    RECEIVING, /* pipe->arriving */
    MATCHING,  /* in the matcher */
    /* An unexpected message is kept as a receive with room of its own, by its channel. */
    UNEXPECTED_DATA,
    UNEXPECTED_OFFER
} stage;

/* The data of START and OFFER. */
typedef struct {
    uint64_t length;
    uint32_t offer;
} announcement;

size_t lw_pipes_pending;

/* The pipes that had a pending transfer at the last poll, or have had one since. */
static lw_pipe *polled;

typedef enum { BY_CHANNEL, BY_OWN_OFFER, BY_THEIR_OFFER } key_kind;

static uint64_t key_of(const lw_pipe *pipe, key_kind kind, uint32_t number)
{
    /* Channels and addresses are ints from 0, which leaves a bit of each half for the kind. */
    return (uint64_t)(kind == BY_OWN_OFFER) << 63 | (uint64_t)pipe->address << 32 |
           (uint64_t)(kind == BY_THEIR_OFFER) << 31 | number;
}

static void add_to_table(lw_transfer *t, key_kind kind, uint32_t number, stage now)
{
    lw_queues *table = &t->pipe->node->table;
    const uint64_t key = key_of(t->pipe, kind, number);
    t->shared.stage = (int)now;
    lw_enqueue(table, lw_queue_of(table, key), key, &t->entry);
}

/* Take out the first entry with this key, if its stage is from `least` to `most`. */
static inline lw_transfer *take_from_table(const lw_pipe *pipe, key_kind kind, uint32_t number,
                                           stage least, stage most)
{
    lw_queues *table = &pipe->node->table;
    lw_queued **queue = lw_queue_of(table, key_of(pipe, kind, number));
    const lw_transfer *first = (lw_transfer *)*queue;
    if (!first || first->shared.stage < (int)least || first->shared.stage > (int)most)
        return NULL;
    return (lw_transfer *)lw_dequeue(table, queue);
}

static inline void move_only_to_table(lw_pipe *pipe)
{
    if (pipe->only)
        add_to_table(pipe->only, BY_CHANNEL, (uint32_t)pipe->only->channel, POSTED);
    pipe->only = NULL;
}

static void complete(lw_transfer *t)
{
    t->pipe->pending--;
    lw_pipes_pending--;
    lw_transfer_complete(t);
}

lw_pipe lw_pipe_over(char *out, char *in, size_t ring_bytes, int address, lw_node *node)
{
    enum { LONGEST_WHOLE = 4096, LONGEST_PIECE = 16 << 10 };
    lw_pipe pipe = {.out = lw_ring_at(out, ring_bytes),
                    .in = lw_ring_at(in, ring_bytes),
                    .address = address,
                    .node = node};
    const size_t longest = lw_ring_longest(&pipe.out);
    assert(longest >= LW_PIECE_UNIT);
    pipe.longest_whole = longest < LONGEST_WHOLE ? longest : LONGEST_WHOLE;
    pipe.longest_piece =
        (longest < LONGEST_PIECE ? longest : LONGEST_PIECE) / LW_PIECE_UNIT * LW_PIECE_UNIT;
    return pipe;
}

static bool write_record(lw_pipe *pipe, unsigned kind, uint32_t number, const void *data,
                         size_t bytes)
{
    char *room = lw_ring_reserve(&pipe->out, bytes);
    if (room) {
        const bool bypassed = lw_pipe_fill(pipe, room, data, bytes);
        lw_ring_publish(&pipe->out, kind, bytes, kind == PIECE ? bypassed : number);
    }
    return room;
}

static inline bool write_with_envelope(lw_pipe *pipe, unsigned kind, const lw_envelope *envelope,
                                       const void *data, size_t bytes)
{
    char *room = lw_ring_reserve(&pipe->out, sizeof *envelope + bytes);
    if (room) {
        memcpy(room, envelope, sizeof *envelope);
        lw_pipe_fill(pipe, room + sizeof *envelope, data, bytes);
        lw_ring_publish(&pipe->out, kind | WITH_ENVELOPE, sizeof *envelope + bytes, 0);
    }
    return room;
}

bool lw_pipe_send_envelope_now(lw_pipe *pipe, const lw_envelope *envelope, const void *data,
                               size_t bytes)
{
    return sizeof *envelope + bytes <= pipe->longest_whole && !pipe->sends.first &&
           (!pipe->out.hold_back || lw_is_prompt_size(envelope, bytes)) &&
           write_with_envelope(pipe, WHOLE, envelope, data, bytes);
}

static bool write_opening(lw_pipe *pipe, const lw_transfer *t, unsigned kind, const void *data,
                          size_t bytes)
{
    return t->endpoint ? write_with_envelope(pipe, kind, &t->envelope, data, bytes)
                       : write_record(pipe, kind, (uint32_t)t->channel, data, bytes);
}

static bool write_piece(lw_pipe *pipe, lw_transfer *t)
{
    /* The receiver is idle during the first piece and the sender during the last, so even a
     * medium message goes in several. */
    enum { FEWEST_PIECES = 4 };
    const size_t share = (t->payload.bytes / FEWEST_PIECES / LW_PIECE_UNIT + 1) * LW_PIECE_UNIT;
    const size_t piece = share < pipe->longest_piece ? share : pipe->longest_piece;
    const size_t left = t->payload.bytes - t->shared.moved;
    const size_t bytes = left < piece ? left : piece;
    if (!write_record(pipe, PIECE, 0, lw_displace(t->payload.buf, (MPI_Aint)t->shared.moved),
                      bytes))
        return false;
    t->shared.moved += bytes;
    if (bytes == left)
        complete(lw_list_pop(&pipe->sends));
    return true;
}

static bool write_first_record(lw_pipe *pipe, lw_transfer *t)
{
    const size_t bytes = t->payload.bytes;
    if (pipe->out.hold_back)
        lw_ring_refresh(&pipe->out);
    const bool prompt = t->endpoint && lw_is_prompt(t);
    const bool waits = (t->endpoint && t->synchronous) || (pipe->out.hold_back && !prompt);
    if (bytes + (t->endpoint ? sizeof t->envelope : 0) <= pipe->longest_whole && !waits) {
        if (!write_opening(pipe, t, WHOLE, t->payload.buf, bytes))
            return false;
        complete(lw_list_pop(&pipe->sends));
        return true;
    }

    const bool offers = waits || (bytes > lw_limit(LW_SHARED_EAGER) && !prompt);
    const announcement a = {bytes, pipe->offers & INT32_MAX};
    if (!write_opening(pipe, t, offers ? OFFER : START, &a, sizeof a))
        return false;
    t->shared.stage = SENDING;
    if (offers) {
        pipe->offers++;
        t->shared.offer = a.offer;
        add_to_table(lw_list_pop(&pipe->sends), BY_OWN_OFFER, a.offer, OFFERED);
    }
    return true;
}

/* Answers go first, even between pieces, so that two long messages can cross. */
static bool write_next(lw_pipe *pipe)
{
    lw_transfer *t = pipe->accepts.first;
    if (t) {
        if (!write_record(pipe, ACCEPT, t->shared.offer, NULL, 0))
            return false;
        add_to_table(lw_list_pop(&pipe->accepts), BY_THEIR_OFFER, t->shared.offer, AWAITING);
        return true;
    }
    t = pipe->sends.first;
    if (!t)
        return false;
    if (t->shared.stage == UNSENT)
        return write_first_record(pipe, t);
    if (t->shared.stage == SENDING)
        return write_piece(pipe, t);
    if (!write_record(pipe, RESUME, t->shared.offer, NULL, 0))
        return false;
    t->shared.stage = SENDING;
    return true;
}

static size_t unexpected_size(const lw_transfer *message)
{
    return sizeof *message + message->payload.bytes;
}

static void count_stored(lw_pipe *pipe, const lw_transfer *message)
{
    pipe->stored++;
    pipe->node->unexpected_bytes += unexpected_size(message);
    if (pipe->node->unexpected_bytes > MOST_UNEXPECTED_BYTES && !pipe->holding_back)
        lw_ring_ask_to_hold_back(&pipe->in, pipe->holding_back = true);
}

static void count_taken(lw_pipe *pipe, const lw_transfer *message)
{
    pipe->node->unexpected_bytes -= unexpected_size(message);
    if (--pipe->stored == 0 && pipe->holding_back)
        lw_ring_ask_to_hold_back(&pipe->in, pipe->holding_back = false);
}

/* Holding back cannot stop prompt sends, so they are no reason to slow the others. */
static bool counts_as_flood(const lw_transfer *message)
{
    return !lw_is_prompt_size(&message->envelope, message->payload.bytes);
}

static lw_transfer *new_unexpected(lw_error *error, lw_pipe *pipe, uint32_t channel, size_t room,
                                   stage now)
{
    lw_transfer *message = lw_pool_take(error, sizeof *message + room);
    if (!message)
        return NULL;
    *message =
        (lw_transfer){.payload = {.buf = (char *)(message + 1), .bytes = room}, .pipe = pipe};
    add_to_table(message, BY_CHANNEL, channel, now);
    pipe->unexpected++;
    count_stored(pipe, message);
    return message;
}

static void free_unexpected(lw_pipe *pipe, lw_transfer *message)
{
    pipe->unexpected--;
    count_taken(pipe, message);
    lw_pool_give(message, unexpected_size(message));
}

/* A message of the wrong length is read to its end and dropped. The poster reports it. */
static inline void take_data(lw_transfer *t, const char *data, size_t bytes, bool bypassed)
{
    if (t->length == t->payload.bytes)
        lw_payload_fill(&t->payload, t->shared.moved, data, bytes, !bypassed);
    t->shared.moved += bytes;
}

static inline void end_message(lw_transfer *t)
{
    /* This is less than was announced if the sender has cancelled. */
    t->length = t->shared.moved;
    if (t->shared.stage != UNEXPECTED_DATA)
        complete(t);
}

static void end_stream(lw_pipe *pipe)
{
    lw_transfer *t = pipe->arriving;
    pipe->arriving = NULL;
    end_message(t);
}

static void begin_stream(lw_pipe *pipe, lw_transfer *t)
{
    if (t && t->shared.stage != UNEXPECTED_DATA)
        t->shared.stage = RECEIVING;
    pipe->arriving = t;
}

static void accept(lw_pipe *pipe, lw_transfer *t)
{
    t->shared.stage = ACCEPTING;
    lw_list_append(&pipe->accepts, t);
}

static inline void begin_polling(lw_pipe *pipe, lw_transfer *t)
{
    pipe->pending++;
    lw_pipes_pending++;
    if (!pipe->polled) {
        pipe->polled = true;
        pipe->next_polled = polled;
        polled = pipe;
    }
    t->pipe = pipe;
    t->shared.moved = 0;
}

/* These two give the receive that a message goes to, or else keep it as unexpected. */
static lw_transfer *match_channel(lw_error *error, lw_pipe *pipe, uint32_t channel, size_t length,
                                  bool offered)
{
    move_only_to_table(pipe);
    lw_transfer *t = take_from_table(pipe, BY_CHANNEL, channel, POSTED, POSTED);
    if (t)
        return t;
    return offered ? new_unexpected(error, pipe, channel, 0, UNEXPECTED_OFFER)
                   : new_unexpected(error, pipe, channel, length, UNEXPECTED_DATA);
}

static lw_transfer *match_envelope(lw_error *error, lw_pipe *pipe, const char *record,
                                   size_t length, bool offered)
{
    lw_matcher *matcher = pipe->node->matcher;
    lw_envelope envelope;
    memcpy(&envelope, record, sizeof envelope);
    lw_transfer *t = lw_find_receive(matcher, &envelope);
    if (t) {
        lw_remove_receive(matcher, t);
        t->envelope = envelope;
        if (!t->pipe)
            begin_polling(pipe, t);
        t->shared.stage = POSTED;
        return t;
    }
    lw_unexpected *message = lw_add_unexpected(error, matcher, &envelope, length, offered);
    if (!message)
        return NULL;
    t = &message->transfer;
    t->pipe = pipe;
    t->shared.stage = offered ? UNEXPECTED_OFFER : UNEXPECTED_DATA;
    if (counts_as_flood(t))
        count_stored(pipe, t);
    return t;
}

/* Read WHOLE, START or OFFER. */
static bool read_first_record(lw_error *error, lw_pipe *pipe, lw_header header, const char *record)
{
    const unsigned kind = lw_header_kind(header) % WITH_ENVELOPE;
    const size_t front = lw_header_kind(header) & WITH_ENVELOPE ? sizeof(lw_envelope) : 0;
    const char *data = record + front;
    announcement a = {lw_header_bytes(header) - front, 0};
    if (kind != WHOLE)
        memcpy(&a, data, sizeof a);
    lw_transfer *t =
        front ? match_envelope(error, pipe, record, a.length, kind == OFFER)
              : match_channel(error, pipe, lw_header_number(header), a.length, kind == OFFER);
    if (!t)
        return false;
    lw_note_length(t, a.length);
    t->shared.offer = a.offer;
    if (kind == WHOLE) {
        take_data(t, data, a.length, false);
        end_message(t);
    } else if (kind == START) {
        begin_stream(pipe, t);
    } else if (t->shared.stage == POSTED) {
        accept(pipe, t);
    }
    return true;
}

/* A record may belong to a transfer that has been cancelled here, and is then dropped. */
static bool read_record(lw_error *error, lw_pipe *pipe, lw_header header)
{
    const unsigned kind = lw_header_kind(header);
    const uint32_t number = lw_header_number(header);
    const size_t bytes = lw_header_bytes(header);
    const char *data = lw_ring_data(&pipe->in, bytes);
    lw_transfer *t = pipe->arriving;
    if (kind == PIECE) {
        if (t)
            take_data(t, data, bytes, number != 0);
        if (t && t->shared.moved == t->length)
            end_stream(pipe);
    } else if (kind == ACCEPT) {
        t = take_from_table(pipe, BY_OWN_OFFER, number, OFFERED, OFFERED);
        if (t) {
            t->shared.stage = ACCEPTED;
            lw_list_append(&pipe->sends, t);
        }
    } else {
        if (t)
            end_stream(pipe);
        if (kind == RESUME)
            begin_stream(pipe, take_from_table(pipe, BY_THEIR_OFFER, number, AWAITING, AWAITING));
        else if (!read_first_record(error, pipe, header, data))
            return false;
    }
    lw_ring_finish(&pipe->in, bytes);
    return true;
}

static void take_over(lw_pipe *pipe, lw_transfer *t, const lw_transfer *message)
{
    t->shared.stage = POSTED;
    lw_note_length(t, message->length);
    t->shared.offer = message->shared.offer;
    if (message->shared.stage == UNEXPECTED_OFFER) {
        accept(pipe, t);
        return;
    }
    take_data(t, message->payload.buf, message->shared.moved, false);
    if (message == pipe->arriving)
        begin_stream(pipe, t);
    else
        end_message(t);
}

static void post_receive(lw_pipe *pipe, lw_transfer *t)
{
    const uint32_t channel = (uint32_t)t->channel;
    lw_transfer *message = pipe->unexpected > 0 ? take_from_table(pipe, BY_CHANNEL, channel,
                                                                  UNEXPECTED_DATA, UNEXPECTED_OFFER)
                                                : NULL;
    if (message) {
        take_over(pipe, t, message);
        free_unexpected(pipe, message);
    } else {
        add_to_table(t, BY_CHANNEL, channel, POSTED);
    }
}

static inline void write_all(lw_pipe *pipe)
{
    while ((pipe->sends.first || pipe->accepts.first) && write_next(pipe))
        continue;
}

void lw_pipe_await(lw_transfer *receive)
{
    begin_polling(receive->pipe, receive);
    receive->shared.stage = MATCHING;
}

void lw_pipe_receive_unexpected(lw_transfer *receive, lw_transfer *message)
{
    lw_pipe *pipe = message->pipe;
    receive->envelope = message->envelope;
    begin_polling(pipe, receive);
    take_over(pipe, receive, message);
    if (counts_as_flood(message))
        count_taken(pipe, message);
    write_all(pipe);
}

bool lw_pipe_receive_envelope_now(lw_pipe *pipe, lw_envelope *pattern, lw_payload *room,
                                  unsigned times)
{
    lw_matcher *matcher = pipe->node->matcher;
    if (pipe->arriving || lw_find_unexpected(matcher, pattern))
        return false;
    lw_header header = lw_ring_peek(&pipe->in);
    const char *likely = lw_ring_data(&pipe->in, sizeof *pattern + room->bytes);
    for (; !header && times > 1; times--) {
        __builtin_prefetch(likely); /* so that it comes together with the header */
        header = lw_ring_peek(&pipe->in);
    }
    if (lw_header_kind(header) != (WHOLE | WITH_ENVELOPE))
        return false;

    lw_envelope envelope;
    const char *record = lw_ring_data(&pipe->in, lw_header_bytes(header));
    const size_t length = lw_header_bytes(header) - sizeof envelope;
    memcpy(&envelope, record, sizeof envelope);
    if (!lw_fits_pattern(&envelope, pattern) || !lw_room_takes(room, length) ||
        (matcher->posted.keys > 0 && lw_find_receive(matcher, &envelope)))
        return false;
    *pattern = envelope;
    room->bytes = length;
    lw_payload_fill(room, 0, record + sizeof envelope, length, true);
    lw_ring_finish(&pipe->in, lw_header_bytes(header));
    return true;
}

bool lw_pipe_is_unsent(const lw_transfer *transfer)
{
    return transfer->shared.stage == UNSENT;
}

void lw_pipe_post(lw_transfer *transfer)
{
    lw_pipe *pipe = transfer->pipe;
    begin_polling(pipe, transfer);
    if (transfer->receives && pipe->pending == 1 && pipe->unexpected == 0 &&
        transfer->payload.bytes <= pipe->longest_whole) {
        transfer->shared.stage = POSTED;
        pipe->only = transfer;
        return;
    }
    move_only_to_table(pipe);
    if (transfer->receives) {
        post_receive(pipe, transfer);
    } else {
        pipe->urgent =
            (pipe->urgent && pipe->sends.first) || (transfer->endpoint && lw_is_prompt(transfer));
        transfer->shared.stage = UNSENT;
        lw_list_append(&pipe->sends, transfer);
    }
    write_all(pipe);
}

void lw_pipe_cancel(lw_transfer *transfer)
{
    lw_pipe *pipe = transfer->pipe;
    lw_queues *table = &pipe->node->table;
    move_only_to_table(pipe);
    switch (transfer->shared.stage) {
    case UNSENT:
    case ACCEPTED:
    case SENDING:
        lw_list_remove(&pipe->sends, transfer);
        break;
    case ACCEPTING:
        lw_list_remove(&pipe->accepts, transfer);
        break;
    case RECEIVING:
        pipe->arriving = NULL;
        break;
    case MATCHING:
        break;
    default:
        lw_leave_queue(table, lw_queue_of(table, transfer->entry.key), &transfer->entry);
    }
    complete(transfer);
}

/* The first pipe from this link on that has a pending transfer. Those before it leave the list. */
static lw_pipe *next_busy(lw_pipe **link)
{
    while (*link && (*link)->pending == 0) {
        (*link)->polled = false;
        *link = (*link)->next_polled;
    }
    return *link;
}

bool lw_pipe_await_only(lw_pipe *pipe, unsigned times)
{
    lw_transfer *t = pipe->only;
    const char *data = lw_ring_data(&pipe->in, t->payload.bytes);
    for (; times > 1 && !lw_ring_peek(&pipe->in); times--)
        __builtin_prefetch(data); /* so that it comes together with the header */
    if (!lw_pipe_take(pipe, t->channel, &t->payload))
        return false;
    pipe->only = NULL;
    complete(t);
    return true;
}

bool lw_pipes_poll(lw_error *error)
{
    bool moved = false;
    for (lw_pipe *pipe = next_busy(&polled); pipe; pipe = next_busy(&pipe->next_polled)) {
        if (pipe->sends.first || pipe->accepts.first)
            moved |= write_next(pipe);

        const lw_header header = pipe->pending > 0 ? lw_ring_peek(&pipe->in) : 0;
        if (header)
            moved |=
                (pipe->only && lw_pipe_await_only(pipe, 1)) || read_record(error, pipe, header);
    }
    return moved;
}

bool lw_pipes_read_all(lw_error *error, lw_node *node)
{
    bool moved = false;
    for (int member = 0; member < node->members; member++) {
        lw_pipe *pipe = &node->pipes[member];
        const lw_header header = member != node->own ? lw_ring_peek(&pipe->in) : 0;
        moved |= header && read_record(error, pipe, header);
    }
    return moved;
}

static void empty_ring(lw_error *error, lw_pipe *pipe)
{
    lw_header header = lw_ring_peek(&pipe->in);
    while (header && read_record(error, pipe, header))
        header = lw_ring_peek(&pipe->in);
}

void lw_pipes_make_room(lw_error *error)
{
    const lw_pipe *full = NULL;
    for (const lw_pipe *pipe = polled; pipe; pipe = pipe->next_polled) {
        if (pipe->sends.first && !full)
            full = pipe;
        if (pipe->sends.first && pipe->urgent)
            lw_ring_ask_for_room(&pipe->out);
    }
    for (int member = 0; full && member < full->node->members; member++)
        if (member != full->node->own)
            empty_ring(error, &full->node->pipes[member]);
}

void lw_pipes_relieve_writers(lw_error *error, lw_node *node)
{
    for (int member = 0; member < node->members; member++)
        if (member != node->own && lw_ring_room_is_wanted(&node->pipes[member].in))
            empty_ring(error, &node->pipes[member]);
}

void lw_pipes_close(lw_node *node)
{
    for (lw_pipe *pipe = next_busy(&polled); pipe;)
        pipe = next_busy(&pipe->next_polled);
    for (lw_queued *entry = lw_dequeue_all(&node->table); entry;) {
        lw_transfer *message = (lw_transfer *)entry;
        entry = entry->next;
        lw_pool_give(message, unexpected_size(message));
    }
}
