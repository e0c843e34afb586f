#include "transport/poll.h"

#include "base/idle.h"
#include "transport/at_once.h"
#include "transport/mpi/guard.h"
#include "transport/read.h"
#include "transport/shared/inflow.h"
#include "transport/shared/outflow.h"

bool lw_event_watch(lw_event *event, void *owner)
{
    lw_lock(&lw_transport_mutex);
    const bool pending = !lw_event_done(event);
    if (pending)
        event->owner = owner;
    if (pending && event->request)
        lw_mpi_watch(&lw_watched_requests, event->request);
    lw_unlock(&lw_transport_mutex);
    return pending;
}

void *lw_next_owner(void)
{
    lw_lock(&lw_transport_mutex);
    lw_list_link *first = lw_happened.first;
    if (first)
        lw_list_remove(&lw_happened, first);
    lw_unlock(&lw_transport_mutex);
    return first ? LW_CONTAINER(first, lw_event, link)->owner : NULL;
}

static inline bool poll_pipe(lw_error *error, lw_pipe *pipe)
{
    bool moved = false;
    if (pipe->answers.first)
        moved |= lw_write_answers(error, pipe);
    if (pipe->outflows.first)
        moved |= lw_write_next_piece(pipe);
    if (pipe->needs == 0)
        return moved;
    if (lw_read_pipe(error, pipe))
        return true;
    if (!pipe->pullable.first || !lw_pull_if_quiet(pipe))
        return moved;
    lw_read_stray_pieces(error, pipe);
    return true;
}

/* Returns whether any pipe is left that needs polls. */
static bool poll_pipes(lw_error *error, bool *moved)
{
    for (size_t left = lw_polled_pipes.length; left > 0; left--) {
        lw_pipe *pipe = LW_CONTAINER(lw_list_rotate(&lw_polled_pipes), lw_pipe, link);
        if (pipe->needs > 0)
            *moved |= poll_pipe(error, pipe);
        if (pipe->needs == 0)
            lw_pipe_stop_polling(pipe);
    }
    return lw_polled_pipes.first;
}

static lw_endpoint *next_listening(void)
{
    return LW_CONTAINER(lw_list_rotate(&lw_listening_endpoints), lw_endpoint, listening_link);
}

static bool awaits_anyone(const lw_endpoint *e)
{
    return e->matcher.by_route[LW_FROM_ANYWHERE] > 0 || e->listeners > 0;
}

static bool awaits_wire(const lw_endpoint *e)
{
    return e->matcher.by_route[LW_BY_WIRE] > 0 || e->awaits_detour ||
           (awaits_anyone(e) && lw_has_members_beyond_node(e));
}

/* Returns whether any endpoint awaits a message from anyone on its node. */
static bool poll_endpoints(lw_error *error, bool *moved)
{
    bool reads_node = false;
    for (size_t left = lw_listening_endpoints.length; left > 0; left--) {
        lw_endpoint *e = next_listening();
        if (e->node && awaits_anyone(e)) {
            *moved |= lw_read_node(error, e->node);
            reads_node = true;
        }
        *moved |= awaits_wire(e) && lw_read_wire(error, e);
        if (awaits_wire(e))
            lw_wire_listen(error, &e->wire);
        else
            lw_wire_stop_listening(&e->wire);
        lw_endpoint_set_listening(e, awaits_wire(e) || awaits_anyone(e));
    }
    return reads_node;
}

static lw_mpi_outcome poll_mpi(lw_error *error, const lw_event *awaited, lw_effort effort)
{
    lw_reach reach = effort & LW_TEST_OTHERS ? LW_ALL_KINDS : LW_NOTHING_ELSE;
    if (reach == LW_NOTHING_ELSE && awaited &&
        (awaited->route == LW_BY_WIRE || awaited->route == LW_FROM_ANYWHERE))
        reach = LW_INBOXES;
    const lw_mpi_outcome outcome =
        lw_mpi_poll(awaited ? awaited->request : NULL, reach, effort & LW_MAY_BLOCK);
    for (size_t left = lw_listening_endpoints.length; outcome == LW_SOME_ENDED && left > 0; left--)
        lw_read_wire(error, next_listening());
    return outcome;
}

/* A member whose ring to the caller is full may be the one that the caller's own ring waits for. */
static bool read_blocked_node(lw_error *error)
{
    lw_node *blocked = NULL;
    for (size_t left = lw_polled_pipes.length; left > 0; left--) {
        const lw_pipe *pipe = LW_CONTAINER(lw_list_rotate(&lw_polled_pipes), lw_pipe, link);
        if (pipe->outflows.first)
            blocked = pipe->node;
    }
    return blocked && lw_read_node(error, blocked);
}

void lw_give_mpi_a_turn(void)
{
    lw_error ignored;
    lw_clear_error(&ignored);
    lw_lock(&lw_transport_mutex);
    lw_enter_mpi(&ignored);
    lw_unlock(&lw_transport_mutex);
}

bool lw_transport_poll(lw_error *error, lw_event *awaited, lw_effort effort)
{
    lw_lock(&lw_transport_mutex);
    bool moved = lw_happened.first;
    bool must_poll = lw_polled_pipes.first && poll_pipes(error, &moved);
    must_poll |= lw_listening_endpoints.first && poll_endpoints(error, &moved);
    if (lw_paused.first) {
        moved |= lw_end_pause();
        must_poll = true;
    }
    if (awaited && lw_event_done(awaited)) {
        awaited = NULL;
        moved = true;
    }
    /* SimGrid charges a long time for a test, and the wait's next turn can block instead. */
    const bool saves_test = LW_UNDER_SIMGRID && moved && effort & LW_MAY_BLOCK;
    if (must_poll || moved || error->code != LWGRP_SUCCESS)
        effort &= ~(lw_effort)LW_MAY_BLOCK;
    lw_mpi_outcome outcome = LW_NONE_TESTED;
    if (!saves_test &&
        ((awaited && awaited->request) || lw_watched_inboxes.first || lw_watched_requests.first))
        outcome = poll_mpi(error, awaited, effort);
    moved |= outcome == LW_SOME_ENDED;
    if (!moved && effort & LW_SERVE_OTHERS) {
        moved = read_blocked_node(error);
        if (outcome == LW_NONE_TESTED)
            lw_enter_mpi(error);
    }
    lw_unlock(&lw_transport_mutex);
    return moved;
}

static void glance_at_pipe(lw_error *error, const lw_transfer *receive)
{
    lw_pipe *pipe = receive->event.pipe;
    const size_t front = receive->channel == LW_NO_CHANNEL ? sizeof receive->envelope : 0;
    if (!pipe->answers.first && !pipe->outflows.first && !lw_detour_is_due(pipe) &&
        lw_await_record(pipe, front + receive->payload.bytes, lw_patience()))
        lw_read_pipe(error, pipe);
    if (pipe->needs == 0)
        lw_pipe_stop_polling(pipe);
}

bool lw_transport_glance(lw_error *error, lw_event *awaited)
{
    if (awaited->route == LW_BY_PIPE && lw_polled_pipes.length == 1)
        glance_at_pipe(error, LW_CONTAINER(awaited, lw_transfer, event));
    return lw_event_done(awaited);
}

size_t lw_transport_polls_for(size_t count)
{
    lw_lock(&lw_transport_mutex);
    const size_t watched = lw_watched_inboxes.length + lw_watched_requests.length;
    lw_unlock(&lw_transport_mutex);
    return ((count < watched ? count : watched) + LW_MPI_BATCH - 1) / LW_MPI_BATCH;
}
