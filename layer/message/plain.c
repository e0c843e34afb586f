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

int add_message(lwgrp_request whole, communicator *comm, const lwgrp_comm *group, const message *m)
{
    lwgrp_request part;
    const int result = post_message(comm, group, m, &part);
    return result == MPI_SUCCESS ? lwgrp_request_add(whole, &part) : result;
}

/* The owner of an exchange, or of a persistent buffered send. */
typedef struct {
    request_owner owner;
    void *copy;   /* or NULL */
    message kept; /* its datatype is held, unless that is null */
} keeper;

static keeper *new_keeper(communicator *comm, void *copy)
{
    keeper *k = new_owner(sizeof *k, comm, false);
    if (k) {
        k->copy = copy;
        k->kept.data.type = MPI_DATATYPE_NULL;
    } else {
        free(copy);
    }
    return k;
}

static void release_keeper(void *data, int error)
{
    keeper *k = data;
    forget_message(&k->kept);
    free(k->copy);
    release_owner(k, error);
}

static int start_buffered(lwgrp_request request, void *data)
{
    keeper *k = data;
    const int result = send_buffered(k->owner.comm, &k->kept);
    return result == MPI_SUCCESS ? lwgrp_request_close(request) : result;
}

static int init_buffered(communicator *comm, const message *m, MPI_Request *handle)
{
    static const lwgrp_request_hooks hooks = {.start = start_buffered, .release = release_keeper};
    keeper *k = new_keeper(comm, NULL);
    const int result = k ? keep_message(comm, m, &k->kept) : refuse_for_memory();
    if (k && result != MPI_SUCCESS)
        release_keeper(k, MPI_SUCCESS);
    return result == MPI_SUCCESS ? hand_over_compound(&hooks, k, handle) : result;
}

int light_message_init(communicator *comm, message m, MPI_Request *handle)
{
    const typed_data *d = &m.data;
    lwgrp_request request = LWGRP_REQUEST_NULL;
    if (m.mode == BUFFERED_SEND)
        return init_buffered(comm, &m, handle);
    int result = check_largest_tag(m.tag);
    if (result == MPI_SUCCESS && m.mode == RECEIVE)
        result = lwgrp_comm_recv_init(d->buf, d->count, d->type, m.rank, m.tag, &comm->group,
                                      MPI_STATUS_IGNORE, &request);
    else if (result == MPI_SUCCESS)
        result = (m.mode == SYNCHRONOUS_SEND ? lwgrp_comm_ssend_init : lwgrp_comm_send_init)(
            d->buf, d->count, d->type, m.rank, m.tag, &comm->group, &request);
    return hand_over(comm, result, request, handle);
}

/* The request takes over `copy`, which may be NULL. */
static int post_exchange(communicator *comm, const message *out, const message *in, void *copy,
                         MPI_Request *handle)
{
    static const lwgrp_request_hooks hooks = {.release = release_keeper};
    keeper *k = new_keeper(comm, copy);
    int result = k ? hand_over_compound(&hooks, k, handle) : refuse_for_memory();
    if (result != MPI_SUCCESS)
        return result;
    /* A receive that is taken back may have used up a message, so the send is checked first. */
    result = check_message(comm, out);
    if (result == MPI_SUCCESS)
        result = add_message(request_of((uintptr_t)*handle), comm, &comm->group, in);
    if (result == MPI_SUCCESS)
        result = add_message(request_of((uintptr_t)*handle), comm, &comm->group, out);
    return close_compound(result, handle);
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
