#include "transport/mpi.h"

#include "data/narrow.h"
#include "transport/mpi_rules.h"

/* The watched transfers form a cycle, and this is the next to be tested. */
static lw_transfer *watched;
size_t lw_mpi_watched;

static int start(lw_transfer *t, lw_narrow n)
{
    void *buf = t->payload.buf;
    MPI_Request *request = &t->mpi.request;
    if (t->receives)
        return MPI_Irecv(buf, n.count, n.type, t->address, t->channel, t->mpi.comm, request);
    if (t->endpoint ? t->synchronous : lw_must_synchronise(t->payload.bytes))
        return MPI_Issend(buf, n.count, n.type, t->address, t->channel, t->mpi.comm, request);
    return MPI_Isend(buf, n.count, n.type, t->address, t->channel, t->mpi.comm, request);
}

bool lw_mpi_post(lw_error *error, lw_transfer *transfer)
{
    transfer->mpi.previous = NULL;
    transfer->mpi.probing = transfer->mpi.cancelled = false;
    transfer->mpi.adopted = transfer->mpi.offered = false;
    transfer->mpi.release = NULL;
    lw_narrow n = lw_narrow_count(error, transfer->mpi.count, transfer->mpi.type);
    const bool started =
        error->code == LWGRP_SUCCESS &&
        lw_mpi_on_comm(error, start(transfer, n), transfer->receives ? "MPI_Irecv" : "MPI_Isend");
    lw_narrow_release(&n);
    return started;
}

void lw_mpi_adopt(lw_transfer *transfer, MPI_Request request, MPI_Status *status)
{
    *transfer =
        (lw_transfer){.payload.buf = (char *)status, .mpi = {.request = request, .adopted = true}};
}

void lw_mpi_watch(lw_transfer *transfer)
{
    if (transfer->mpi.previous || transfer->mpi.probing)
        return;
    if (!watched)
        watched = transfer->mpi.previous = transfer;
    transfer->next = watched;
    transfer->mpi.previous = watched->mpi.previous;
    watched->mpi.previous->next = transfer;
    watched->mpi.previous = transfer;
    lw_mpi_watched++;
}

void lw_mpi_stop_watching(lw_transfer *t)
{
    if (!t->mpi.previous)
        return;
    t->mpi.previous->next = t->next;
    t->next->mpi.previous = t->mpi.previous;
    if (watched == t)
        watched = t->next == t ? NULL : t->next;
    t->mpi.previous = NULL;
    lw_mpi_watched--;
}

/* A poster's receives probe one at a time, so that they match in the order of posting. */
static void start_probing(lw_transfer *t)
{
    t->mpi.probing = false;
    lw_mpi_watch(t);
    t->mpi.probing = true;
}

static void stop_probing(lw_transfer *t)
{
    t->mpi.probing = false;
    if (t->mpi.next_probe)
        start_probing(t->mpi.next_probe);
}

void lw_mpi_post_probing(lw_transfer *transfer, lw_transfer *earlier)
{
    transfer->mpi.previous = transfer->mpi.next_probe = NULL;
    transfer->mpi.probing = true;
    transfer->mpi.release = NULL;
    if (earlier && earlier->mpi.probing)
        earlier->mpi.next_probe = transfer;
    else
        start_probing(transfer);
}

static void complete(lw_transfer *t, int result)
{
    lw_mpi_stop_watching(t);
    if (t->mpi.release)
        t->mpi.release(t);
    t->result = result;
    lw_transfer_complete(t);
}

static void complete_request(lw_transfer *t, int result, const MPI_Status *status)
{
    if (t->mpi.adopted) {
        memcpy(t->payload.buf, status, sizeof *status);
    } else if (t->receives && result == MPI_SUCCESS) {
        int count = 0;
        MPI_Get_count(status, t->mpi.type, &count);
        if (count != t->mpi.count)
            t->length =
                t->mpi.type == MPI_PACKED && count >= 0 ? (size_t)count : lw_length_of(status);
        if (t->address == MPI_ANY_SOURCE)
            t->address = status->MPI_SOURCE;
    }
    complete(t, result);
}

static bool probe(lw_transfer *t)
{
    const lw_probed found = lw_probe(t->mpi.comm, t->address, t->channel, t->payload.bytes, false);
    if (found.verdict == LW_NOT_YET)
        return false;
    t->address = found.address;
    t->length = found.length;
    lw_mpi_stop_watching(t);
    stop_probing(t);
    if (found.verdict == LW_CANNOT_RECEIVE) {
        complete(t, found.result);
        return true;
    }
    lw_error error;
    lw_clear_error(&error);
    if (!lw_mpi_post(&error, t))
        complete(t, error.code);
    else if (t->owner)
        lw_mpi_watch(t);
    return true;
}

void lw_mpi_cancel(lw_transfer *transfer)
{
    if (transfer->mpi.probing) {
        stop_probing(transfer);
        complete(transfer, MPI_SUCCESS);
    } else if (!transfer->mpi.cancelled) {
        transfer->mpi.cancelled = true;
        MPI_Cancel(&transfer->mpi.request);
    }
}

bool lw_mpi_take_back(lw_transfer *receive, int result)
{
    MPI_Status status;
    int cancelled = 1;
    MPI_Cancel(&receive->mpi.request);
    if (MPI_Wait(&receive->mpi.request, &status) == MPI_SUCCESS)
        MPI_Test_cancelled(&status, &cancelled);
    if (cancelled)
        complete(receive, result);
    else
        complete_request(receive, result, &status);
    return cancelled;
}

static bool test_one(lw_transfer *t, bool block)
{
    MPI_Status status;
    int done = 1;
    const int result =
        block ? MPI_Wait(&t->mpi.request, &status) : MPI_Test(&t->mpi.request, &done, &status);
    if (!done && result == MPI_SUCCESS)
        return false;
    complete_request(t, result, &status);
    return true;
}

static bool test_some(int n, lw_transfer *const batch[], bool block)
{
    MPI_Request requests[LW_MPI_BATCH + 1];
    MPI_Status statuses[LW_MPI_BATCH + 1];
    int places[LW_MPI_BATCH + 1];
    for (int i = 0; i < n; i++)
        requests[i] = batch[i]->mpi.request;
    int count = 0;
    const int result = (block ? MPI_Waitsome : MPI_Testsome)(n, requests, &count, places, statuses);
    int class = MPI_SUCCESS;
    if (result != MPI_SUCCESS)
        MPI_Error_class(result, &class);
    /* If MPI does not say which request failed, all of them have failed. */
    if (class != MPI_SUCCESS && class != MPI_ERR_IN_STATUS)
        for (count = 0; count < n; count++)
            places[count] = count;
    for (int i = 0; i < count; i++)
        complete_request(batch[places[i]],
                         class == MPI_ERR_IN_STATUS ? statuses[i].MPI_ERROR : result, &statuses[i]);
    return count > 0;
}

bool lw_mpi_poll(lw_transfer *awaited, bool may_block)
{
    if (lw_mpi_watched == 0)
        return awaited && test_one(awaited, may_block);

    lw_transfer *batch[LW_MPI_BATCH + 1];
    lw_transfer *probing[LW_MPI_BATCH];
    int n = 0;
    int probes = 0;
    if (awaited && !awaited->mpi.probing)
        batch[n++] = awaited;
    for (size_t i = 0; i < lw_mpi_watched && i < LW_MPI_BATCH; i++, watched = watched->next) {
        if (watched->mpi.probing)
            probing[probes++] = watched;
        else if (watched != awaited)
            batch[n++] = watched;
    }
    const bool block = may_block && probes == 0 && lw_mpi_watched <= LW_MPI_BATCH;
    bool moved = n > 0 && (n == 1 ? test_one(batch[0], block) : test_some(n, batch, block));
    for (int i = 0; i < probes; i++)
        moved |= probe(probing[i]);
    return moved;
}
