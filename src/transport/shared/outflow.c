/*     Stage         On              Goes to
 *     (posted)      OFFER written   LW_OFFERED
 *                   START written   LW_STREAMING
 *     LW_OFFERED    ACCEPT          LW_STREAMING
 *     LW_STREAMING  its last piece  LW_OFFERED if it may be pulled, and otherwise its end
 *     either        TAKEN           its end
 */
#include "transport/shared/outflow.h"

#include "transport/shared/multicast.h"
#include "util/clock.h"

/* After so many seconds, a stream stops waiting for other members' readers. It then leaves its
 * multicast, which cannot be undone, so that waits for longer than a crowded core keeps a process
 * away. Or it goes through its small ring, until there are cells again. */
static const double patience_in_multicast = 0.25, patience_for_cells = 1e-3;

/* The latest piece of a send whose data is rows. It stays until there is room for it. */
static struct {
    const lw_transfer *send;
    size_t at, bytes;
    alignas(LW_LINE) char data[LW_CELL_BYTES];
} gathered;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t longest_piece_in_ring(const lw_pipe *pipe)
{
    return lw_ring_longest(&pipe->out) / LW_PIECE_UNIT * LW_PIECE_UNIT;
}

/* The receiver is idle during the first piece and the sender during the last, so even a short
 * stream has several. That is not so while the sender has work with other members too. */
static size_t piece_bytes(const lw_transfer *send)
{
    enum { FEWEST_PIECES = 4, FEW_PARTNERS = 2 };
    const lw_pipe *pipe = send->event.pipe;
    const size_t length = send->payload.bytes;
    const size_t share = (length / FEWEST_PIECES / LW_PIECE_UNIT + 1) * LW_PIECE_UNIT;
    if (pipe->node->pool.count == 0)
        return least(least(share, LW_CELL_BYTES), longest_piece_in_ring(pipe));
    if (send->multicast || length <= LW_LONGEST_WHOLE || lw_polled_pipes.length > FEW_PARTNERS)
        return LW_CELL_BYTES;
    return least(share, LW_CELL_BYTES);
}

/* DETOURS and START need slots too. In a ring, one piece's worth may be lost at the end. */
bool lw_stream_fits(const lw_transfer *send)
{
    lw_pipe *pipe = send->event.pipe;
    lw_cell_pool *pool = &pipe->node->pool;
    const size_t piece = piece_bytes(send);
    const size_t pieces = (send->payload.bytes + piece - 1) / piece;
    if (pool->count == 0)
        return lw_ring_has_room(&pipe->out, pieces + 2, send->payload.bytes + piece);
    if (!lw_ring_has_room(&pipe->out, pieces > 1 ? pieces + 2 : 2, 0))
        return false;
    const size_t in_a_cell = LW_CELL_BYTES / piece;
    return send->multicast ? lw_multicast_fits(pool, send->multicast)
                           : lw_can_take_cells(pool, &pipe->user,
                                               (pieces + in_a_cell - 1) / in_a_cell, LW_UNASKED);
}

/* The pipe's own reader may hold its cells. But if others hold them, it must not add to that. */
bool lw_stream_may_start(const lw_transfer *send)
{
    lw_cell_pool *pool = &send->event.pipe->node->pool;
    return pool->count == 0 || lw_stream_fits(send) ||
           (!send->multicast && lw_can_take_cells(pool, &(lw_cell_user){0}, 1, LW_UNASKED));
}

static lw_announcement begin_outflow(lw_transfer *send)
{
    lw_node *node = send->event.pipe->node;
    while (*lw_queue_of(&node->offers, ++node->streams))
        continue;
    send->outflow.number = node->streams;
    gathered.send = NULL;
    send->outflow.streamed = 0;
    send->outflow.piece = piece_bytes(send);
    send->outflow.offered = false;
    atomic_init(&send->outflow.ticket, 0);
    return (lw_announcement){.length = send->payload.bytes, .number = node->streams};
}

/* For a send whose opening record is written. */
static void join_multicast(const lw_transfer *send)
{
    if (send->multicast)
        send->multicast->absent--;
}

static void leave_multicast(lw_transfer *send)
{
    if (send->multicast)
        lw_leave_multicast(&send->event.pipe->node->pool, send->multicast, send->outflow.streamed);
    send->multicast = NULL;
}

static void set_stage(lw_transfer *send, lw_stage stage)
{
    lw_list *outflows = &send->event.pipe->outflows;
    if (send->stage == LW_STREAMING)
        lw_list_remove(outflows, &send->link);
    if (stage == LW_STREAMING)
        lw_list_append(outflows, &send->link);
    send->stage = stage;
}

static void end_outflow(lw_transfer *send)
{
    lw_pipe *pipe = send->event.pipe;
    set_stage(send, LW_UNPOSTED);
    leave_multicast(send);
    if (send->outflow.offered)
        lw_remove_entry(&pipe->node->offers, &send->entry);
    pipe->needs--;
    lw_transfer_complete(send);
}

static const char *next_data(const lw_transfer *send, size_t bytes)
{
    const size_t at = send->outflow.streamed;
    if (!send->payload.rows)
        return send->payload.buf + at;
    if (gathered.send != send || gathered.at != at || gathered.bytes < bytes)
        lw_gather_rows(gathered.data, send->payload.buf, send->payload.rows, at, bytes);
    gathered.send = send;
    gathered.at = at;
    gathered.bytes = bytes;
    return gathered.data;
}

static size_t next_bytes(const lw_transfer *send, size_t most)
{
    return least(send->payload.bytes - send->outflow.streamed, most);
}

/* These three write the next piece, and return whether it has fitted. */
static bool write_to_cell(lw_transfer *send, lw_label label)
{
    lw_pipe *pipe = send->event.pipe;
    const size_t bytes = next_bytes(send, send->outflow.piece);
    lw_cell_part part;
    const bool has_fitted =
        send->multicast
            ? lw_pipe_has_slot(pipe) &&
                  lw_multicast_piece(&pipe->node->pool, send->multicast, send->outflow.streamed,
                                     &part) &&
                  lw_pipe_put_as(pipe, LW_IN_CELL, label, &part, sizeof part)
            : lw_pipe_put_in_cell(pipe, label, next_data(send, bytes), bytes, LW_ASKED_FOR);
    send->outflow.streamed += has_fitted ? bytes : 0;
    return has_fitted;
}

static bool write_to_ring(lw_transfer *send, lw_label label)
{
    lw_pipe *pipe = send->event.pipe;
    const size_t bytes = next_bytes(send, least(send->outflow.piece, longest_piece_in_ring(pipe)));
    const bool has_fitted = lw_pipe_put(pipe, label, next_data(send, bytes), bytes);
    send->outflow.streamed += has_fitted ? bytes : 0;
    return has_fitted;
}

static bool write_piece(lw_transfer *send)
{
    const lw_pipe *pipe = send->event.pipe;
    lw_cell_pool *pool = &pipe->node->pool;
    const lw_label label = {LW_PIECE, NULL, send->outflow.number};
    if (pool->count == 0)
        return write_to_ring(send, label);
    if (write_to_cell(send, label))
        return true;
    lw_multicast *multicast = send->multicast;
    if (!multicast)
        return pipe->user.held == 0 && lw_has_lasted(&pool->dry_since, patience_for_cells) &&
               write_to_ring(send, label);
    if (lw_has_lasted(multicast->user.held > 0 ? &multicast->stalled_since : &pool->dry_since,
                      patience_in_multicast))
        leave_multicast(send);
    return false;
}

static void end_if_streamed(lw_transfer *send)
{
    if (send->outflow.streamed < send->payload.bytes)
        return;
    if (send->outflow.ticket != 0)
        set_stage(send, LW_OFFERED);
    else
        end_outflow(send);
}

void lw_stream_start(lw_transfer *send)
{
    lw_pipe *pipe = send->event.pipe;
    const lw_announcement about = begin_outflow(send);
    const lw_record_parts whole = lw_whole_record(send);
    const lw_record_parts start = lw_record_about(LW_START, send->envelope, &about);
    join_multicast(send);
    lw_mark_detours(pipe);
    if (pipe->node->pool.count > 0 && about.length <= send->outflow.piece &&
        write_to_cell(send, lw_label_of(&whole, send->channel))) {
        lw_transfer_complete(send);
        return;
    }
    lw_pipe_try_ring(pipe, &start, send->channel);
    lw_pipe_add_need(pipe);
    set_stage(send, LW_STREAMING);
    while (send->outflow.streamed < send->payload.bytes && write_piece(send))
        continue;
    end_if_streamed(send);
}

bool lw_can_be_pulled_from(lw_pipe *pipe)
{
    return pipe->node->can_pull && lw_limit(LW_SHARED_PULL) != LW_NEVER_PULL &&
           !atomic_load_explicit(&pipe->out.notes->cannot_pull, memory_order_relaxed);
}

bool lw_stream_offer(lw_error *error, lw_transfer *send, bool may_be_pulled)
{
    lw_pipe *pipe = send->event.pipe;
    lw_node *node = pipe->node;
    lw_announcement about = begin_outflow(send);
    if (may_be_pulled) {
        send->outflow.ticket = lw_ticket_for(node, node->pipes[node->own].address, about.number);
        about.data = (uintptr_t)send->payload.buf;
        about.ticket = (uintptr_t)&send->outflow.ticket;
    }
    const lw_record_parts record = lw_record_about(LW_OFFER, send->envelope, &about);
    if (!lw_pipe_write(error, pipe, &record, send->channel))
        return false;
    lw_enqueue(&node->offers, lw_queue_of(&node->offers, about.number), about.number, &send->entry);
    join_multicast(send);
    send->outflow.offered = true;
    send->stage = LW_OFFERED;
    lw_pipe_add_need(pipe);
    return true;
}

void lw_read_answer(lw_pipe *pipe, lw_record_kind kind, uint32_t number)
{
    lw_queued *entry = *lw_queue_of(&pipe->node->offers, number);
    pipe->takens_read += kind == LW_TAKEN;
    if (entry && kind == LW_ACCEPT)
        set_stage(LW_CONTAINER(entry, lw_transfer, entry), LW_STREAMING);
    else if (entry)
        end_outflow(LW_CONTAINER(entry, lw_transfer, entry));
}

bool lw_write_next_piece(lw_pipe *pipe)
{
    lw_transfer *send = lw_first_transfer(&pipe->outflows);
    lw_ring_notes *notes = pipe->out.notes;
    if (lw_threaded)
        notes->is_copying = true;
    const bool has_written = notes->streams_taken == pipe->takens_read && write_piece(send);
    if (lw_threaded)
        atomic_store_explicit(&notes->is_copying, false, memory_order_release);
    if (has_written) {
        end_if_streamed(send);
        return true;
    }
    if (send->multicast) /* it may be waiting for another reader */
        lw_list_rotate(&pipe->outflows);
    return false;
}

void lw_give_up_outflow(lw_transfer *send)
{
    lw_error ignored;
    lw_clear_error(&ignored);
    send->outflow.ticket = 0;
    /* A pull that sees the program's next write to the buffer must see the ticket gone. */
    atomic_thread_fence(memory_order_seq_cst);
    lw_write_about(&ignored, send->event.pipe, LW_GIVEN_UP, send->outflow.number);
    end_outflow(send);
}
