#include "real/polled.h"

#include "real_mpi.h"

#include <stdlib.h>

static int post(MPI_Comm comm, const message *m, MPI_Request *request)
{
    if (m->mode == RECEIVE)
        return WITH_DATA(Irecv, m->data, m->rank, m->tag, comm, request);
    if (m->mode == SYNCHRONOUS_SEND)
        return WITH_DATA(Issend, m->data, m->rank, m->tag, comm, request);
    return WITH_DATA(Isend, m->data, m->rank, m->tag, comm, request);
}

int polled_message(MPI_Comm comm, message m, MPI_Status *status)
{
    /* This does not block, and MPICH 4.0 would give a wrong status for its request. */
    if (m.mode == RECEIVE && m.rank == MPI_PROC_NULL)
        return WITH_DATA(Recv, m.data, m.rank, m.tag, comm, status);
    MPI_Request request = MPI_REQUEST_NULL;
    const int result = post(comm, &m, &request);
    return result == MPI_SUCCESS ? wait_for_real(&request, status) : result;
}

int polled_sendrecv(MPI_Comm comm, message out, message in, MPI_Status *status)
{
    MPI_Request receive = MPI_REQUEST_NULL;
    int result =
        in.rank == MPI_PROC_NULL ? polled_message(comm, in, status) : post(comm, &in, &receive);
    if (result == MPI_SUCCESS)
        result = polled_message(comm, out, MPI_STATUS_IGNORE);
    if (receive == MPI_REQUEST_NULL)
        return result;
    if (result != MPI_SUCCESS)
        real_Cancel(&receive);
    const int received = wait_for_real(&receive, status);
    return result == MPI_SUCCESS ? received : result;
}

int polled_sendrecv_replace(MPI_Comm comm, message out, message in, MPI_Status *status)
{
    int result = pack_data(in.data, &out.data);
    if (result == MPI_SUCCESS)
        result = polled_sendrecv(comm, out, in, status);
    else
        real_Comm_call_errhandler(comm, result);
    free(out.data.buf);
    return result;
}

int polled_probe(MPI_Comm comm, int source, int tag, MPI_Message *matched, MPI_Status *status)
{
    give_turn();
    for (unsigned turns = 0;; pause_polling(&turns)) {
        int found = 0;
        const int result = matched ? real_Improbe(source, tag, comm, &found, matched, status)
                                   : real_Iprobe(source, tag, comm, &found, status);
        if (found || result != MPI_SUCCESS)
            return result;
    }
}

int polled_mrecv(typed_data data, MPI_Message *matched, MPI_Status *status)
{
    if (!matched || *matched == MPI_MESSAGE_NO_PROC)
        return WITH_DATA(Mrecv, data, matched, status);
    MPI_Request request = MPI_REQUEST_NULL;
    const int result = WITH_DATA(Imrecv, data, matched, &request);
    return result == MPI_SUCCESS ? wait_for_real(&request, status) : result;
}
