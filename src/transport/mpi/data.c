#include "transport/mpi/data.h"

#include "base/pool.h"
#include "data/narrow.h"
#include "transport/common/counters.h"

size_t lw_length_of(const MPI_Status *status)
{
    MPI_Count bytes = 0;
    MPI_Status copy = *status; /* SimGrid does not declare it const */
    MPI_Get_elements_x(&copy, MPI_PACKED, &bytes);
    return (size_t)bytes;
}

static inline void release(lw_transfer *t)
{
    if (t->mpi.staging)
        lw_pool_give(t->mpi.staging, (size_t)t->mpi.count);
    if (t->mpi.listeners)
        --*t->mpi.listeners;
    t->mpi.staging = NULL;
    t->mpi.listeners = NULL;
}

static inline void finish_receive(lw_transfer *t, const MPI_Status *status)
{
    int is_cancelled = false;
    if (t->stage == LW_CANCELLING)
        MPI_Test_cancelled(status, &is_cancelled);
    if (is_cancelled) {
        t->withdrawn = true;
        return;
    }
    t->length = lw_length_received(status, t->mpi.type, t->mpi.count, t->length);
    if (t->endpoint && lw_room_takes(&t->payload, t->length))
        t->payload.bytes = t->length;
    t->address = status->MPI_SOURCE;
    if (t->mpi.staging && t->length == t->payload.bytes)
        lw_payload_fill(&t->payload, 0, t->mpi.staging, t->length, false);
}

static inline void end(lw_mpi_request *request, int result, const MPI_Status *status)
{
    lw_transfer *t = LW_CONTAINER(request, lw_transfer, mpi.request);
    if (t->receives && result == MPI_SUCCESS)
        finish_receive(t, status);
    release(t);
    if (t->mpi.following == MPI_REQUEST_NULL) {
        lw_event_complete(&t->event, result);
        return;
    }
    if (t->event.result == MPI_SUCCESS)
        t->event.result = result;
    request->handle = t->mpi.following;
    t->mpi.following = MPI_REQUEST_NULL;
    if (t->event.owner)
        lw_mpi_watch(&lw_watched_requests, request);
}

static inline int call_mpi(lw_transfer *t, lw_narrow n, int tag, bool synchronous,
                           MPI_Message *matched)
{
    void *buf = t->mpi.staging ? t->mpi.staging : t->payload.buf;
    MPI_Request *handle = &t->mpi.request.handle;
    if (matched)
        return MPI_Imrecv(buf, n.count, n.type, matched, handle);
    if (t->receives)
        return MPI_Irecv(buf, n.count, n.type, t->address, tag, t->mpi.comm, handle);
    if (synchronous)
        return MPI_Issend(buf, n.count, n.type, t->address, tag, t->mpi.comm, handle);
    return MPI_Isend(buf, n.count, n.type, t->address, tag, t->mpi.comm, handle);
}

static inline bool start(lw_error *error, lw_transfer *transfer, int tag, bool synchronous,
                         MPI_Message *matched)
{
    lw_narrow n = lw_narrow_count(error, transfer->mpi.count, transfer->mpi.type);
    const bool started = n.type != MPI_DATATYPE_NULL &&
                         lw_mpi_on_comm(error, call_mpi(transfer, n, tag, synchronous, matched),
                                        transfer->receives ? "MPI_Irecv" : "MPI_Isend");
    lw_narrow_release(&n);
    if (!started) {
        release(transfer);
        return false;
    }
    if (!transfer->receives)
        lw_count_mpi_send(transfer->mpi.staging ? (size_t)transfer->mpi.count
                                                : transfer->payload.bytes);
    lw_mpi_request *request = &transfer->mpi.request;
    request->end = end;
    request->probe = NULL;
    request->list = NULL;
    transfer->event.request = request;
    if (transfer->event.owner)
        lw_mpi_watch(&lw_watched_requests, request);
    return true;
}

bool lw_mpi_start(lw_error *error, lw_transfer *transfer, int tag, bool synchronous)
{
    return start(error, transfer, tag, synchronous, NULL);
}

bool lw_mpi_start_matched(lw_error *error, lw_transfer *receive, MPI_Message *message)
{
    return start(error, receive, 0, false, message);
}

void lw_mpi_run(lw_transfer *transfer, int tag)
{
    void *buf = transfer->mpi.staging ? transfer->mpi.staging : transfer->payload.buf;
    const int count = (int)transfer->mpi.count;
    MPI_Datatype type = transfer->mpi.type;
    MPI_Status status;
    if (transfer->receives) {
        end(&transfer->mpi.request,
            MPI_Recv(buf, count, type, transfer->address, tag, transfer->mpi.comm, &status),
            &status);
        return;
    }
    const int result = MPI_Send(buf, count, type, transfer->address, tag, transfer->mpi.comm);
    lw_count_mpi_send(transfer->payload.bytes);
    lw_event_complete(&transfer->event, result);
}

void lw_mpi_cancel(lw_transfer *receive)
{
    if (lw_mpi_take_back(&receive->mpi.request)) {
        release(receive);
        lw_transfer_complete(receive);
    }
}
