/* An inflow is in its node's table until it ends, and in at most one list of its pipe's:
 *
 *     List       While                                Then
 *     answers    it has an ACCEPT or TAKEN to write   it ends after a TAKEN
 *     pullable   it waits for pieces, and may pull    it pulls if they stop, and then answers
 *     none       it waits for pieces                  it ends, or answers if it might have pulled
 */
#include "transport/shared/inflow.h"

#include "transport/shared/pull.h"
#include "util/clock.h"

/* A sender that is in the library writes its next piece far sooner than this, in seconds. */
static const double patience_with_sender = 20e-6;

static void move_to(lw_inflow *inflow, lw_list *list)
{
    if (inflow->list)
        lw_list_remove(inflow->list, &inflow->link);
    inflow->list = list;
    if (list)
        lw_list_append(list, &inflow->link);
}

static uint64_t key_of(const lw_pipe *pipe, uint64_t number)
{
    return (uint64_t)pipe->address << 32 | number;
}

void lw_expect_pieces(lw_pipe *pipe, lw_inflow *inflow)
{
    lw_queues *table = &pipe->node->inflows;
    const uint64_t key = key_of(pipe, inflow->about.number);
    lw_enqueue(table, lw_queue_of(table, key), key, &inflow->entry);
    inflow->list = NULL;
    inflow->streamed = inflow->filled = 0;
    inflow->may_pull = inflow->about.ticket != 0;
    inflow->is_counted_as_taken = inflow->has_ended = false;
    if (inflow->receive)
        lw_pipe_add_need(pipe);
}

static void end_inflow(lw_pipe *pipe, lw_inflow *inflow)
{
    move_to(inflow, NULL);
    lw_remove_entry(&pipe->node->inflows, &inflow->entry);
    inflow->has_ended = true;
    if (!inflow->receive)
        return;
    pipe->needs--;
    if (inflow->room)
        inflow->receive->length = inflow->filled;
    lw_transfer_complete(inflow->receive);
}

void lw_take_over_inflow(lw_pipe *pipe, lw_inflow *inflow, lw_inflow *early)
{
    const bool has_ended = early->has_ended;
    if (!has_ended)
        end_inflow(pipe, early);
    lw_expect_pieces(pipe, inflow);
    if (inflow->room)
        lw_payload_fill(inflow->room, 0, early->room->buf, early->filled, false);
    inflow->streamed = inflow->filled = early->filled;
    if (has_ended)
        end_inflow(pipe, inflow);
}

/* A fold cannot be undone, so its data first goes to a place where the ticket can be checked. Rows
 * come through the same place. */
static lw_pull_result pull_some(const lw_pipe *pipe, lw_inflow *inflow)
{
    enum { MOST_FOLDED = 512 * LW_PIECE_UNIT, MOST_COPIED = 1 << 28 };
    static max_align_t landing[MOST_FOLDED / sizeof(max_align_t)];
    const lw_payload *room = inflow->room;
    const size_t left = inflow->about.length - inflow->filled;
    const size_t most = lw_is_plain(room) ? MOST_COPIED : MOST_FOLDED;
    const size_t bytes = left < most ? left : most;
    char *to = lw_is_plain(room) ? room->buf + inflow->filled : (char *)landing;
    const lw_pull_source from = {pipe->process, inflow->about.data + inflow->filled,
                                 inflow->about.ticket};
    const lw_pull_result result =
        lw_pull(to, bytes, from, lw_ticket_for(pipe->node, pipe->address, inflow->about.number));
    if (result == LW_PULLED) {
        lw_payload_fill(room, inflow->filled, to, lw_is_plain(room) ? 0 : bytes, false);
        lw_count_as_read(pipe, bytes);
        inflow->filled += bytes;
    }
    return result;
}

/* After a failure the data must come as pieces. */
static void pull_rest(lw_pipe *pipe, lw_inflow *inflow)
{
    lw_pull_result result = LW_PULLED;
    while (result == LW_PULLED && inflow->filled < inflow->about.length)
        result = pull_some(pipe, inflow);
    inflow->may_pull = false;
    move_to(inflow, NULL);
    if (result == LW_PULL_REFUSED)
        atomic_store_explicit(&pipe->in.notes->cannot_pull, true, memory_order_relaxed);
}

/* Returns whether the sender has stopped reading its buffer. */
static bool count_as_taken(const lw_pipe *pipe, lw_inflow *inflow)
{
    if (!inflow->is_counted_as_taken)
        pipe->in.notes->streams_taken++;
    inflow->is_counted_as_taken = true;
    return !pipe->in.notes->is_copying;
}

static bool write_answer(lw_error *error, lw_pipe *pipe, lw_inflow *inflow)
{
    const bool is_whole = inflow->filled == inflow->about.length;
    if ((!lw_pipe_has_room(pipe, sizeof inflow->about) && !lw_reader_has_stopped(pipe)) ||
        (is_whole && !count_as_taken(pipe, inflow)) ||
        !lw_write_about(error, pipe, is_whole ? LW_TAKEN : LW_ACCEPT, inflow->about.number))
        return false;
    if (is_whole)
        end_inflow(pipe, inflow);
    else
        move_to(inflow, inflow->may_pull ? &pipe->pullable : NULL);
    return true;
}

/* If it is not written now, a later poll tries again, and reports any error. */
static void answer(lw_pipe *pipe, lw_inflow *inflow)
{
    lw_error ignored;
    lw_clear_error(&ignored);
    move_to(inflow, &pipe->answers);
    write_answer(&ignored, pipe, inflow);
}

/* Pieces are copied twice, which is quicker only while the two members share the work. A caller
 * that has long sends of its own under way has no time to spare. */
static bool should_pull(const lw_pipe *pipe, const lw_inflow *inflow)
{
    enum { LEAST_LEFT = 192 << 10 };
    return inflow->may_pull &&
           (lw_limit(LW_SHARED_PULL) == LW_ALWAYS_PULL ||
            (pipe->node->offers.keys > 0 && inflow->about.length - inflow->filled >= LEAST_LEFT &&
             inflow->receive->envelope.tag != LW_COLLECTIVE_TAG && lw_is_plain(inflow->room)));
}

void lw_answer_offer(lw_pipe *pipe, lw_inflow *inflow)
{
    lw_expect_pieces(pipe, inflow);
    if (!inflow->room)
        inflow->filled = inflow->about.length;
    else if (should_pull(pipe, inflow))
        pull_rest(pipe, inflow);
    if (!pipe->pullable.first)
        pipe->quiet_since = 0;
    answer(pipe, inflow);
}

bool lw_write_answers(lw_error *error, lw_pipe *pipe)
{
    return write_answer(error, pipe, LW_CONTAINER(pipe->answers.first, lw_inflow, link));
}

static lw_inflow *find_inflow(const lw_pipe *pipe, uint32_t number)
{
    lw_queued *entry = *lw_queue_of(&pipe->node->inflows, key_of(pipe, number));
    return entry ? LW_CONTAINER(entry, lw_inflow, entry) : NULL;
}

void lw_read_piece(lw_pipe *pipe, uint32_t number, const char *data, size_t bytes, bool cached)
{
    lw_inflow *inflow = find_inflow(pipe, number);
    if (!inflow)
        return;
    pipe->quiet_since = 0;
    inflow->streamed += bytes;
    /* A pull that has failed part-way may have brought some of them. */
    if (inflow->streamed <= inflow->filled)
        return;
    const size_t fresh = inflow->streamed - inflow->filled;
    if (inflow->room)
        lw_payload_fill(inflow->room, inflow->filled, data + bytes - fresh, fresh, cached);
    lw_count_as_read(pipe, fresh);
    inflow->filled += fresh;
    if (inflow->room && should_pull(pipe, inflow))
        pull_rest(pipe, inflow);
    if (inflow->filled < inflow->about.length)
        return;
    if (inflow->about.ticket != 0)
        answer(pipe, inflow);
    else
        end_inflow(pipe, inflow);
}

void lw_read_given_up(lw_pipe *pipe, uint32_t number)
{
    lw_inflow *inflow = find_inflow(pipe, number);
    if (inflow)
        end_inflow(pipe, inflow);
}

bool lw_pull_if_quiet(lw_pipe *pipe)
{
    lw_inflow *inflow = LW_CONTAINER(pipe->pullable.first, lw_inflow, link);
    if (!lw_has_lasted(&pipe->quiet_since, patience_with_sender))
        return false;
    pull_rest(pipe, inflow);
    if (inflow->filled == inflow->about.length)
        answer(pipe, inflow);
    return true;
}

void lw_give_up_inflow(lw_transfer *receive)
{
    lw_error ignored;
    lw_clear_error(&ignored);
    lw_pipe *pipe = receive->event.pipe;
    count_as_taken(pipe, &receive->inflow);
    if (!lw_write_about(&ignored, pipe, LW_TAKEN, receive->inflow.about.number))
        pipe->in.notes->streams_taken--;
    end_inflow(pipe, &receive->inflow);
}
