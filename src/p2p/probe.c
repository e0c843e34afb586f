/* The probes, and the receives of what a matched probe has found.
 *
 * While a probe looks, the wait loop keeps all that arrives as unexpected.
 */
#include "p2p/operation.h"
#include "request/wait.h"

#include <lwgrp/messages.h>

/* A message that a matched probe has claimed. It is in the table of requests. */
typedef struct {
    lw_request request;
    lw_unexpected *message;
    lw_envelope envelope;
} matched;

typedef struct {
    lw_request request;
    lw_message_args args;
    lw_error *error;
    MPI_Status *status;
    matched *claim; /* to fill, or NULL in a plain probe */
} probe;

static void interrupt(lw_request *request, const lw_error *cause)
{
    *((probe *)request)->error = *cause;
}

static void name_partner(const lw_request *request, char text[LW_PARTNER_TEXT])
{
    lw_name_rank(((const probe *)request)->args.rank, text);
}

static bool found(const probe *p)
{
    lw_envelope envelope = p->args.envelope;
    size_t length = 0;
    if (p->error->code != LWGRP_SUCCESS || !lw_probe(&p->args.group->family->endpoint, &envelope,
                                                     &length, p->claim ? &p->claim->message : NULL))
        return false;
    if (p->claim)
        p->claim->envelope = envelope;
    lw_fill_status(p->status, envelope.source, envelope.tag, length);
    return true;
}

static bool wait_for_message(probe *p)
{
    lw_wait wait = {.subject.request = &p->request};
    while (p->error->code == LWGRP_SUCCESS) {
        lw_wait_turn(&wait);
        if (found(p))
            return true;
    }
    return false;
}

static bool look_for_message(probe *p)
{
    bool moved = true;
    for (int polls = 0; moved && polls < LW_MOST_POLLS && p->error->code == LWGRP_SUCCESS;
         polls++) {
        moved = lw_test_once(&p->request);
        if (found(p))
            return true;
    }
    lw_end_test(false);
    return false;
}

static bool search(probe *p, bool blocks)
{
    lw_endpoint *endpoint = &p->args.group->family->endpoint;
    if (found(p))
        return true;
    size_t length = 0;
    if (blocks && !p->claim && !lw_engine_busy() &&
        lw_probe_in_mpi(p->error, endpoint, &p->args.envelope, &length)) {
        lw_fill_status(p->status, p->args.envelope.source, p->args.envelope.tag, length);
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
    static const lw_request_kind kind = {
        .interrupt = interrupt, .name_partner = name_partner, .is_on_stack = true};
    static const lw_request_kind of_matched = {.is_matched_message = true};
    probe p;
    p.request.kind = &kind;
    p.request.function = call->task.function;
    p.error = &call->task.error;
    p.status = status;
    p.claim = NULL;
    if (!lw_check_partner(call, &names, LW_RECEIVES, source, tag, &p.args))
        return false;
    lw_count_call();
    if (p.args.rank == MPI_PROC_NULL) {
        lw_fill_status(status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
        if (message)
            *message = LWGRP_MESSAGE_NO_PROC;
        return true;
    }
    if (!message)
        return search(&p, blocks);

    p.claim = lw_new_request(p.error, sizeof *p.claim, &of_matched, NULL, p.args.group);
    if (!p.claim)
        return false;
    lw_set_state(&p.claim->request, LWGRP_MATCHED);
    if (search(&p, blocks))
        *message = (lwgrp_message)lw_handle_of(&p.claim->request);
    else
        lw_release_request(&p.claim->request);
    return *message;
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
    if (!lw_open(call, function) || !lw_given(call, "message", message))
        return false;
    *args = (lw_message_args){.action = LW_RECEIVES, .rank = MPI_PROC_NULL};
    if (*message != LWGRP_MESSAGE_NO_PROC) {
        const matched *m = (matched *)lw_find_request((lwgrp_request)*message);
        if (!m || !m->request.kind->is_matched_message)
            return LW_REFUSE(call, MPI_ERR_REQUEST, "message is %s",
                             *message ? "a message that has been received through another variable"
                                      : "LWGRP_MESSAGE_NULL");
        args->group = call->task.group = m->request.group;
        args->claimed = m->message;
        args->envelope = m->envelope;
        args->rank = args->envelope.source;
        args->address = MPI_ANY_SOURCE;
        call->task.whole.comm = args->group->family->comm;
    }
    return lw_check_message_data(call, &names, data.buf, data.count, data.type.handle, args);
}

/* The message keeps the group alive until the call's error has been raised. */
static int close_receive(lw_call *call, lwgrp_message *message, bool is_used_up)
{
    lw_request *used = is_used_up ? lw_find_request((lwgrp_request)*message) : NULL;
    if (is_used_up)
        *message = LWGRP_MESSAGE_NULL;
    const int code = lw_close(call);
    if (used)
        lw_release_request(used);
    return code;
}

int lwgrp_mrecv(void *buf, MPI_Count count, MPI_Datatype type, lwgrp_message *message,
                MPI_Status *status)
{
    lw_call call;
    lw_message_args args;
    const bool posted =
        open_to_receive(&call, __func__, message, (lw_data){buf, count, {.handle = type}}, &args) &&
        lw_run_operation(&call.task.error, &args, __func__, status);
    return close_receive(&call, message, posted);
}

int lwgrp_imrecv(void *buf, MPI_Count count, MPI_Datatype type, lwgrp_message *message,
                 MPI_Status *status, lwgrp_request *request)
{
    lw_call call;
    lw_message_args args;
    if (request)
        *request = LWGRP_REQUEST_NULL;
    if (open_to_receive(&call, __func__, message, (lw_data){buf, count, {.handle = type}}, &args) &&
        lw_given(&call, "request", request))
        *request = lw_submit_transfer(&call.task.error, &args, __func__, status);
    return close_receive(&call, message, lw_ok(&call));
}
