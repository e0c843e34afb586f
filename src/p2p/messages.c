/* The entry points that send and receive. */
#include "p2p/sendrecv.h"

#include <lwgrp/messages.h>

static const lw_argument_names of_send = {"buf", "count", "dest", "tag"};
static const lw_argument_names of_receive = {"buf", "count", "source", "tag"};

/* The arguments that all these calls have. */
typedef struct {
    const void *buf;
    MPI_Count count;
    MPI_Datatype type;
    int rank, tag;
    MPI_Status *status;
} message;

__attribute__((always_inline)) static inline bool check(lw_call *call,
                                                        const lw_argument_names *names,
                                                        lw_action action, const message *m,
                                                        lw_message_args *args)
{
    args->status = m->status;
    return lw_check_partner(call, names, action, m->rank, m->tag, args) &&
           lw_check_message_data(call, names, m->buf, m->count, m->type, args);
}

static inline const lw_argument_names *names_for(lw_action action)
{
    return action == LW_RECEIVES ? &of_receive : &of_send;
}

__attribute__((always_inline)) static inline int run(const char *function, lw_action action,
                                                     const message *m, const lwgrp_comm *comm)
{
    lw_call call;
    lw_operation operation;
    if (lw_open_for_messages(&call, function, comm) &&
        check(&call, names_for(action), action, m, &operation.args))
        lw_run_operation(&call.task.error, &operation, function);
    return lw_close(&call);
}

__attribute__((always_inline)) static inline int submit(const char *function, lw_action action,
                                                        const message *m, const lwgrp_comm *comm,
                                                        lwgrp_request *request)
{
    lw_call call;
    lw_message_args args;
    if (request)
        *request = LWGRP_REQUEST_NULL;
    if (lw_open_for_messages(&call, function, comm) && lw_given(&call, "request", request) &&
        check(&call, names_for(action), action, m, &args))
        *request = lw_submit_operation(&call.task.error, &args, function);
    return lw_close(&call);
}

int lwgrp_comm_send(const void *buf, MPI_Count count, MPI_Datatype type, int dest, int tag,
                    const lwgrp_comm *comm)
{
    return run(__func__, LW_SENDS, &(message){buf, count, type, dest, tag, MPI_STATUS_IGNORE},
               comm);
}

int lwgrp_comm_ssend(const void *buf, MPI_Count count, MPI_Datatype type, int dest, int tag,
                     const lwgrp_comm *comm)
{
    return run(__func__, LW_SENDS_SYNCHRONOUSLY,
               &(message){buf, count, type, dest, tag, MPI_STATUS_IGNORE}, comm);
}

int lwgrp_comm_recv(void *buf, MPI_Count count, MPI_Datatype type, int source, int tag,
                    const lwgrp_comm *comm, MPI_Status *status)
{
    return run(__func__, LW_RECEIVES, &(message){buf, count, type, source, tag, status}, comm);
}

int lwgrp_comm_isend(const void *buf, MPI_Count count, MPI_Datatype type, int dest, int tag,
                     const lwgrp_comm *comm, lwgrp_request *request)
{
    return submit(__func__, LW_SENDS, &(message){buf, count, type, dest, tag, MPI_STATUS_IGNORE},
                  comm, request);
}

int lwgrp_comm_issend(const void *buf, MPI_Count count, MPI_Datatype type, int dest, int tag,
                      const lwgrp_comm *comm, lwgrp_request *request)
{
    return submit(__func__, LW_SENDS_SYNCHRONOUSLY,
                  &(message){buf, count, type, dest, tag, MPI_STATUS_IGNORE}, comm, request);
}

int lwgrp_comm_irecv(void *buf, MPI_Count count, MPI_Datatype type, int source, int tag,
                     const lwgrp_comm *comm, MPI_Status *status, lwgrp_request *request)
{
    return submit(__func__, LW_RECEIVES, &(message){buf, count, type, source, tag, status}, comm,
                  request);
}

int lwgrp_comm_sendrecv(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, int dest,
                        int sendtag, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                        int source, int recvtag, const lwgrp_comm *comm, MPI_Status *status)
{
    static const lw_argument_names of_out = {"sendbuf", "sendcount", "dest", "sendtag"};
    static const lw_argument_names of_in = {"recvbuf", "recvcount", "source", "recvtag"};
    lw_call call;
    lw_operation send;
    lw_operation receive;
    if (lw_open_for_messages(&call, __func__, comm) &&
        check(&call, &of_out, LW_SENDS,
              &(message){sendbuf, sendcount, sendtype, dest, sendtag, MPI_STATUS_IGNORE},
              &send.args) &&
        check(&call, &of_in, LW_RECEIVES,
              &(message){recvbuf, recvcount, recvtype, source, recvtag, status}, &receive.args))
        lw_run_sendrecv(&call.task.error, &send, &receive,
                        dest == call.task.whole.rank && source == dest, __func__);
    return lw_close(&call);
}
