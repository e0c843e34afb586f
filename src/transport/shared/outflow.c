/* A send is LW_OFFERED while it waits for an answer, and LW_STREAMING while it has pieces to write.
 */
#include "transport/shared/outflow.h"

/* The receiver is idle during the first piece and the sender during the last, so even a short
 * stream has several. */
static size_t piece_bytes(const lw_pipe *pipe, size_t length)
{
    enum { FEWEST_PIECES = 4 };
    const size_t share = (length / FEWEST_PIECES / LW_PIECE_UNIT + 1) * LW_PIECE_UNIT;
    return share < pipe->longest_piece ? share : pipe->longest_piece;
}

/* One piece's worth may be lost at the end of the ring. DETOURS and START need slots too. */
bool lw_stream_fits(lw_pipe *pipe, size_t bytes)
{
    const size_t piece = piece_bytes(pipe, bytes);
    return lw_ring_has_room(&pipe->out, bytes / piece + 3, bytes + piece);
}

static lw_announcement begin_outflow(lw_transfer *send)
{
    lw_node *node = send->event.pipe->node;
    while (*lw_queue_of(&node->offers, ++node->streams))
        continue;
    send->outflow.number = node->streams;
    send->outflow.streamed = 0;
    send->outflow.offered = false;
    atomic_init(&send->outflow.ticket, 0);
    return (lw_announcement){.length = send->payload.bytes, .number = node->streams};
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
    if (send->outflow.offered)
        lw_remove_entry(&pipe->node->offers, &send->entry);
    pipe->needs--;
    lw_transfer_complete(send);
}

/* Returns whether the piece has fitted. */
static bool write_piece(lw_transfer *send)
{
    lw_pipe *pipe = send->event.pipe;
    const size_t piece = piece_bytes(pipe, send->payload.bytes);
    const size_t left = send->payload.bytes - send->outflow.streamed;
    const size_t bytes = left < piece ? left : piece;
    char *room = lw_ring_reserve(&pipe->out, bytes);
    if (!room)
        return false;
    const bool uncached = lw_pipe_fill(
        pipe, room, lw_displace(send->payload.buf, (MPI_Aint)send->outflow.streamed), bytes);
    lw_ring_publish(&pipe->out, uncached ? LW_UNCACHED_PIECE : LW_PIECE, bytes,
                    send->outflow.number);
    send->outflow.streamed += bytes;
    return true;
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
    const lw_announcement about = begin_outflow(send);
    const lw_record_parts record = lw_record_about(LW_START, send->envelope, &about);
    lw_pipe_try_ring(send->event.pipe, &record, send->channel);
    lw_pipe_add_need(send->event.pipe);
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
    send->outflow.offered = true;
    send->stage = LW_OFFERED;
    lw_pipe_add_need(pipe);
    return true;
}

void lw_read_answer(lw_pipe *pipe, lw_record_kind kind, uint32_t number)
{
    lw_queued *entry = *lw_queue_of(&pipe->node->offers, number);
    if (entry && kind == LW_ACCEPT)
        set_stage(LW_CONTAINER(entry, lw_transfer, entry), LW_STREAMING);
    else if (entry)
        end_outflow(LW_CONTAINER(entry, lw_transfer, entry));
}

bool lw_write_next_piece(lw_pipe *pipe)
{
    lw_transfer *send = lw_first_transfer(&pipe->outflows);
    if (!write_piece(send))
        return false;
    end_if_streamed(send);
    return true;
}

void lw_give_up_outflow(lw_transfer *send)
{
    lw_error ignored;
    lw_clear_error(&ignored);
    send->outflow.ticket = 0;
    lw_write_about(&ignored, send->event.pipe, LW_GIVEN_UP, send->outflow.number);
    end_outflow(send);
}
