/* The entry points that send and receive. */
#include "p2p/operation.h"
#include "request/compound.h"
#include "request/engine.h"

#include <lwgrp/messages.h>

static const lw_argument_names of_send = {"buf", "count", "dest", "tag"};
static const lw_argument_names of_receive = {"buf", "count", "source", "tag"};

/* The arguments that all these calls have. */
typedef struct {
    lw_action action;
    const void *buf;
    MPI_Count count;
    MPI_Datatype type;
    int rank, tag;
} given;

/* Whether the arguments are those of nearly all calls, in which no check can fail. If so, this
 * fills in `args` in half the time of the checks. */
__attribute__((always_inline)) static inline bool is_ordinary(given g, const lwgrp_comm *comm,
                                                              lw_message_args *args)
{
    lw_group *group = comm ? comm->group : NULL;
    if (!group || !group->family || (unsigned)g.rank >= (unsigned)comm->ring.group_size ||
        g.tag < 0 || (uint64_t)g.count > INT_MAX || !g.buf || g.buf == MPI_IN_PLACE ||
        !(args->type = lw_builtin_type(g.type)))
        return false;
    const int rank = comm->ring.group_rank;
    args->group = group;
    args->action = g.action;
    args->rank = g.rank;
    args->address = lw_address_for_message(group, rank, comm->ring.group_size, g.rank);
    args->envelope = (lw_envelope){lw_context_of_messages(group, comm->ring.group_size),
                                   g.action == LW_RECEIVES ? g.rank : rank, g.tag};
    args->buf = (void *)g.buf;
    args->count = g.count;
    args->bytes = (size_t)g.count * args->type->size;
    args->claimed = NULL;
    return args->address != LW_UNKNOWN_ADDRESS;
}

static bool check(lw_call *call, const lw_argument_names *names, given g, lw_message_args *args)
{
    return lw_check_partner(call, names, g.action, g.rank, g.tag, args) &&
           lw_check_message_data(call, names, g.buf, g.count, g.type, args);
}

/* On false, `code` is that of the error, which it has raised. `request` is any pointer in a
 * blocking call. */
__attribute__((noinline)) static bool check_all(const char *function, given g,
                                                const lwgrp_comm *comm, const void *request,
                                                lw_message_args *args, int *code)
{
    lw_call call;
    const bool passed = lw_open_for_messages(&call, function, comm) &&
                        lw_given(&call, "request", request) &&
                        check(&call, g.action == LW_RECEIVES ? &of_receive : &of_send, g, args);
    *code = lw_close(&call);
    return passed;
}

static inline int raise_if_failed(const lw_error *error, const char *function,
                                  const lw_group *group)
{
    if (error->code == LWGRP_SUCCESS)
        return LWGRP_SUCCESS;
    return group ? lw_raise_through(error, function, group->family->comm, &group->handler)
                 : lw_raise(error, function, MPI_COMM_NULL);
}

__attribute__((always_inline)) static inline int run(const char *function, given g,
                                                     const lwgrp_comm *comm, MPI_Status *status)
{
    lw_message_args args;
    lw_error error;
    error.code = LWGRP_SUCCESS;
    if (!is_ordinary(g, comm, &args) && !check_all(function, g, comm, "", &args, &error.code))
        return error.code;
    lw_run_operation(&error, &args, function, status);
    return raise_if_failed(&error, function, args.group);
}

__attribute__((always_inline)) static inline int submit(const char *function, given g,
                                                        const lwgrp_comm *comm, MPI_Status *status,
                                                        lwgrp_request *request)
{
    lw_message_args args;
    lw_error error;
    if (request)
        *request = LWGRP_REQUEST_NULL;
    error.code = LWGRP_SUCCESS;
    if (!(request && is_ordinary(g, comm, &args)) &&
        !check_all(function, g, comm, request, &args, &error.code))
        return error.code;
    *request = lw_submit_operation(&error, &args, function, status);
    return raise_if_failed(&error, function, args.group);
}

/* A persistent request keeps its arguments as they were checked. */
typedef struct {
    lw_compound compound;
    lw_message_args args;
} persistent;

static int start(lw_compound *compound)
{
    const lw_request *whole = &compound->request;
    lw_error error;
    lw_clear_error(&error);
    lw_request *part = lw_find_request(lw_submit_operation(&error, &((persistent *)compound)->args,
                                                           whole->function, MPI_STATUS_IGNORE));
    if (error.code != LWGRP_SUCCESS)
        return raise_if_failed(&error, whole->function, whole->group);
    if (part) {
        lw_drop_handle(part);
        lw_engine_add_part(compound, part);
    }
    lw_engine_close(compound);
    return LWGRP_SUCCESS;
}

static int init(const char *function, given g, const lwgrp_comm *comm, MPI_Status *status,
                lwgrp_request *request)
{
    lw_message_args args = {.derived.handle = MPI_DATATYPE_NULL};
    lw_error error;
    if (request)
        *request = LWGRP_REQUEST_NULL;
    if (!check_all(function, g, comm, request, &args, &error.code))
        return error.code;
    persistent *p = lw_hold_type(&error, &args.derived.handle)
                        ? lw_new_compound(&error, sizeof *p, start, function, args.group)
                        : NULL;
    if (!p) {
        lw_release_type(args.derived.handle);
        return raise_if_failed(&error, function, args.group);
    }
    p->args = args;
    if (args.type == &args.derived)
        p->args.type = &p->args.derived;
    p->compound.held_type = args.derived.handle;
    p->compound.request.status = status;
    *request = lw_handle_of(&p->compound.request);
    return LWGRP_SUCCESS;
}

int lwgrp_comm_send(const void *buf, MPI_Count count, MPI_Datatype type, int dest, int tag,
                    const lwgrp_comm *comm)
{
    return run(__func__, (given){LW_SENDS, buf, count, type, dest, tag}, comm, MPI_STATUS_IGNORE);
}

int lwgrp_comm_ssend(const void *buf, MPI_Count count, MPI_Datatype type, int dest, int tag,
                     const lwgrp_comm *comm)
{
    return run(__func__, (given){LW_SENDS_SYNCHRONOUSLY, buf, count, type, dest, tag}, comm,
               MPI_STATUS_IGNORE);
}

int lwgrp_comm_recv(void *buf, MPI_Count count, MPI_Datatype type, int source, int tag,
                    const lwgrp_comm *comm, MPI_Status *status)
{
    return run(__func__, (given){LW_RECEIVES, buf, count, type, source, tag}, comm, status);
}

int lwgrp_comm_isend(const void *buf, MPI_Count count, MPI_Datatype type, int dest, int tag,
                     const lwgrp_comm *comm, lwgrp_request *request)
{
    return submit(__func__, (given){LW_SENDS, buf, count, type, dest, tag}, comm, MPI_STATUS_IGNORE,
                  request);
}

int lwgrp_comm_issend(const void *buf, MPI_Count count, MPI_Datatype type, int dest, int tag,
                      const lwgrp_comm *comm, lwgrp_request *request)
{
    return submit(__func__, (given){LW_SENDS_SYNCHRONOUSLY, buf, count, type, dest, tag}, comm,
                  MPI_STATUS_IGNORE, request);
}

int lwgrp_comm_irecv(void *buf, MPI_Count count, MPI_Datatype type, int source, int tag,
                     const lwgrp_comm *comm, MPI_Status *status, lwgrp_request *request)
{
    return submit(__func__, (given){LW_RECEIVES, buf, count, type, source, tag}, comm, status,
                  request);
}

int lwgrp_comm_send_init(const void *buf, MPI_Count count, MPI_Datatype type, int dest, int tag,
                         const lwgrp_comm *comm, lwgrp_request *request)
{
    return init(__func__, (given){LW_SENDS, buf, count, type, dest, tag}, comm, MPI_STATUS_IGNORE,
                request);
}

int lwgrp_comm_ssend_init(const void *buf, MPI_Count count, MPI_Datatype type, int dest, int tag,
                          const lwgrp_comm *comm, lwgrp_request *request)
{
    return init(__func__, (given){LW_SENDS_SYNCHRONOUSLY, buf, count, type, dest, tag}, comm,
                MPI_STATUS_IGNORE, request);
}

int lwgrp_comm_recv_init(void *buf, MPI_Count count, MPI_Datatype type, int source, int tag,
                         const lwgrp_comm *comm, MPI_Status *status, lwgrp_request *request)
{
    return init(__func__, (given){LW_RECEIVES, buf, count, type, source, tag}, comm, status,
                request);
}

int lwgrp_comm_sendrecv(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, int dest,
                        int sendtag, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                        int source, int recvtag, const lwgrp_comm *comm, MPI_Status *status)
{
    static const lw_argument_names of_out = {"sendbuf", "sendcount", "dest", "sendtag"};
    static const lw_argument_names of_in = {"recvbuf", "recvcount", "source", "recvtag"};
    lw_call call;
    lw_message_args out;
    lw_message_args in;
    if (lw_open_for_messages(&call, __func__, comm) &&
        check(&call, &of_out, (given){LW_SENDS, sendbuf, sendcount, sendtype, dest, sendtag},
              &out) &&
        check(&call, &of_in, (given){LW_RECEIVES, recvbuf, recvcount, recvtype, source, recvtag},
              &in))
        lw_run_sendrecv(&call.task.error, &out, &in, __func__, status);
    return lw_close(&call);
}
