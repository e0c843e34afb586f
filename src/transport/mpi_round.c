/* A round's only send or only receive can use MPI's blocking call, which needs no request. */
#include "transport/mpi_round.h"

#include "transport/mpi_rules.h"
#include "transport/transport.h"

#include <assert.h>

static inline void note_length(lw_short_message *m, const MPI_Status *status)
{
    int bytes = 0;
    MPI_Get_count(status, MPI_PACKED, &bytes);
    m->length = (size_t)bytes;
}

/* The requests of a round that have been started, and their messages. */
typedef struct {
    int count;
    MPI_Request requests[LW_ROUND_MESSAGES];
    lw_short_message *messages[LW_ROUND_MESSAGES];
} started;

static inline int start(lw_short_message *m, MPI_Comm comm, bool synchronous, started *all)
{
    MPI_Request *request = &all->requests[all->count];
    const int result =
        m->receives ? MPI_Irecv(m->buf, m->bytes, MPI_PACKED, m->address, m->channel, comm, request)
                    : (synchronous ? MPI_Issend : MPI_Isend)(m->buf, m->bytes, MPI_PACKED,
                                                             m->address, m->channel, comm, request);
    if (result == MPI_SUCCESS)
        all->messages[all->count++] = m;
    return result;
}

/* MPI_Wait, except that a member of the node may need its ring emptied meanwhile. */
static inline int wait_for(MPI_Request *request, MPI_Status *status)
{
    enum { TESTS_BETWEEN_LOOKS = 64 };
    if (lw_transport_may_block())
        return MPI_Wait(request, status);
    for (unsigned tests = 1;; tests++) {
        int done = 0;
        const int result = MPI_Test(request, &done, status);
        if (done || result != MPI_SUCCESS)
            return result;
        if (tests % TESTS_BETWEEN_LOOKS == 0)
            lw_transport_relieve_writers();
    }
}

static inline int receive(lw_short_message *m, MPI_Comm comm, MPI_Status *status)
{
    if (lw_transport_may_block())
        return MPI_Recv(m->buf, m->bytes, MPI_PACKED, m->address, m->channel, comm, status);
    MPI_Request request;
    const int result =
        MPI_Irecv(m->buf, m->bytes, MPI_PACKED, m->address, m->channel, comm, &request);
    return result == MPI_SUCCESS ? wait_for(&request, status) : result;
}

static inline int receive_now(lw_short_message *m, MPI_Comm comm)
{
    MPI_Status status;
    const int result = receive(m, comm, &status);
    if (result == MPI_SUCCESS)
        note_length(m, &status);
    return result;
}

__attribute__((noinline)) static int probe_and_receive(lw_short_message *m, MPI_Comm comm)
{
    for (;;) {
        const lw_probed found =
            lw_probe(comm, m->address, m->channel, (size_t)m->bytes, lw_transport_may_block());
        m->address = found.address;
        m->length = found.length;
        if (found.verdict != LW_NOT_YET)
            return found.verdict == LW_FITS ? receive_now(m, comm) : found.result;
        lw_transport_relieve_writers();
    }
}

static inline void finish(lw_error *error, started *all)
{
    for (int i = 0; i < all->count; i++) {
        MPI_Status status;
        lw_short_message *m = all->messages[i];
        if (!m->receives) {
            lw_mpi_on_comm(error, wait_for(&all->requests[i], MPI_STATUS_IGNORE), "a send");
            continue;
        }
        if (error->code != LWGRP_SUCCESS)
            MPI_Cancel(&all->requests[i]);
        if (lw_mpi_on_comm(error, wait_for(&all->requests[i], &status), "a receive"))
            note_length(m, &status);
    }
}

static inline int send_all(MPI_Comm comm, int count, lw_short_message messages[], started *all)
{
    int result = MPI_SUCCESS;
    for (lw_short_message *m = messages; m < messages + count && result == MPI_SUCCESS; m++) {
        if (m->receives)
            continue;
        const bool synchronous = lw_must_synchronise((size_t)m->bytes);
        result = count == 1 && !synchronous && lw_transport_may_block()
                     ? MPI_Send(m->buf, m->bytes, MPI_PACKED, m->address, m->channel, comm)
                     : start(m, comm, synchronous, all);
    }
    return result;
}

void lw_mpi_run_round(lw_error *error, MPI_Comm comm, int count, lw_short_message messages[])
{
    assert(count <= LW_ROUND_MESSAGES);
    lw_short_message *const end = messages + count;
    int receives = 0;
    for (const lw_short_message *m = messages; m < end; m++)
        receives += m->receives;
    const bool receives_first = receives > 1 && !lw_must_probe(comm);

    int result = MPI_SUCCESS;
    started all;
    all.count = 0;
    for (lw_short_message *m = messages; receives_first && m < end && result == MPI_SUCCESS; m++)
        if (m->receives)
            result = start(m, comm, false, &all);
    if (lw_mpi_on_comm(error, result, "MPI_Irecv") &&
        lw_mpi_on_comm(error, send_all(comm, count, messages, &all), "MPI_Send") && receives > 0 &&
        !receives_first) {
        const bool probes = receives > 1 || lw_must_probe(comm);
        for (lw_short_message *m = messages; m < end && result == MPI_SUCCESS; m++)
            if (m->receives)
                result = probes ? probe_and_receive(m, comm) : receive_now(m, comm);
        lw_mpi_on_comm(error, result, "MPI_Recv");
    }
    finish(error, &all);
}
