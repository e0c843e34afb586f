/* Blocking, non-blocking and persistent sends and receives on light communicators. */
#ifndef LAYER_MESSAGE_PLAIN_H
#define LAYER_MESSAGE_PLAIN_H

#include "message/buffered.h"
#include "request/request.h"

/* The wrappers pass a constant mode, so the inline functions keep only one branch. */

static inline int light_send(communicator *comm, message m)
{
    if (m.mode == BUFFERED_SEND)
        return send_buffered(comm, &m);
    if (m.tag > largest_tag)
        return check_largest_tag(m.tag);
    return (m.mode == SYNCHRONOUS_SEND ? lwgrp_comm_ssend : lwgrp_comm_send)(
        m.data.buf, m.data.count, m.data.type, m.rank, m.tag, &comm->group);
}

static inline int light_recv(const communicator *comm, message m, MPI_Status *status)
{
    if (m.tag > largest_tag)
        return check_largest_tag(m.tag);
    return lwgrp_comm_recv(m.data.buf, m.data.count, m.data.type, m.rank, m.tag, &comm->group,
                           status);
}

/* Post a message on a group. */
__attribute__((always_inline)) static inline int
post_message(communicator *comm, const lwgrp_comm *group, const message *m, lwgrp_request *request)
{
    const typed_data *d = &m->data;
    *request = LWGRP_REQUEST_NULL;
    if (m->tag > largest_tag)
        return check_largest_tag(m->tag);
    if (m->mode == BUFFERED_SEND) {
        const int result = send_buffered(comm, m);
        *request = result == MPI_SUCCESS ? LWGRP_REQUEST_SENT : LWGRP_REQUEST_NULL;
        return result;
    }
    if (m->mode == RECEIVE)
        return lwgrp_comm_irecv(d->buf, d->count, d->type, m->rank, m->tag, group,
                                MPI_STATUS_IGNORE, request);
    return (m->mode == SYNCHRONOUS_SEND ? lwgrp_comm_issend : lwgrp_comm_isend)(
        d->buf, d->count, d->type, m->rank, m->tag, group, request);
}

__attribute__((always_inline)) static inline int light_post(communicator *comm, message m,
                                                            MPI_Request *handle)
{
    lwgrp_request request;
    const int result = post_message(comm, &comm->group, &m, &request);
    return hand_over(comm, result, request, handle);
}

/* Post a message as a part of an open request. */
int add_message(lwgrp_request whole, communicator *comm, const lwgrp_comm *group, const message *m);

int light_message_init(communicator *comm, message m, MPI_Request *handle);

/* In the _replace forms the two messages have the same data. */
int light_sendrecv(const communicator *comm, message out, message in, MPI_Status *status);
int light_sendrecv_replace(const communicator *comm, message out, message in, MPI_Status *status);
int light_isendrecv(communicator *comm, message out, message in, MPI_Request *handle);
int light_isendrecv_replace(communicator *comm, message out, message in, MPI_Request *handle);

#endif
