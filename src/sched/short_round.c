#include "sched/short_round.h"

#include "transport/common/counters.h"
#include "transport/mpi/data.h"
#include "transport/mpi/guard.h"
#include "transport/poll.h"

/* With no request, it is MPI's blocking call. */
__attribute__((always_inline)) static inline int call_mpi(const lw_direct_message *m, MPI_Comm comm,
                                                          MPI_Request *request, MPI_Status *status)
{
    const int count = (int)m->count;
    const int tag = m->peer.channel;
    if (m->receives)
        return request ? MPI_Irecv(m->buf, count, m->type, m->peer.address, tag, comm, request)
                       : MPI_Recv(m->buf, count, m->type, m->peer.address, tag, comm, status);
    const int result = request
                           ? MPI_Isend(m->buf, count, m->type, m->peer.address, tag, comm, request)
                           : MPI_Send(m->buf, count, m->type, m->peer.address, tag, comm);
    if (result == MPI_SUCCESS)
        lw_count_mpi_send(m->bytes);
    return result;
}

static inline bool has_right_length(const lw_direct_message *m, size_t length)
{
    return length == m->bytes || (length < m->bytes && m->takes_less);
}

static inline void finish(lw_task *task, const lw_direct_message *m, int result,
                          const MPI_Status *status)
{
    if (result != MPI_SUCCESS)
        lw_refuse_result(task, result, m->receives, m->bytes, m->peer.address);
    if (!m->receives || lw_failed(task))
        return;
    const size_t length = lw_length_received(status, m->type, m->count, m->bytes);
    if (has_right_length(m, length))
        lw_do_follow_up(task, &m->then, m->buf, length);
    else
        lw_refuse_length(task, length, m->bytes, status->MPI_SOURCE);
}

/* MPI's blocking call is quicker than a request and its wait, so the last message takes that. A
 * receive does only if it is the round's first, since the earlier ones should be finished while it
 * is on its way. */
__attribute__((always_inline)) static inline void run(lw_task *task, const lw_direct_message list[],
                                                      int count, int receives)
{
    const lw_direct_message *last = &list[count - 1];
    const int with_request = last->receives && receives > 1 ? count : count - 1;
    MPI_Request requests[LW_MOST_IN_SHORT_ROUND];
    MPI_Status status;
    MPI_Status last_status;
    int started = 0;
    while (started < with_request &&
           lw_mpi_on_comm(&task->error,
                          call_mpi(&list[started], task->whole.comm, &requests[started], NULL),
                          list[started].receives ? "MPI_Irecv" : "MPI_Isend"))
        started++;
    const bool blocks = with_request < count && !lw_failed(task);
    task->posted -= (uint64_t)(count - started - blocks);
    const int result = blocks ? call_mpi(last, task->whole.comm, NULL, &last_status) : MPI_SUCCESS;
    if (result != MPI_SUCCESS)
        lw_refuse_result(task, result, last->receives, last->bytes, last->peer.address);
    for (int i = 0; i < started; i++) {
        if (lw_failed(task) && list[i].receives)
            MPI_Cancel(&requests[i]);
        finish(task, &list[i], MPI_Wait(&requests[i], &status), &status);
    }
    if (blocks)
        finish(task, last, MPI_SUCCESS, &last_status);
}

/* Returns the length of the message, which has been received unless it is too long. */
static size_t probe_and_receive(lw_task *task, const lw_direct_message *m)
{
    MPI_Comm comm = task->whole.comm;
    MPI_Status status;
    int result = MPI_Probe(m->peer.address, m->peer.channel, comm, &status);
    const size_t length = result == MPI_SUCCESS ? lw_length_received(&status, MPI_PACKED, 0, 0) : 0;
    if (length > m->bytes)
        lw_drop_message(comm, &status, length);
    else if (result == MPI_SUCCESS)
        result = MPI_Recv(m->buf, (int)m->count, m->type, status.MPI_SOURCE, m->peer.channel, comm,
                          MPI_STATUS_IGNORE);
    if (result != MPI_SUCCESS)
        lw_refuse_result(task, result, true, m->bytes, m->peer.address);
    else if (!has_right_length(m, length))
        lw_refuse_length(task, length, m->bytes, status.MPI_SOURCE);
    return length;
}

/* A probe blocks, so all sends start before the first. */
__attribute__((noinline)) static void run_with_probes(lw_task *task, const lw_direct_message list[],
                                                      int count)
{
    MPI_Request requests[LW_MOST_IN_SHORT_ROUND];
    size_t lengths[LW_MOST_IN_SHORT_ROUND] = {0};
    int sends = 0;
    for (int i = 0; i < count && !lw_failed(task); i++)
        if (!list[i].receives)
            sends += lw_mpi_on_comm(&task->error,
                                    call_mpi(&list[i], task->whole.comm, &requests[sends], NULL),
                                    "MPI_Isend");
    if (lw_failed(task))
        task->posted -= (uint64_t)(count - sends);
    for (int i = 0; i < count && !lw_failed(task); i++)
        if (list[i].receives)
            lengths[i] = probe_and_receive(task, &list[i]);
    for (int i = 0; i < sends; i++)
        lw_mpi_on_comm(&task->error, MPI_Wait(&requests[i], MPI_STATUS_IGNORE), "a send");
    for (int i = 0; i < count && !lw_failed(task); i++)
        lw_do_follow_up(task, &list[i].then, list[i].buf, lengths[i]);
}

__attribute__((always_inline)) static inline bool try_to_run(lw_task *task, int count)
{
    int receives = 0;
    size_t sent = 0;
    for (int i = 0; i < count; i++) {
        const lw_direct_message *m = &task->list[i];
        receives += m->receives;
        sent += m->receives ? 0 : m->bytes;
    }
    if (task->lag > 0 || lw_failed(task) || !lw_transport_is_idle() ||
        !lw_count_before_marker((size_t)(count - receives), sent))
        return false;
    task->listed = 0;
    if (receives > 0 && lw_must_probe(task))
        run_with_probes(task, task->list, count);
    else
        run(task, task->list, count, receives);
    return true;
}

/* A tree's leaf has one message in a round, and an exchange has two. Their copies have no loops. */
bool lw_run_short_round(lw_task *task)
{
    if (task->listed == 1)
        return try_to_run(task, 1);
    return task->listed == 2 ? try_to_run(task, 2) : try_to_run(task, task->listed);
}
