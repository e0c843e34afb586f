/* Blocking and non-blocking sends and receives on light communicators. */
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

/* Post a message on a group as one part of a request. A buffered send leaves the part null. */
__attribute__((always_inline)) static inline int
post_message(light_request *request, int part, const lwgrp_comm *group, const message *m)
{
    const typed_data *d = &m->data;
    if (m->tag > largest_tag)
        return check_largest_tag(m->tag);
    if (m->mode == BUFFERED_SEND)
        return send_buffered(request->comm, m);
    if (m->mode == RECEIVE)
        return lwgrp_comm_irecv(d->buf, d->count, d->type, m->rank, m->tag, group, &request->status,
                                &request->parts[part]);
    return (m->mode == SYNCHRONOUS_SEND ? lwgrp_comm_issend : lwgrp_comm_isend)(
        d->buf, d->count, d->type, m->rank, m->tag, group, &request->parts[part]);
}

static inline request_role role_for(const message *m)
{
    return m->mode == RECEIVE ? RECEIVES : SENDS;
}

__attribute__((always_inline)) static inline int light_post(communicator *comm, message m,
                                                            MPI_Request *handle)
{
    light_request *request = NULL;
    const int result = new_request(comm, role_for(&m), NULL, NULL, &request);
    if (result != MPI_SUCCESS)
        return result;
    return hand_over(request, post_message(request, 0, &comm->group, &m), handle);
}

/* In the _replace forms the two messages have the same data. */
int light_sendrecv(const communicator *comm, message out, message in, MPI_Status *status);
int light_sendrecv_replace(const communicator *comm, message out, message in, MPI_Status *status);
int light_isendrecv(communicator *comm, message out, message in, MPI_Request *handle);
int light_isendrecv_replace(communicator *comm, message out, message in, MPI_Request *handle);

#endif
