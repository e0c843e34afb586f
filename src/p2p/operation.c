#include "p2p/operation.h"

#include "p2p/holes.h"
#include "request/wait.h"

#include <stdio.h>

void lw_name_rank(int rank, char text[LW_PARTNER_TEXT])
{
    snprintf(text, LW_PARTNER_TEXT, rank == MPI_ANY_SOURCE ? "any member" : "rank %d", rank);
}

static bool has_failed(const lw_transfer *t)
{
    return t->event.result != MPI_SUCCESS || (t->length != t->payload.bytes && !t->withdrawn);
}

__attribute__((cold)) static void record_failure(lw_error *error, const lw_transfer *t)
{
    if (t->event.result == MPI_ERR_NO_MEM)
        lw_record(error, MPI_ERR_NO_MEM,
                  "out of memory for a message that has come before its receive; it is not lost, "
                  "and this receive has been taken back");
    else if (t->event.result != MPI_SUCCESS)
        lw_record_mpi(error, t->event.result, t->receives ? "a receive" : "a send", true);
    else if (t->length > t->payload.bytes)
        lw_record(error, MPI_ERR_TRUNCATE,
                  "a message of %zu bytes came from rank %d with tag %d, but the receive has room "
                  "for only %zu",
                  t->length, t->envelope.source, t->envelope.tag, t->payload.bytes);
    else
        lw_record(error, MPI_ERR_OTHER, "rank %d failed part-way through its send with tag %d",
                  t->envelope.source, t->envelope.tag);
}

__attribute__((cold, noinline)) static int class_of_failure(const lw_transfer *t)
{
    lw_error error;
    lw_clear_error(&error);
    record_failure(&error, t);
    return error.code;
}

/* For an operation whose transfer is done. Returns whether it has succeeded. */
static inline bool conclude(lw_operation *operation)
{
    lw_transfer *t = &operation->transfer;
    if (operation->holes && t->receives && !has_failed(t) && !t->withdrawn)
        lw_unpack_holes(operation->holes, t);
    return !has_failed(t);
}

static inline lw_event *advance(lw_request *request)
{
    lw_operation *operation = (lw_operation *)request;
    if (!lw_transfer_done(&operation->transfer))
        return &operation->transfer.event;
    if (!conclude(operation))
        request->error = class_of_failure(&operation->transfer);
    return NULL;
}

/* A lack of memory must lose no message, so one that is under way goes on. */
static void interrupt(lw_request *request, const lw_error *cause)
{
    lw_operation *operation = (lw_operation *)request;
    if (cause->code != MPI_ERR_NO_MEM)
        lw_transfer_cancel(&operation->transfer, cause->code);
    else if (!operation->awaits_memory)
        lw_transfer_withdraw(&operation->transfer, cause->code);
}

/* A send is on its way from its start, so it is never taken back. */
static bool cancel(lw_request *request)
{
    lw_transfer *t = &((lw_operation *)request)->transfer;
    if (t->receives)
        lw_transfer_withdraw(t, MPI_SUCCESS);
    return !t->receives;
}

static void name_partner(const lw_request *request, char text[LW_PARTNER_TEXT])
{
    lw_name_rank(((const lw_operation *)request)->rank, text);
}

static inline void describe(const lw_request *request, MPI_Status *status)
{
    const lw_transfer *t = &((const lw_operation *)request)->transfer;
    if (t->receives && !t->withdrawn) {
        lw_fill_status(status, t->envelope.source, t->envelope.tag, has_failed(t) ? 0 : t->length);
        return;
    }
    lw_fill_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    if (t->withdrawn)
        MPI_Status_set_cancelled(status, 1);
}

static void raise_error(const lw_request *request)
{
    lw_error error;
    lw_clear_error(&error);
    record_failure(&error, &((const lw_operation *)request)->transfer);
    lw_raise_for(request, &error);
}

static inline void release(lw_request *request)
{
    if (((lw_operation *)request)->holes)
        lw_free_holes(((lw_operation *)request)->holes);
}

static const lw_request_kind kind = {.advance = advance,
                                     .interrupt = interrupt,
                                     .cancel = cancel,
                                     .name_partner = name_partner,
                                     .describe = describe,
                                     .raise = raise_error,
                                     .release = release};

static inline bool may_use_alias(const lw_transfer *t, const lw_group *group)
{
    return lw_has_aliases(&t->endpoint->wire) &&
           (!t->receives || lw_errors_end_job(t->endpoint->handler, &group->handler));
}

static inline bool prepare(lw_error *error, lw_operation *operation, const lw_message_args *args,
                           lw_attention attention)
{
    lw_transfer *t = &operation->transfer;
    operation->holes = NULL;
    operation->rank = args->rank;
    operation->awaits_memory = false;
    t->receives = args->action == LW_RECEIVES;
    t->withdrawn = false;
    if (args->rank == MPI_PROC_NULL) {
        lw_event_clear(&t->event, NULL);
        t->envelope = (lw_envelope){.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG};
        t->length = t->payload.bytes = 0;
        lw_transfer_complete(t);
        return true;
    }
    t->endpoint = &args->group->family->endpoint;
    lw_event_clear(&t->event, args->address == MPI_ANY_SOURCE
                                  ? NULL
                                  : lw_pipe_to(t->endpoint->node, args->address));
    t->payload = (lw_payload){.buf = args->buf, .bytes = args->bytes, .takes_less = t->receives};
    t->envelope = args->envelope;
    t->channel = LW_NO_CHANNEL;
    t->address = args->address;
    t->attention = attention;
    t->synchronous = args->action == LW_SENDS_SYNCHRONOUSLY;
    t->multicast = NULL;
    t->typed = NULL;
    t->uses_alias = !t->event.pipe && may_use_alias(t, args->group);
    t->context_recurs = lw_is_made_locally(args->group);
    return args->type->dense || args->bytes == 0 ||
           (operation->holes = lw_prepare_holes(error, args, t));
}

/* Until this succeeds, the operation has sent and received nothing. */
static inline bool post(lw_error *error, lw_operation *operation, lw_unexpected *claimed)
{
    lw_transfer *t = &operation->transfer;
    return operation->rank == MPI_PROC_NULL ||
           (claimed ? lw_transfer_post_claimed(error, t, claimed) : lw_transfer_post(error, t));
}

lwgrp_request lw_submit_transfer(lw_error *error, const lw_message_args *args, const char *function,
                                 MPI_Status *status)
{
    lw_operation *operation =
        lw_new_request(error, sizeof *operation, &kind, function, args->group);
    if (!operation)
        return LWGRP_REQUEST_NULL;
    lw_request *request = &operation->request;
    if (!prepare(error, operation, args, LW_LEAVES) || !post(error, operation, args->claimed)) {
        lw_release_request(request);
        return LWGRP_REQUEST_NULL;
    }
    request->status = status;
    if (advance(request)) {
        lw_engine_submit(request);
    } else if (args->action == LW_RECEIVES || request->error != LWGRP_SUCCESS) {
        lw_set_state(request, LWGRP_FINISHED);
    } else {
        lw_release_request(request);
        return LWGRP_REQUEST_SENT;
    }
    return lw_handle_of(request);
}

/* For the last transfer that a blocking call posts. */
static inline lw_attention attention_of_last(void)
{
    return !lw_threaded && !lw_engine_busy() ? LW_WAITS_ONLY : LW_WAITS;
}

static inline void finish(lw_error *error, lw_operation *operation, const char *function,
                          MPI_Status *status)
{
    static const lw_request_kind blocking = {
        .interrupt = interrupt, .name_partner = name_partner, .is_on_stack = true};
    lw_request *request = &operation->request;
    if (!lw_transfer_done(&operation->transfer)) {
        request->kind = &blocking;
        request->function = function;
        lw_wait_for_event(request, &operation->transfer.event);
    }
    if (!conclude(operation))
        record_failure(error, &operation->transfer);
    if (status != MPI_STATUS_IGNORE)
        describe(request, status);
}

bool lw_run_operation(lw_error *error, const lw_message_args *args, const char *function,
                      MPI_Status *status)
{
    lw_operation operation;
    const bool posted = prepare(error, &operation, args, attention_of_last()) &&
                        post(error, &operation, args->claimed);
    lw_count_call(); /* while the message is on its way, this costs no time */
    if (posted)
        finish(error, &operation, function, status);
    release(&operation.request);
    return posted;
}

/* The other half has started, and so cannot be repeated. */
static bool post_second_half(lw_error *error, lw_operation *operation)
{
    lw_wait wait = {.for_any = true, .must_return = true};
    while (!post(error, operation, NULL) && error->code == MPI_ERR_NO_MEM) {
        lw_clear_error(error);
        lw_wait_turn(&wait);
    }
    return error->code == LWGRP_SUCCESS;
}

/* The send is posted first, since another member is waiting for it. But a message to oneself needs
 * no copy if its receive is there. */
static void exchange(lw_error *error, lw_operation *send, lw_operation *receive, bool to_self,
                     const char *function, MPI_Status *status)
{
    receive->awaits_memory = true;
    if (!post(error, to_self ? receive : send, NULL))
        return;
    const bool has_both = post_second_half(error, to_self ? send : receive);
    lw_count_call();
    if (to_self && !has_both)
        lw_transfer_withdraw(&receive->transfer, MPI_SUCCESS);
    if (to_self || has_both)
        finish(error, receive, function, status);
    if (!to_self || has_both)
        finish(error, send, function, MPI_STATUS_IGNORE);
}

void lw_run_sendrecv(lw_error *error, const lw_message_args *out, const lw_message_args *in,
                     const char *function, MPI_Status *status)
{
    lw_operation send;
    lw_operation receive;
    const bool to_self =
        out->rank != MPI_PROC_NULL && out->rank == out->envelope.source && in->rank == out->rank;
    if (prepare(error, &send, out, LW_WAITS)) {
        if (prepare(error, &receive, in, to_self ? LW_WAITS : attention_of_last()))
            exchange(error, &send, &receive, to_self, function, status);
        release(&receive.request);
    }
    release(&send.request);
}
