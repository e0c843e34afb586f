#include "transport/endpoint.h"

#include "base/settings.h"

lw_list lw_open_endpoints, lw_listening_endpoints, lw_sharing_endpoints;

void lw_endpoint_open(lw_endpoint *endpoint, MPI_Comm comm, MPI_Comm wire, int last_tag)
{
    MPI_Comm_rank(comm, &endpoint->address);
    MPI_Comm_size(comm, &endpoint->size);
    endpoint->comm = comm;
    endpoint->handler = lw_handler_of(comm);
    endpoint->wire.comm = endpoint->wire.record_comm = wire;
    if (lw_needs_own_wire(last_tag)) {
        endpoint->last_channel = LW_MOST_PUBLIC_TAG;
        endpoint->first_tag = 0;
        endpoint->wire.data_tags.first = LW_ENDPOINT_TAGS;
    } else {
        /* The channels get one half of the private tags, and long data the other. */
        const int half = (last_tag - LW_MOST_PUBLIC_TAG) / 2;
        endpoint->last_channel = last_tag - half;
        endpoint->first_tag = LW_FIRST_ENDPOINT_TAG;
        endpoint->wire.data_tags.first = last_tag - half + 1;
    }
    endpoint->wire.record_tag = lw_endpoint_tag(endpoint, LW_RECORD_TAG);
    endpoint->wire.data_tags.count = last_tag - endpoint->wire.data_tags.first + 1;
    lw_lock(&lw_transport_mutex);
    lw_list_append(&lw_open_endpoints, &endpoint->open_link);
    lw_unlock(&lw_transport_mutex);
}

void lw_endpoint_use_node(lw_endpoint *endpoint, lw_node *node)
{
    lw_lock(&lw_transport_mutex);
    endpoint->node = node;
    node->endpoint = endpoint;
    node->wire = &endpoint->wire;
    lw_list_append(&lw_sharing_endpoints, &endpoint->sharing_link);
    lw_unlock(&lw_transport_mutex);
}

void lw_endpoint_use_aliases(lw_endpoint *endpoint, MPI_Comm comm, int last_tag)
{
    lw_lock(&lw_transport_mutex);
    lw_wire_use_aliases(&endpoint->wire, comm, last_tag);
    lw_unlock(&lw_transport_mutex);
}

/* LWGRP_CHECK needs them to name the messages that were never received. */
void lw_endpoint_forget(lw_endpoint *endpoint, lw_context context)
{
    if (!lw_has_aliases(&endpoint->wire) || lw_checking)
        return;
    lw_lock(&lw_transport_mutex);
    lw_forget_aliases(&endpoint->wire.aliases, context);
    lw_unlock(&lw_transport_mutex);
}

size_t lw_count_endpoints(void)
{
    lw_lock(&lw_transport_mutex);
    const size_t count = lw_open_endpoints.length;
    lw_unlock(&lw_transport_mutex);
    return count;
}

lw_endpoint *lw_endpoint_of(MPI_Comm comm)
{
    lw_lock(&lw_transport_mutex);
    lw_list_link *link = lw_sharing_endpoints.first;
    while (link && LW_CONTAINER(link, lw_endpoint, sharing_link)->comm != comm)
        link = lw_list_after(&lw_sharing_endpoints, link);
    lw_unlock(&lw_transport_mutex);
    return link ? LW_CONTAINER(link, lw_endpoint, sharing_link) : NULL;
}

void lw_endpoint_set_listening(lw_endpoint *endpoint, bool listening)
{
    if (listening && !endpoint->listening)
        lw_list_append(&lw_listening_endpoints, &endpoint->listening_link);
    else if (!listening && endpoint->listening)
        lw_list_remove(&lw_listening_endpoints, &endpoint->listening_link);
    endpoint->listening = listening;
}

/* A probe that finds a message need not advance any other, so this one never finds any. MPICH
 * advances nothing on a communicator of one process, which has no node. */
void lw_enter_mpi(lw_error *error)
{
    if (!lw_sharing_endpoints.first)
        return;
    const lw_endpoint *e = LW_CONTAINER(lw_sharing_endpoints.first, lw_endpoint, sharing_link);
    lw_mpi_on_comm(error,
                   MPI_Iprobe(e->address, lw_endpoint_tag(e, LW_SILENT_TAG), e->wire.comm,
                              &(int){0}, MPI_STATUS_IGNORE),
                   "MPI_Iprobe");
}

lw_unreceived lw_endpoint_clear(lw_endpoint *endpoint)
{
    lw_endpoint_set_listening(endpoint, false);
    lw_list_remove(&lw_open_endpoints, &endpoint->open_link);
    if (endpoint->node) {
        lw_list_remove(&lw_sharing_endpoints, &endpoint->sharing_link);
        lw_dequeue_all(&endpoint->node->inflows); /* of unexpected messages */
    }
    lw_wire_close(&endpoint->wire);
    return lw_matcher_clear(&endpoint->matcher);
}
