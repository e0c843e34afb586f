/* A matched message is kept in the table of requests. Its `data` is lwgrp's handle. */
#include "message/probes.h"

#include "request/request.h"

static int match(communicator *comm, int source, int tag, int *flag, MPI_Message *matched,
                 MPI_Status *status)
{
    light_request *record = NULL;
    lwgrp_message found = LWGRP_MESSAGE_NULL;
    int result = new_request(comm, MATCHED, NULL, NULL, &record);
    if (result != MPI_SUCCESS)
        return result;
    result = flag ? lwgrp_comm_improbe(source, tag, &comm->group, flag, &found, status)
                  : lwgrp_comm_mprobe(source, tag, &comm->group, &found, status);
    if (found == LWGRP_MESSAGE_NULL || found == LWGRP_MESSAGE_NO_PROC) {
        *matched = found == LWGRP_MESSAGE_NULL ? MPI_MESSAGE_NULL : MPI_MESSAGE_NO_PROC;
        destroy_request(record);
    } else {
        record->data = found;
        *matched = (MPI_Message)handle_of_request(record);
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

static light_request *find_matched(MPI_Message matched)
{
    light_request *record = find_request((uintptr_t)matched);
    return record && record->role == MATCHED ? record : NULL;
}

/* After a bad argument lwgrp keeps the message, and then the program keeps its handle. */
static int end_receive(const char *function, light_request *record, lwgrp_message left,
                       MPI_Message *matched, int result)
{
    if (left == LWGRP_MESSAGE_NULL)
        *matched = MPI_MESSAGE_NULL;
    conclude(record->comm, function, result);
    if (left == LWGRP_MESSAGE_NULL)
        destroy_request(record);
    return result;
}

int light_mrecv(const char *function, typed_data data, MPI_Message *matched, MPI_Status *status)
{
    light_request *record = find_matched(*matched);
    if (!record)
        return raise_for_stale(function);
    lwgrp_message found = record->data;
    operands held = {{data.type, MPI_DATATYPE_NULL}, MPI_OP_NULL};
    hold_operands(&held);
    const int result = lwgrp_mrecv(data.buf, data.count, data.type, &found, status);
    release_operands(&held);
    return end_receive(function, record, found, matched, result);
}

int light_imrecv(const char *function, typed_data data, MPI_Message *matched, MPI_Request *handle)
{
    light_request *record = find_matched(*matched);
    if (!record)
        return raise_for_stale(function);
    lwgrp_message found = record->data;
    light_request *request = NULL;
    int result =
        handle ? new_request(record->comm, RECEIVES, NULL, NULL, &request) : refuse_null("request");
    if (result == MPI_SUCCESS) {
        result =
            lwgrp_imrecv(data.buf, data.count, data.type, &found, &request->status, request->parts);
        hand_over(request, result, handle);
    }
    return end_receive(function, record, found, matched, result);
}
