#include "message/probes.h"

#include "request/request.h"

static int match(communicator *comm, int source, int tag, int *flag, MPI_Message *matched,
                 MPI_Status *status)
{
    lwgrp_message found = LWGRP_MESSAGE_NULL;
    const int result = flag ? lwgrp_comm_improbe(source, tag, &comm->group, flag, &found, status)
                            : lwgrp_comm_mprobe(source, tag, &comm->group, &found, status);
    if (found == LWGRP_MESSAGE_NULL || found == LWGRP_MESSAGE_NO_PROC) {
        *matched = found == LWGRP_MESSAGE_NULL ? MPI_MESSAGE_NULL : MPI_MESSAGE_NO_PROC;
    } else {
        hold_communicator(comm);
        lwgrp_request_set_hooks((lwgrp_request)found, &matched_hooks, comm);
        *matched = (MPI_Message)light_handle(REQUEST_BASE, (uintptr_t)found);
    }
    return result;
}

int light_probe(communicator *comm, int source, int tag, int *flag, MPI_Message *matched,
                MPI_Status *status)
{
    if (tag > largest_tag)
        return check_largest_tag(tag);
    if (matched)
        return match(comm, source, tag, flag, matched, status);
    return flag ? lwgrp_comm_iprobe(source, tag, &comm->group, flag, status)
                : lwgrp_comm_probe(source, tag, &comm->group, status);
}

/* `handle` is NULL in a receive that blocks. */
static int receive(const char *function, typed_data data, MPI_Message *matched, MPI_Status *status,
                   MPI_Request *handle)
{
    void *comm = NULL;
    lwgrp_request request = request_of((uintptr_t)*matched);
    lwgrp_message found = (lwgrp_message)request;
    if (lwgrp_request_get_hooks(request, &comm) != &matched_hooks)
        return raise_for_stale(function);
    operands held = {{data.type, MPI_DATATYPE_NULL}, MPI_OP_NULL};
    hold_operands(&held);
    hold_communicator(comm);
    const int result =
        handle ? lwgrp_imrecv(data.buf, data.count, data.type, &found, MPI_STATUS_IGNORE, &request)
               : lwgrp_mrecv(data.buf, data.count, data.type, &found, status);
    if (handle)
        hand_over(comm, result, request, handle);
    release_operands(&held);
    /* After a bad argument lwgrp keeps the message, and then the program keeps its handle. */
    if (found == LWGRP_MESSAGE_NULL)
        *matched = MPI_MESSAGE_NULL;
    conclude(comm, function, result);
    release_communicator(comm);
    return result;
}

int light_mrecv(const char *function, typed_data data, MPI_Message *matched, MPI_Status *status)
{
    return receive(function, data, matched, status, NULL);
}

int light_imrecv(const char *function, typed_data data, MPI_Message *matched, MPI_Request *handle)
{
    return handle ? receive(function, data, matched, MPI_STATUS_IGNORE, handle)
                  : raise_on(NULL, function, refuse_null("request"));
}
