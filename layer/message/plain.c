#include "message/plain.h"

#include <stdlib.h>

int light_sendrecv(const communicator *comm, message out, message in, MPI_Status *status)
{
    if (out.tag > largest_tag || in.tag > largest_tag)
        return check_largest_tag(out.tag > in.tag ? out.tag : in.tag);
    return lwgrp_comm_sendrecv(out.data.buf, out.data.count, out.data.type, out.rank, out.tag,
                               in.data.buf, in.data.count, in.data.type, in.rank, in.tag,
                               &comm->group, status);
}

int light_sendrecv_replace(const communicator *comm, message out, message in, MPI_Status *status)
{
    int result = pack_data(in.data, &out.data);
    if (result == MPI_SUCCESS)
        result = light_sendrecv(comm, out, in, status);
    free(out.data.buf);
    return result;
}

/* The request takes over `copy`, which may be NULL. */
static int post_exchange(communicator *comm, const message *out, const message *in, void *copy,
                         MPI_Request *handle)
{
    static const request_kind owns_copy = {.release = free};
    light_request *request = NULL;
    int result = new_request(comm, EXCHANGES, &owns_copy, copy, &request);
    if (result != MPI_SUCCESS)
        return result;
    /* A receive that is taken back may have used up a message, so the send is checked first. */
    result = check_message(comm, out);
    if (result == MPI_SUCCESS)
        result = post_message(request, 0, &comm->group, in);
    if (result == MPI_SUCCESS)
        result = post_message(request, 1, &comm->group, out);
    if (result != MPI_SUCCESS)
        lwgrp_request_abandon(&request->parts[0]);
    return hand_over(request, result, handle);
}

int light_isendrecv(communicator *comm, message out, message in, MPI_Request *handle)
{
    return post_exchange(comm, &out, &in, NULL, handle);
}

int light_isendrecv_replace(communicator *comm, message out, message in, MPI_Request *handle)
{
    const int result = pack_data(in.data, &out.data);
    return result == MPI_SUCCESS ? post_exchange(comm, &out, &in, out.data.buf, handle) : result;
}
