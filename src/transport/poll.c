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
    return e->matcher.by_route[LW_FROM_ANYWHERE] > 0 || e->probes > 0;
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

static bool poll_mpi(lw_error *error, const lw_event *awaited, lw_effort effort, bool may_block)
{
    lw_reach reach = effort == LW_POLL_BRIEFLY ? LW_NOTHING_ELSE : LW_ALL_KINDS;
    if (reach == LW_NOTHING_ELSE && awaited &&
        (awaited->route == LW_BY_WIRE || awaited->route == LW_FROM_ANYWHERE))
        reach = LW_INBOXES;
    if (!lw_mpi_poll(awaited ? awaited->request : NULL, reach, may_block))
        return false;
    for (size_t left = lw_listening_endpoints.length; left > 0; left--)
        lw_read_wire(error, next_listening());
    return true;
}

/* A member whose ring to the caller is full may be the one that the caller's own ring waits for.
 * And a member may be held up by one of the caller's MPI messages, the program's included. */
static void help_others(lw_error *error)
{
    const lw_endpoint *any = lw_listening_endpoints.first ? next_listening() : NULL;
    lw_node *blocked = NULL;
    for (size_t left = lw_polled_pipes.length; left > 0; left--) {
        const lw_pipe *pipe = LW_CONTAINER(lw_list_rotate(&lw_polled_pipes), lw_pipe, link);
        any = pipe->node->endpoint;
        if (pipe->outflows.first)
            blocked = pipe->node;
    }
    while (blocked && lw_read_node(error, blocked))
        continue;
    /* A probe that finds a message need not advance any other, so this one never finds any. */
    int found = 0;
    if (any)
        lw_mpi_on_comm(error,
                       MPI_Iprobe(any->address, lw_endpoint_tag(any, LW_SILENT_TAG), any->wire.comm,
                                  &found, MPI_STATUS_IGNORE),
                       "MPI_Iprobe");
}

bool lw_transport_poll(lw_error *error, lw_event *awaited, lw_effort effort, bool may_block)
{
    lw_lock(&lw_transport_mutex);
    bool moved = lw_happened.first;
    if (lw_polled_pipes.first && poll_pipes(error, &moved))
        may_block = false;
    if (lw_listening_endpoints.first && poll_endpoints(error, &moved))
        may_block = false;
    if (lw_paused.first) {
        moved |= lw_end_pause();
        may_block = false;
    }
    if (awaited && lw_event_done(awaited)) {
        awaited = NULL;
        moved = true;
    }
    if ((awaited && awaited->request) || lw_watched_inboxes.first || lw_watched_requests.first)
        moved |=
            poll_mpi(error, awaited, effort, may_block && !moved && error->code == LWGRP_SUCCESS);
    if (effort == LW_POLL_AND_HELP && !moved)
        help_others(error);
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

size_t lw_transport_polls_for_all(void)
{
    lw_lock(&lw_transport_mutex);
    const size_t polls =
        (lw_watched_inboxes.length + lw_watched_requests.length) / LW_MPI_BATCH + 1;
    lw_unlock(&lw_transport_mutex);
    return polls;
}
