#include "p2p/operation.h"

#include "base/leaks.h"
#include "sched/wait.h"

#include <stdio.h>

void lw_fill_status(MPI_Status *status, int source, int tag, size_t bytes)
{
    if (status == MPI_STATUS_IGNORE)
        return;
    status->MPI_SOURCE = source;
    status->MPI_TAG = tag;
    MPI_Status_set_cancelled(status, 0);
    if (bytes <= INT_MAX)
        MPI_Status_set_elements(status, MPI_BYTE, (int)bytes);
    else
        MPI_Status_set_elements_x(status, MPI_BYTE, (MPI_Count)bytes);
}

void lw_fill_cancelled_status(MPI_Status *status)
{
    lw_fill_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    if (status != MPI_STATUS_IGNORE)
        MPI_Status_set_cancelled(status, 1);
}

void lw_name_rank(int rank, char text[LW_PARTNER_TEXT])
{
    snprintf(text, LW_PARTNER_TEXT, rank == MPI_ANY_SOURCE ? "any member" : "rank %d", rank);
}

static lw_endpoint *endpoint_of(const lw_message_args *args)
{
    return &args->group->family->endpoint;
}

static bool has_failed(const lw_transfer *t)
{
    return t->event.result != MPI_SUCCESS || (t->length != t->payload.bytes && !t->withdrawn);
}

/* The packed room ends with a spare element. */
static void unpack(lw_operation *operation)
{
    const lw_message_args *args = &operation->args;
    lw_error error;
    lw_clear_error(&error);
    lw_unpack_prefix(&error, lw_endpoint_loopback(endpoint_of(args)), &args->data,
                     operation->packed, operation->transfer.length,
                     operation->packed + lw_bytes(&args->data));
    operation->transfer.event.result = error.code;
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

/* For an operation whose transfer is done. */
static inline void conclude(lw_operation *operation)
{
    const lw_transfer *t = &operation->transfer;
    if (operation->packed) {
        if (t->receives && !has_failed(t) && !t->withdrawn)
            unpack(operation);
        free(operation->packed);
    }
    if (has_failed(t))
        record_failure(operation->request.error, t);
    if (t->withdrawn)
        lw_fill_cancelled_status(operation->request.status);
    else
        lw_fill_status(operation->request.status, t->envelope.source, t->envelope.tag,
                       has_failed(t) ? 0 : t->length);
}

/* The status is all that says which of several requests has failed. */
static lw_event *advance(lw_request *request)
{
    lw_operation *operation = (lw_operation *)request;
    if (!lw_transfer_done(&operation->transfer))
        return &operation->transfer.event;
    conclude(operation);
    if (request->status != MPI_STATUS_IGNORE)
        request->status->MPI_ERROR = request->error->code;
    return NULL;
}

/* A lack of memory must lose no message, so one that is under way goes on. */
static void interrupt(lw_request *request, const lw_error *cause)
{
    lw_transfer *t = &((lw_operation *)request)->transfer;
    if (cause->code == MPI_ERR_NO_MEM)
        lw_transfer_withdraw(t, cause->code);
    else
        lw_transfer_cancel(t, cause->code);
}

/* A send is on its way from its start, so it is never taken back. */
static void cancel(lw_request *request)
{
    lw_operation *operation = (lw_operation *)request;
    if (operation->args.action == LW_RECEIVES)
        lw_transfer_withdraw(&operation->transfer, MPI_SUCCESS);
}

static void name_partner(const lw_request *request, char text[LW_PARTNER_TEXT])
{
    lw_name_rank(((const lw_operation *)request)->args.rank, text);
}

typedef struct {
    lw_operation operation;
    lw_error error;
} submitted;

/* A pending receive unpacks at its end, and the program may have freed the datatype by then. */
static bool holds_type(const lw_message_args *args)
{
    const lw_type *type = &args->data.type;
    return args->action == LW_RECEIVES && type->derived && !type->dense;
}

static void discard(lw_operation *operation)
{
    if (holds_type(&operation->args))
        MPI_Type_free(&operation->args.data.type.handle);
    lw_pool_give(operation, sizeof(submitted));
}

static void release(lw_request *request)
{
    lw_group *group = request->group;
    discard((lw_operation *)request);
    lw_count_alive(LW_REQUESTS, -1);
    if (group)
        lw_group_release(group);
}

static const lw_request_kind kind = {NULL, advance, interrupt, cancel, name_partner, release};

/* For short data, asking for the type's contents would take longer than the copy. */
static bool uses_rows(lw_error *error, lw_operation *operation, bool waits)
{
    const lw_data *data = &operation->args.data;
    lw_transfer *t = &operation->transfer;
    if (t->payload.bytes <= LW_LONGEST_WHOLE || !(t->receives || (waits && t->event.pipe)) ||
        !lw_find_rows(error, data, &operation->rows))
        return false;
    t->payload.buf = lw_displace(data->buf, data->type.true_lb);
    t->payload.rows = &operation->rows;
    return true;
}

static bool make_packed(lw_error *error, lw_operation *operation)
{
    const lw_message_args *args = &operation->args;
    const size_t bytes = lw_bytes(&args->data);
    const bool receives = args->action == LW_RECEIVES;
    operation->packed = lw_malloc(error, bytes + (receives ? args->data.type.size : 0));
    operation->transfer.payload.buf = operation->packed;
    const lw_data packed = lw_packed(operation->packed, bytes);
    if (!receives)
        lw_copy_data(error, lw_endpoint_loopback(endpoint_of(args)), &packed, &args->data);
    if (error->code != LWGRP_SUCCESS)
        free(operation->packed);
    return error->code == LWGRP_SUCCESS;
}

static inline bool prepare(lw_error *error, lw_operation *operation, const char *function,
                           bool waits)
{
    const lw_message_args *args = &operation->args;
    lw_request *request = &operation->request;
    lw_transfer *t = &operation->transfer;
    request->kind = &kind;
    request->function = function;
    request->group = args->group;
    request->error = error;
    request->status = args->status;
    operation->packed = NULL;
    t->receives = args->action == LW_RECEIVES;
    t->withdrawn = false;
    if (args->rank == MPI_PROC_NULL) {
        lw_event_clear(&t->event, NULL);
        t->envelope = (lw_envelope){.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG};
        t->length = t->payload.bytes = 0;
        return true;
    }

    t->endpoint = endpoint_of(args);
    lw_event_clear(&t->event, args->address == MPI_ANY_SOURCE
                                  ? NULL
                                  : lw_pipe_to(t->endpoint->node, args->address));
    t->payload = (lw_payload){
        .buf = args->data.buf, .bytes = lw_bytes(&args->data), .takes_less = t->receives};
    t->envelope = args->envelope;
    t->channel = LW_NO_CHANNEL;
    t->address = args->address;
    t->synchronous = args->action == LW_SENDS_SYNCHRONOUSLY;
    t->multicast = NULL;
    return args->data.type.dense || t->payload.bytes == 0 || uses_rows(error, operation, waits) ||
           make_packed(error, operation);
}

static inline bool post(lw_error *error, lw_operation *operation, lw_attention attention)
{
    lw_transfer *t = &operation->transfer;
    lw_unexpected *claimed = operation->args.claimed;
    t->attention = attention;
    if (operation->args.rank == MPI_PROC_NULL) {
        lw_transfer_complete(t);
        return true;
    }
    if (claimed ? lw_transfer_post_claimed(error, t, claimed) : lw_transfer_post(error, t))
        return true;
    free(operation->packed);
    return false;
}

static inline lw_attention attention_of_blocking_call(bool may_block)
{
    return may_block && !lw_threaded && !lw_engine_busy() ? LW_WAITS_ONLY : LW_WAITS;
}

static inline void finish(lw_operation *operation)
{
    lw_engine_give_turn();
    if (!lw_transfer_done(&operation->transfer))
        lw_wait_for_event(&operation->request, &operation->transfer.event);
    conclude(operation);
}

bool lw_prepare_operation(lw_error *error, lw_operation *operation, const char *function)
{
    return prepare(error, operation, function, true);
}

bool lw_post_operation(lw_operation *operation, bool may_block)
{
    return post(operation->request.error, operation, attention_of_blocking_call(may_block));
}

void lw_finish_operation(lw_operation *operation)
{
    finish(operation);
}

void lw_drop_operation(lw_operation *operation)
{
    free(operation->packed);
}

bool lw_run_operation(lw_error *error, lw_operation *operation, const char *function)
{
    if (!prepare(error, operation, function, true) ||
        !post(error, operation, attention_of_blocking_call(true)))
        return false;
    finish(operation);
    return true;
}

static void cancel_nothing(lw_request *request)
{
    (void)request;
}

static void release_sent(lw_request *request)
{
    lw_pool_give(request, sizeof *request);
    lw_count_alive(LW_REQUESTS, -1);
}

/* A send that ends at once needs no transfer, no hold on its group, and no engine. Otherwise this
 * gives the null request, and has done nothing but record a lack of memory. */
static inline lw_request *send_at_once(lw_error *error, const lw_message_args *args,
                                       const char *function)
{
    static const lw_request_kind sent = {.cancel = cancel_nothing, .release = release_sent};
    static lw_error no_error;
    if (args->action != LW_SENDS || args->rank == MPI_PROC_NULL || !args->data.type.dense)
        return NULL;
    lw_pipe *pipe = lw_pipe_to(endpoint_of(args)->node, args->address);
    lw_request *request = pipe ? lw_pool_take(error, sizeof *request) : NULL;
    if (!request)
        return NULL;
    *request =
        (lw_request){.kind = &sent, .function = function, .error = &no_error, .finished = true};
    lw_count_alive(LW_REQUESTS, 1);
    if (lw_try_send(pipe, &args->envelope, args->data.buf, lw_bytes(&args->data)))
        return request;
    release_sent(request);
    return NULL;
}

lwgrp_request lw_submit_operation(lw_error *error, const lw_message_args *args,
                                  const char *function)
{
    lw_request *finished = send_at_once(error, args, function);
    if (finished || error->code != LWGRP_SUCCESS)
        return finished;
    submitted *s = lw_pool_take(error, sizeof *s);
    if (!s)
        return LWGRP_REQUEST_NULL;
    lw_operation *operation = &s->operation;
    operation->args = *args;
    MPI_Datatype *type = &operation->args.data.type.handle;
    if (holds_type(args) &&
        !lw_mpi(error, MPI_Type_dup(args->data.type.handle, type), "MPI_Type_dup")) {
        lw_pool_give(s, sizeof *s);
        return LWGRP_REQUEST_NULL;
    }
    if (!prepare(error, operation, function, false) || !post(error, operation, LW_LEAVES)) {
        discard(operation);
        return LWGRP_REQUEST_NULL;
    }
    lw_clear_error(operation->request.error = &s->error);
    if (args->group)
        lw_group_hold(args->group);
    lw_count_alive(LW_REQUESTS, 1);
    lw_engine_submit(&operation->request);
    return &operation->request;
}
