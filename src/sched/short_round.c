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

static inline void finish(lw_task *task, const lw_direct_message *m, int result,
                          const MPI_Status *status)
{
    if (result != MPI_SUCCESS)
        lw_refuse_result(task, result, m->receives, m->bytes, m->peer.address);
    if (!m->receives || lw_failed(task))
        return;
    const size_t length = lw_length_received(status, m->type, m->count, m->bytes);
    if (length == m->bytes || (length < m->bytes && m->takes_less))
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
