#include "transport/endpoint.h"

#include "base/settings.h"
#include "transport/mpi.h"
#include "transport/outbox.h"

#include <stdio.h>

lw_endpoint *lw_endpoints[LW_ENDPOINT_LISTS];

static void join(lw_endpoint *e, lw_endpoint_list list)
{
    if (e->listed[list])
        return;
    e->listed[list] = true;
    e->next[list] = lw_endpoints[list];
    lw_endpoints[list] = e;
}

static void unlink_at(lw_endpoint **link, lw_endpoint_list list)
{
    (*link)->listed[list] = false;
    *link = (*link)->next[list];
}

static void leave(lw_endpoint *e, lw_endpoint_list list)
{
    if (!e->listed[list])
        return;
    lw_endpoint **link = &lw_endpoints[list];
    while (*link != e)
        link = &(*link)->next[list];
    unlink_at(link, list);
}

static bool finalizing;

/* No request may outlive MPI_Finalize, though a family may. */
static int before_finalize(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm;
    (void)key;
    (void)value;
    (void)extra;
    if (!lw_world_running())
        return MPI_SUCCESS;
    lw_lock(&lw_transport_mutex);
    finalizing = true;
    for (lw_endpoint *e = lw_endpoints[LW_OPEN]; e; e = e->next[LW_OPEN])
        lw_wire_rest(&e->wire);
    lw_outbox_finish();
    lw_unlock(&lw_transport_mutex);
    return MPI_SUCCESS;
}

/* The program's own callbacks on MPI_COMM_SELF may run after ours, and may send. The MPI libraries
 * that would lose those messages delete the attributes of MPI_COMM_WORLD next, while they still
 * work.
 */
static void watch_for_finalize(void)
{
    lw_at_finalize(MPI_COMM_SELF, before_finalize);
    lw_at_finalize(MPI_COMM_WORLD, before_finalize);
}

void lw_endpoint_open(lw_endpoint *endpoint, MPI_Comm wire, int last_tag)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!lw_in_session)
        pthread_once(&once, watch_for_finalize);
    const bool own_wire = lw_needs_own_wire(last_tag);
    MPI_Comm_rank(wire, &endpoint->address);
    MPI_Comm_size(wire, &endpoint->size);
    endpoint->last_channel = own_wire ? LW_MOST_PUBLIC_TAG : last_tag;
    endpoint->wire.comm = wire;
    endpoint->wire.first_tag = own_wire ? 0 : LW_FIRST_ENDPOINT_TAG;
    endpoint->wire.matcher = &endpoint->matcher;
    lw_lock(&lw_transport_mutex);
    join(endpoint, LW_OPEN);
    lw_unlock(&lw_transport_mutex);
}

void lw_endpoint_use_node(lw_endpoint *endpoint, lw_node *node)
{
    if (!node)
        return;
    lw_lock(&lw_transport_mutex);
    endpoint->node = node;
    node->matcher = &endpoint->matcher;
    join(endpoint, LW_SHARING);
    lw_unlock(&lw_transport_mutex);
}

static bool has_members_beyond_node(const lw_endpoint *e)
{
    return e->size > (e->node ? e->node->members : 1);
}

static void read_what_has_come(lw_endpoint *e)
{
    lw_error error;
    lw_clear_error(&error);
    while (e->node && lw_pipes_read_all(&error, e->node))
        continue;
    if (!has_members_beyond_node(e) || !lw_mpi_running())
        return;
    /* MPI may need one test to notice a message, and another to receive it. */
    for (int misses = 0; misses < 2 && error.code == LWGRP_SUCCESS;) {
        lw_wire_listen(&error, &e->wire);
        lw_wire_stop_listening(&e->wire);
        if (e->wire.in_use && !lw_transfer_done(&e->wire.inbox))
            lw_mpi_poll(&e->wire.inbox, false);
        misses = lw_wire_read(&error, &e->wire) ? 0 : misses + 1;
    }
}

void lw_endpoint_close(lw_endpoint *endpoint)
{
    if (!endpoint->size)
        return;
    lw_lock(&lw_transport_mutex);
    if (lw_checking)
        read_what_has_come(endpoint);
    for (lw_endpoint_list list = 0; list < LW_ENDPOINT_LISTS; list++)
        leave(endpoint, list);
    if (endpoint->node)
        endpoint->node->matcher = NULL;
    lw_wire_close(&endpoint->wire);
    const lw_unreceived left = lw_matcher_clear(&endpoint->matcher);
    /* A session gives no notice of its end, and MPI_Finalize may have given its last. */
    if (lw_in_session || (finalizing && lw_world_running()))
        lw_outbox_finish();
    else if (lw_world_running())
        lw_outbox_sweep();
    lw_unlock(&lw_transport_mutex);

    if (lw_checking && left.count > 0)
        fprintf(stderr,
                "lwgrp: LWGRP_CHECK: address %d has freed a family with %zu message%s that it "
                "never received; one has %zu bytes and tag %d, and is from rank %d of its group\n",
                endpoint->address, left.count, left.count == 1 ? "" : "s", left.length,
                left.envelope.tag, left.envelope.source);
}

void lw_endpoint_count_probes(lw_endpoint *endpoint, int change)
{
    lw_lock(&lw_transport_mutex);
    endpoint->probes += (size_t)change;
    join(endpoint, LW_LISTENING);
    lw_unlock(&lw_transport_mutex);
}

bool lw_endpoint_probe(lw_endpoint *endpoint, lw_envelope *pattern, size_t *length)
{
    lw_lock(&lw_transport_mutex);
    const lw_unexpected *message = lw_find_unexpected(&endpoint->matcher, pattern);
    if (message) {
        *pattern = message->transfer.envelope;
        *length = message->transfer.length;
    }
    lw_unlock(&lw_transport_mutex);
    return message;
}

static void pass_to_self(lw_transfer *receive, lw_transfer *send)
{
    lw_meet(receive, &send->envelope, send->payload.bytes);
    lw_complete_with(receive, send->payload.buf);
    lw_transfer_complete(send);
}

static bool send_to_self(lw_error *error, lw_matcher *matcher, lw_transfer *send)
{
    lw_transfer *receive = lw_find_receive(matcher, &send->envelope);
    if (receive) {
        lw_remove_receive(matcher, receive);
        pass_to_self(receive, send);
        return true;
    }
    lw_unexpected *message =
        lw_add_unexpected(error, matcher, &send->envelope, send->payload.bytes, send->synchronous);
    if (!message)
        return false;
    if (send->synchronous) {
        message->sender = send;
    } else {
        lw_copy_bytes(message->room, send->payload.buf, send->payload.bytes);
        lw_transfer_complete(send);
    }
    return true;
}

static bool receive_unexpected(lw_error *error, lw_endpoint *e, lw_transfer *receive,
                               lw_unexpected *message)
{
    lw_transfer *kept = &message->transfer;
    if (kept->pipe) {
        lw_pipe_receive_unexpected(receive, kept);
    } else if (message->sender) {
        pass_to_self(receive, message->sender);
    } else if (!message->offered) {
        lw_meet(receive, &kept->envelope, kept->length);
        lw_complete_with(receive, kept->payload.buf);
    } else if (!lw_wire_accept(error, &e->wire, receive, kept)) {
        return false;
    }
    lw_free_unexpected(&e->matcher, message);
    return true;
}

static lw_route route_of(const lw_transfer *t)
{
    if (t->pipe)
        return LW_BY_PIPE;
    if (t->address == MPI_ANY_SOURCE)
        return LW_FROM_ANYWHERE;
    return t->address == t->endpoint->address ? LW_WITH_SELF : LW_BY_WIRE;
}

static bool post_receive(lw_error *error, lw_endpoint *e, lw_transfer *receive)
{
    lw_unexpected *message = lw_find_unexpected(&e->matcher, &receive->envelope);
    if (message)
        return receive_unexpected(error, e, receive, message);
    lw_add_receive(&e->matcher, receive);
    if (receive->pipe)
        lw_pipe_await(receive);
    else
        join(e, LW_LISTENING);
    return true;
}

bool lw_endpoint_post(lw_error *error, lw_transfer *transfer)
{
    lw_endpoint *e = transfer->endpoint;
    transfer->route = route_of(transfer);
    transfer->post = 0;
    transfer->withdrawn = false;
    transfer->mpi.offered = false;
    if (transfer->receives)
        return post_receive(error, e, transfer);
    if (transfer->pipe) {
        lw_pipe_post(transfer);
        return true;
    }
    if (transfer->route == LW_WITH_SELF)
        return send_to_self(error, &e->matcher, transfer);
    const bool sent = lw_wire_send(error, &e->wire, transfer);
    if (e->wire.offers.keys > 0)
        join(e, LW_LISTENING);
    return sent;
}

void lw_endpoint_cancel(lw_transfer *transfer)
{
    lw_endpoint *e = transfer->endpoint;
    const bool unmatched = transfer->post != 0;
    if (unmatched)
        lw_remove_receive(&e->matcher, transfer);
    if (transfer->pipe)
        lw_pipe_cancel(transfer);
    else if (unmatched)
        lw_transfer_complete(transfer);
    else
        lw_wire_cancel(&e->wire, transfer);
}

static bool awaits_anyone(const lw_endpoint *e)
{
    return e->matcher.by_route[LW_FROM_ANYWHERE] > 0 || e->probes > 0;
}

static bool awaits_wire(const lw_endpoint *e)
{
    return e->matcher.by_route[LW_BY_WIRE] > 0 || e->wire.offers.keys > 0 ||
           (awaits_anyone(e) && has_members_beyond_node(e));
}

bool lw_endpoints_poll(lw_error *error)
{
    bool moved = false;
    for (lw_endpoint **link = &lw_endpoints[LW_LISTENING], *e; (e = *link);) {
        if (e->node && awaits_anyone(e))
            moved |= lw_pipes_read_all(error, e->node);
        moved |= awaits_wire(e) && lw_wire_read(error, &e->wire);
        const bool listens = awaits_wire(e);
        if (listens)
            lw_wire_listen(error, &e->wire);
        else
            lw_wire_stop_listening(&e->wire);
        if (listens || awaits_anyone(e) || e->matcher.by_route[LW_WITH_SELF] > 0)
            link = &e->next[LW_LISTENING];
        else
            unlink_at(link, LW_LISTENING);
    }
    return moved;
}

void lw_endpoints_read_wires(lw_error *error)
{
    for (lw_endpoint *e = lw_endpoints[LW_LISTENING]; e; e = e->next[LW_LISTENING])
        lw_wire_read(error, &e->wire);
}

void lw_endpoints_relieve_writers(lw_error *error)
{
    for (lw_endpoint *e = lw_endpoints[LW_SHARING]; e; e = e->next[LW_SHARING])
        lw_pipes_relieve_writers(error, e->node);
}
