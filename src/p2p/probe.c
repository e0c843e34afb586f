/* The probes, and the receives of what a matched probe has found.
 *
 * While a probe looks, the wait loop keeps all that arrives as unexpected.
 */
#include "base/leaks.h"
#include "p2p/operation.h"
#include "sched/wait.h"

#include <lwgrp/messages.h>

/* A message that a matched probe has claimed. It holds its group. */
struct lwgrp_matched {
    lw_unexpected *message;
    lw_group *group;
    lw_envelope envelope;
};

typedef struct {
    lw_request request;
    lw_message_args args;
    lwgrp_message matched; /* to fill, or NULL in a plain probe */
} probe;

static void interrupt(lw_request *request, const lw_error *cause)
{
    *request->error = *cause;
}

static void name_partner(const lw_request *request, char text[LW_PARTNER_TEXT])
{
    lw_name_rank(((const probe *)request)->args.rank, text);
}

static bool found(const probe *p)
{
    lw_group *group = p->args.group;
    lw_envelope envelope = p->args.envelope;
    size_t length = 0;
    if (lw_request_failed(&p->request) || !lw_probe(&group->family->endpoint, &envelope, &length,
                                                    p->matched ? &p->matched->message : NULL))
        return false;
    if (p->matched) {
        p->matched->group = group;
        p->matched->envelope = envelope;
    }
    lw_fill_status(p->args.status, envelope.source, envelope.tag, length);
    return true;
}

static bool wait_for_message(probe *p)
{
    lw_wait wait = {.subject.request = &p->request};
    while (!lw_request_failed(&p->request)) {
        lw_wait_turn(&wait);
        if (found(p))
            return true;
    }
    return false;
}

/* It stops after a while even if other messages go on coming, since it must not wait. */
static bool look_for_message(probe *p)
{
    enum { MOST_POLLS = 1024 };
    for (int polls = 0; polls < MOST_POLLS && !lw_request_failed(&p->request); polls++) {
        const bool moved = lw_engine_poll((lw_subject){&p->request, NULL}, LW_POLL_AND_HELP, false);
        if (found(p))
            return true;
        if (!moved)
            break;
    }
    lw_end_test(false);
    return false;
}

static bool search(probe *p, bool blocks)
{
    lw_endpoint *endpoint = &p->args.group->family->endpoint;
    if (found(p)) {
        lw_engine_give_turn();
        return true;
    }
    lw_event any_message = {.route = LW_FROM_ANYWHERE};
    p->request.awaited = &any_message;
    lw_count_probes(endpoint, 1);
    const bool there = blocks ? wait_for_message(p) : look_for_message(p);
    lw_count_probes(endpoint, -1);
    p->request.awaited = NULL;
    return there;
}

/* `message` is NULL in a plain probe. */
static bool look(lw_call *call, int source, int tag, lwgrp_message *message, MPI_Status *status,
                 bool blocks)
{
    static const lw_argument_names names = {.rank = "source", .tag = "tag"};
    static const lw_request_kind kind = {.interrupt = interrupt, .name_partner = name_partner};
    probe p = {
        .request = {.kind = &kind, .function = call->task.function, .error = &call->task.error},
        .args.status = status};
    if (!lw_check_partner(call, &names, LW_RECEIVES, source, tag, &p.args))
        return false;
    if (p.args.rank == MPI_PROC_NULL) {
        lw_engine_give_turn();
        lw_fill_status(status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
        if (message)
            *message = LWGRP_MESSAGE_NO_PROC;
        return true;
    }
    if (!message)
        return search(&p, blocks);

    p.matched = lw_pool_take(&call->task.error, sizeof *p.matched);
    if (!p.matched)
        return false;
    if (!search(&p, blocks)) {
        lw_pool_give(p.matched, sizeof *p.matched);
        return false;
    }
    lw_group_hold(p.args.group);
    lw_count_alive(LW_MATCHED_MESSAGES, 1);
    *message = p.matched;
    return true;
}

int lwgrp_comm_probe(int source, int tag, const lwgrp_comm *comm, MPI_Status *status)
{
    lw_call call;
    if (lw_open_for_messages(&call, __func__, comm))
        look(&call, source, tag, NULL, status, true);
    return lw_close(&call);
}

int lwgrp_comm_iprobe(int source, int tag, const lwgrp_comm *comm, int *flag, MPI_Status *status)
{
    lw_call call;
    if (lw_open_for_messages(&call, __func__, comm) && lw_given(&call, "flag", flag))
        *flag = look(&call, source, tag, NULL, status, false);
    return lw_close(&call);
}

static bool open_to_match(lw_call *call, const char *function, const lwgrp_comm *comm,
                          lwgrp_message *message)
{
    if (message)
        *message = LWGRP_MESSAGE_NULL;
    return lw_open_for_messages(call, function, comm) && lw_given(call, "message", message);
}

int lwgrp_comm_mprobe(int source, int tag, const lwgrp_comm *comm, lwgrp_message *message,
                      MPI_Status *status)
{
    lw_call call;
    if (open_to_match(&call, __func__, comm, message))
        look(&call, source, tag, message, status, true);
    return lw_close(&call);
}

int lwgrp_comm_improbe(int source, int tag, const lwgrp_comm *comm, int *flag,
                       lwgrp_message *message, MPI_Status *status)
{
    lw_call call;
    if (open_to_match(&call, __func__, comm, message) && lw_given(&call, "flag", flag))
        *flag = look(&call, source, tag, message, status, false);
    return lw_close(&call);
}

/* Open a call on the group of a message, and check the arguments of its receive. */
static bool open_to_receive(lw_call *call, const char *function, const lwgrp_message *message,
                            lw_data data, lw_message_args *args)
{
    static const lw_argument_names names = {.buf = "buf", .count = "count"};
    if (!lw_open(call, function) || !lw_given(call, "message", message) ||
        !(*message || LW_REFUSE(call, MPI_ERR_REQUEST, "message is LWGRP_MESSAGE_NULL")))
        return false;
    args->action = LW_RECEIVES;
    args->rank = MPI_PROC_NULL;
    if (*message != LWGRP_MESSAGE_NO_PROC) {
        args->group = call->task.group = (*message)->group;
        args->claimed = (*message)->message;
        args->envelope = (*message)->envelope;
        args->rank = args->envelope.source;
        args->address = MPI_ANY_SOURCE;
        call->task.whole.comm = args->group->family->comm;
    }
    return lw_check_message_data(call, &names, data.buf, data.count, data.type.handle, args);
}

/* The message keeps the group alive until the call's error has been raised. */
static int close_receive(lw_call *call, lwgrp_message *message, bool is_used_up)
{
    lwgrp_message used = is_used_up ? *message : LWGRP_MESSAGE_NULL;
    if (is_used_up)
        *message = LWGRP_MESSAGE_NULL;
    const int code = lw_close(call);
    if (used && used != LWGRP_MESSAGE_NO_PROC) {
        lw_group *group = used->group;
        lw_count_alive(LW_MATCHED_MESSAGES, -1);
        lw_pool_give(used, sizeof *used);
        lw_group_release(group);
    }
    return code;
}

int lwgrp_mrecv(void *buf, MPI_Count count, MPI_Datatype type, lwgrp_message *message,
                MPI_Status *status)
{
    lw_call call;
    lw_operation operation;
    operation.args = (lw_message_args){.status = status};
    const bool posted = open_to_receive(&call, __func__, message,
                                        (lw_data){buf, count, {.handle = type}}, &operation.args) &&
                        lw_run_operation(&call.task.error, &operation, __func__);
    return close_receive(&call, message, posted);
}

int lwgrp_imrecv(void *buf, MPI_Count count, MPI_Datatype type, lwgrp_message *message,
                 MPI_Status *status, lwgrp_request *request)
{
    lw_call call;
    lw_message_args args = {.status = status};
    if (request)
        *request = LWGRP_REQUEST_NULL;
    if (open_to_receive(&call, __func__, message, (lw_data){buf, count, {.handle = type}}, &args) &&
        lw_given(&call, "request", request))
        *request = lw_submit_operation(&call.task.error, &args, __func__);
    return close_receive(&call, message, lw_ok(&call));
}
