/* Unless lw_errors_end_job(), a receive learns its message's length first, by a probe. A poster's
 * receives probe one at a time, so that they match in order.
 */
#include "transport/mpi/direct.h"

#include "data/narrow.h"
#include "transport/mpi/guard.h"

#include <stdlib.h>

void lw_drop_message(MPI_Comm comm, const MPI_Status *status, size_t bytes)
{
    lw_error error = {0};
    void *bin = lw_malloc(&error, bytes);
    lw_narrow n = lw_narrow_count(&error, (MPI_Count)bytes, MPI_PACKED);
    if (error.code == LWGRP_SUCCESS)
        MPI_Recv(bin, n.count, n.type, status->MPI_SOURCE, status->MPI_TAG, comm,
                 MPI_STATUS_IGNORE);
    lw_narrow_release(&n);
    free(bin);
}

static void begin_probing(lw_transfer *t)
{
    t->event.request = &t->mpi.request;
    lw_mpi_watch(&lw_watched_requests, &t->mpi.request);
}

static void stop_probing(lw_transfer *t)
{
    lw_mpi_stop_watching(&t->mpi.request);
    t->stage = LW_WITH_MPI;
    if (t->mpi.next_probe)
        begin_probing(t->mpi.next_probe);
}

static bool probe(lw_mpi_request *request)
{
    lw_transfer *t = LW_CONTAINER(request, lw_transfer, mpi.request);
    MPI_Status status;
    int found = 0;
    const int result = MPI_Iprobe(t->address, t->channel, t->mpi.comm, &found, &status);
    if (result == MPI_SUCCESS && !found)
        return false;
    stop_probing(t);
    if (result != MPI_SUCCESS) {
        lw_event_complete(&t->event, result);
        return true;
    }
    lw_error error;
    lw_clear_error(&error);
    t->address = status.MPI_SOURCE;
    t->length = lw_length_of(&status);
    if (t->length > t->payload.bytes)
        lw_drop_message(t->mpi.comm, &status, t->length);
    if (t->length > t->payload.bytes || !lw_mpi_start(&error, t, t->channel, false))
        lw_event_complete(&t->event, error.code);
    return true;
}

__attribute__((noinline)) static void post_probing(lw_poster *poster, lw_transfer *t)
{
    lw_lock(&lw_transport_mutex);
    t->stage = LW_PROBING;
    t->mpi.request = (lw_mpi_request){.probe = probe};
    t->mpi.next_probe = NULL;
    if (poster->last_probe && poster->last_probe->stage == LW_PROBING)
        poster->last_probe->mpi.next_probe = t;
    else
        begin_probing(t);
    poster->last_probe = t;
    lw_unlock(&lw_transport_mutex);
}

void lw_cancel_probe(lw_transfer *receive)
{
    stop_probing(receive);
    lw_transfer_complete(receive);
}

/* A marker needs packed data, and a notice of MPI's end that lets the outbox finish it. SimGrid
 * would charge a long time for each test of one. */
static bool can_be_marker(const lw_transfer *send)
{
    return send->payload.bytes <= LW_LONGEST_SHORT_DIRECT && send->mpi.type == MPI_PACKED &&
           lw_end_will_be_noticed() && !LW_UNDER_SIMGRID;
}

__attribute__((noinline)) static bool send_as_marker(lw_error *error, lw_transfer *send)
{
    const lw_destination to = {send->mpi.comm, send->address, send->channel};
    lw_lock(&lw_transport_mutex);
    const bool sent = lw_send_marker(error, send, to);
    if (sent)
        lw_complete_or_pause(send, to);
    lw_unlock(&lw_transport_mutex);
    return sent;
}

bool lw_post_direct(lw_error *error, lw_poster *poster, lw_transfer *transfer, bool probes)
{
    transfer->stage = LW_WITH_MPI;
    transfer->length = transfer->payload.bytes;
    if (probes) {
        post_probing(poster, transfer);
        return true;
    }
    /* A send that cannot be a marker is just synchronous, and so may stop its sender. */
    const bool is_due = !transfer->receives && lw_marker_is_due(transfer->payload.bytes);
    return is_due && can_be_marker(transfer)
               ? send_as_marker(error, transfer)
               : lw_mpi_start(error, transfer, transfer->channel, is_due);
}
