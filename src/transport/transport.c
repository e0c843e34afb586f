#include "transport/transport.h"

#include "transport/channel.h"
#include "transport/mpi.h"
#include "transport/mpi_rules.h"

pthread_mutex_t lw_transport_mutex = PTHREAD_MUTEX_INITIALIZER;

bool lw_transfer_post(lw_error *error, lw_poster *poster, lw_transfer *transfer)
{
    atomic_init(&transfer->done, false);
    transfer->result = MPI_SUCCESS;
    transfer->length = transfer->payload.bytes;
    transfer->owner = NULL;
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
        if (transfer->pipe)
            lw_pipe_cancel(transfer);
        else if (transfer->receives)
            lw_mpi_cancel(transfer);
    }
    lw_unlock(&lw_transport_mutex);
}

bool lw_transfer_watch(lw_transfer *transfer, void *owner)
{
    lw_lock(&lw_transport_mutex);
    const bool pending = !lw_transfer_done(transfer);
    if (pending) {
        transfer->owner = owner;
        if (!transfer->pipe)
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
        awaited && !awaited->pipe && !lw_transfer_done(awaited) ? awaited : NULL;
    if (lw_pipes_pending > 0) {
        moved |= lw_pipes_poll(error);
        may_block = false;
    }
    if (through_mpi || lw_mpi_watched > 0)
        moved |= lw_mpi_poll(through_mpi, may_block && !moved);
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

void lw_transport_help_others(lw_error *error)
{
    lw_lock(&lw_transport_mutex);
    lw_pipes_make_room(error);
    const lw_pipe *pipe = lw_any_busy_pipe();
    /* A probe that finds a message need not advance any other. This one never finds any, since
     * that member's messages come through shared memory. */
    int found = 0;
    if (pipe)
        lw_mpi_on_comm(
            error,
            MPI_Iprobe(pipe->address, LW_ROOT_CHANNEL, pipe->node->comm, &found, MPI_STATUS_IGNORE),
            "MPI_Iprobe");
    lw_unlock(&lw_transport_mutex);
}
