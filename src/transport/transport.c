#include "transport/transport.h"

#include "transport/mpi.h"
#include "transport/mpi_rules.h"
#include "transport/outbox.h"

bool lw_send_envelope_now(lw_pipe *pipe, const lw_envelope *envelope, const void *data,
                          size_t bytes)
{
    lw_lock(&lw_transport_mutex);
    const bool sent = lw_pipe_send_envelope_now(pipe, envelope, data, bytes);
    lw_unlock(&lw_transport_mutex);
    return sent;
}

bool lw_receive_envelope_now(lw_pipe *pipe, lw_envelope *pattern, lw_payload *room, unsigned times)
{
    lw_lock(&lw_transport_mutex);
    const bool received = lw_pipe_receive_envelope_now(pipe, pattern, room, times);
    lw_unlock(&lw_transport_mutex);
    return received;
}

bool lw_transfer_post(lw_error *error, lw_poster *poster, lw_transfer *transfer)
{
    atomic_init(&transfer->done, false);
    transfer->result = MPI_SUCCESS;
    transfer->length = transfer->payload.bytes;
    transfer->owner = NULL;
    if (transfer->endpoint) {
        lw_lock(&lw_transport_mutex);
        const bool posted = lw_endpoint_post(error, transfer);
        lw_unlock(&lw_transport_mutex);
        return posted;
    }
    if (!transfer->pipe) {
        if (transfer->receives && poster->mode == LW_NOT_ASKED)
            poster->mode = lw_must_probe(transfer->mpi.comm) ? LW_PROBES : LW_RECEIVES_DIRECTLY;
        if (!transfer->receives || poster->mode != LW_PROBES)
            return lw_mpi_post(error, transfer);
    }

    lw_lock(&lw_transport_mutex);
    if (transfer->pipe) {
        lw_pipe_post(transfer);
    } else {
        lw_mpi_post_probing(transfer, poster->last_probe);
        poster->last_probe = transfer;
    }
    lw_unlock(&lw_transport_mutex);
    return true;
}

void lw_transfer_cancel(lw_transfer *transfer)
{
    lw_lock(&lw_transport_mutex);
    if (!lw_transfer_done(transfer)) {
        if (transfer->endpoint)
            lw_endpoint_cancel(transfer);
        else if (transfer->pipe)
            lw_pipe_cancel(transfer);
        else if (transfer->receives)
            lw_mpi_cancel(transfer);
    }
    lw_unlock(&lw_transport_mutex);
}

void lw_transfer_withdraw(lw_transfer *transfer, int result, bool by_force)
{
    lw_lock(&lw_transport_mutex);
    if (!lw_transfer_done(transfer) &&
        (by_force || transfer->post != 0 || (transfer->pipe && lw_pipe_is_unsent(transfer)))) {
        transfer->withdrawn = !by_force;
        transfer->result = result;
        lw_endpoint_cancel(transfer);
    }
    lw_unlock(&lw_transport_mutex);
}

/* Whether a transfer is a request of MPI's that is tested only while someone waits for it. */
static bool is_plain_request(const lw_transfer *transfer)
{
    return !transfer->pipe && !transfer->endpoint;
}

bool lw_transfer_watch(lw_transfer *transfer, void *owner)
{
    lw_lock(&lw_transport_mutex);
    const bool pending = !lw_transfer_done(transfer);
    if (pending) {
        transfer->owner = owner;
        if (is_plain_request(transfer))
            lw_mpi_watch(transfer);
    }
    lw_unlock(&lw_transport_mutex);
    return pending;
}

void *lw_next_owner(void)
{
    lw_lock(&lw_transport_mutex);
    const lw_transfer *transfer = lw_list_pop(&lw_completed);
    lw_unlock(&lw_transport_mutex);
    return transfer ? transfer->owner : NULL;
}

bool lw_transport_poll(lw_error *error, lw_transfer *awaited, bool may_block)
{
    lw_lock(&lw_transport_mutex);
    bool moved = lw_completed.first || (awaited && lw_transfer_done(awaited));
    lw_transfer *through_mpi =
        awaited && is_plain_request(awaited) && !lw_transfer_done(awaited) ? awaited : NULL;
    if (lw_pipes_pending > 0) {
        moved |= lw_pipes_poll(error);
        may_block = false;
    }
    if (lw_endpoints[LW_LISTENING])
        moved |= lw_endpoints_poll(error);
    may_block = may_block && !moved && error->code == LWGRP_SUCCESS && lw_transport_may_block();
    if ((through_mpi || lw_mpi_watched > 0) && lw_mpi_poll(through_mpi, may_block)) {
        moved = true;
        if (lw_endpoints[LW_LISTENING])
            lw_endpoints_read_wires(error);
    }
    lw_unlock(&lw_transport_mutex);
    return moved;
}

size_t lw_transport_polls_for_all(void)
{
    lw_lock(&lw_transport_mutex);
    const size_t polls = lw_mpi_watched / LW_MPI_BATCH + 1;
    lw_unlock(&lw_transport_mutex);
    return polls;
}

/* Without memory a message stays in its ring, and its writer asks again. */
void lw_transport_relieve_writers(void)
{
    lw_error ignored;
    lw_clear_error(&ignored);
    lw_lock(&lw_transport_mutex);
    lw_endpoints_relieve_writers(&ignored);
    lw_unlock(&lw_transport_mutex);
}

bool lw_transport_is_behind(void)
{
    lw_lock(&lw_transport_mutex);
    const bool behind = lw_outbox_is_behind();
    lw_unlock(&lw_transport_mutex);
    return behind;
}

void lw_transport_help_others(lw_error *error)
{
    lw_lock(&lw_transport_mutex);
    lw_pipes_make_room(error);
    lw_endpoints_relieve_writers(error);
    /* A probe that finds a message need not advance any other, so this one never finds any. */
    const lw_endpoint *e = lw_endpoints[lw_pipes_pending > 0 ? LW_SHARING : LW_LISTENING];
    int found = 0;
    if (e)
        lw_mpi_on_comm(error,
                       MPI_Iprobe(MPI_ANY_SOURCE, e->wire.first_tag + LW_SILENT_TAG, e->wire.comm,
                                  &found, MPI_STATUS_IGNORE),
                       "MPI_Iprobe");
    lw_unlock(&lw_transport_mutex);
}
