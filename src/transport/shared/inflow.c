/* An inflow is in its pipe's `inflows` while it waits for pieces, and in `answers` while it has an
 * answer to write. */
#include "transport/shared/inflow.h"

#include "base/clock.h"
#include "transport/shared/pull.h"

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

static void begin_inflow(lw_pipe *pipe, lw_inflow *inflow)
{
    inflow->list = NULL;
    inflow->streamed = inflow->filled = 0;
    inflow->may_pull = inflow->about.ticket != 0;
    if (inflow->receive)
        lw_pipe_add_need(pipe);
}

static void end_inflow(lw_pipe *pipe, lw_inflow *inflow)
{
    move_to(inflow, NULL);
    if (!inflow->receive)
        return;
    pipe->needs--;
    if (inflow->room)
        inflow->receive->length = inflow->filled;
    lw_transfer_complete(inflow->receive);
}

/* Its pieces come before those of the offers that are waiting. */
static void put_first(lw_pipe *pipe, lw_inflow *inflow)
{
    inflow->list = &pipe->inflows;
    lw_list_prepend(&pipe->inflows, &inflow->link);
}

void lw_expect_pieces(lw_pipe *pipe, lw_inflow *inflow)
{
    begin_inflow(pipe, inflow);
    put_first(pipe, inflow);
}

void lw_take_over_inflow(lw_pipe *pipe, lw_inflow *inflow, lw_inflow *early)
{
    const bool has_ended = !early->list;
    move_to(early, NULL);
    lw_expect_pieces(pipe, inflow);
    if (inflow->room)
        lw_payload_fill(inflow->room, 0, early->room->buf, early->filled, false);
    inflow->streamed = inflow->filled = early->filled;
    if (has_ended)
        end_inflow(pipe, inflow);
}

/* A fold cannot be undone, so its data first goes to a place where the ticket can be checked. */
static lw_pull_result pull_some(const lw_pipe *pipe, lw_inflow *inflow)
{
    enum { MOST_FOLDED = 512 * LW_PIECE_UNIT, MOST_COPIED = 1 << 28 };
    static max_align_t landing[MOST_FOLDED / sizeof(max_align_t)];
    const lw_payload *room = inflow->room;
    const size_t left = inflow->about.length - inflow->filled;
    const size_t most = room->kernel ? MOST_FOLDED : MOST_COPIED;
    const size_t bytes = left < most ? left : most;
    char *to = room->kernel ? (char *)landing : room->buf + inflow->filled;
    const lw_pull_source from = {pipe->process, inflow->about.data + inflow->filled,
                                 inflow->about.ticket};
    const lw_pull_result result =
        lw_pull(to, bytes, from, lw_ticket_for(pipe->node, pipe->address, inflow->about.number));
    if (result == LW_PULLED) {
        lw_payload_fill(room, inflow->filled, to, room->kernel ? bytes : 0, false);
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
    if (result == LW_PULL_REFUSED)
        atomic_store_explicit(&pipe->in.notes->cannot_pull, true, memory_order_relaxed);
}

static bool write_answer(lw_error *error, lw_pipe *pipe, lw_inflow *inflow)
{
    const bool is_whole = inflow->filled == inflow->about.length;
    if (!lw_write_about(error, pipe, is_whole ? LW_TAKEN : LW_ACCEPT, inflow->about.number))
        return false;
    if (is_whole)
        end_inflow(pipe, inflow);
    else
        move_to(inflow, &pipe->inflows);
    return true;
}

/* If it cannot be written now, a later poll tries again and reports the error. */
static void answer(lw_pipe *pipe, lw_inflow *inflow)
{
    lw_error ignored;
    lw_clear_error(&ignored);
    move_to(inflow, &pipe->answers);
    write_answer(&ignored, pipe, inflow);
}

void lw_answer_offer(lw_pipe *pipe, lw_inflow *inflow)
{
    begin_inflow(pipe, inflow);
    if (!inflow->room)
        inflow->filled = inflow->about.length;
    else if (inflow->may_pull && lw_limit(LW_SHARED_PULL) == LW_ALWAYS_PULL)
        pull_rest(pipe, inflow);
    if (!pipe->inflows.first)
        pipe->quiet_since = 0;
    answer(pipe, inflow);
}

static lw_inflow *inflow_at(lw_list_link *link)
{
    return link ? LW_CONTAINER(link, lw_inflow, link) : NULL;
}

bool lw_write_answers(lw_error *error, lw_pipe *pipe)
{
    return write_answer(error, pipe, inflow_at(pipe->answers.first));
}

/* A sender streams its offers in the order of their answers, so the search is short. */
static lw_inflow *find_inflow(const lw_pipe *pipe, uint32_t number)
{
    lw_inflow *inflow = inflow_at(pipe->inflows.first);
    while (inflow && inflow->about.number != number)
        inflow = inflow_at(lw_list_after(&pipe->inflows, &inflow->link));
    return inflow;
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
    inflow->filled += fresh;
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
    lw_inflow *inflow = inflow_at(pipe->inflows.first);
    while (inflow && !inflow->may_pull)
        inflow = inflow_at(lw_list_after(&pipe->inflows, &inflow->link));
    if (!inflow || !lw_has_lasted(&pipe->quiet_since, patience_with_sender))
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
    lw_write_about(&ignored, receive->event.pipe, LW_TAKEN, receive->inflow.about.number);
    end_inflow(receive->event.pipe, &receive->inflow);
}
