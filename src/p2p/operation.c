#include "p2p/operation.h"

#include "base/leaks.h"
#include "sched/engine.h"
#include "sched/idle.h"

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

static lw_endpoint *endpoint_of(const lw_message_args *args)
{
    return args->group->scope.endpoint;
}

static void copy(lw_error *error, const lw_message_args *args, lw_data to, lw_data from)
{
    lw_copy_data(error, lw_endpoint_loopback(endpoint_of(args)), &to, &from);
}

/* The packed room ends with a spare element. */
static void unpack(lw_error *error, const lw_operation *operation, size_t length)
{
    const lw_message_args *args = &operation->args;
    lw_unpack_prefix(error, lw_endpoint_loopback(endpoint_of(args)), &args->data, operation->packed,
                     length, operation->packed + lw_bytes(&args->data));
}

static bool has_failed(const lw_transfer *t)
{
    return t->result != MPI_SUCCESS || (t->length != t->payload.bytes && !t->withdrawn);
}

__attribute__((cold)) static void record_failure(lw_error *error, const lw_operation *operation)
{
    const lw_transfer *t = &operation->transfer;
    if (t->result == MPI_ERR_NO_MEM)
        lw_record(error, MPI_ERR_NO_MEM,
                  "out of memory for a message that has come before its receive; it is not lost, "
                  "and this %s has been taken back",
                  t->receives ? "receive" : "send");
    else if (t->result != MPI_SUCCESS)
        lw_record_mpi(error, t->result, t->receives ? "a receive" : "a send", true);
    else if (t->length > t->payload.bytes)
        lw_record(error, MPI_ERR_TRUNCATE,
                  "a message of %zu bytes came from rank %d with tag %d, but the receive has room "
                  "for only %zu",
                  t->length, t->envelope.source, t->envelope.tag, t->payload.bytes);
    else
        lw_record(error, MPI_ERR_OTHER, "rank %d failed part-way through its send with tag %d",
                  t->envelope.source, t->envelope.tag);
}

static void conclude_receive(lw_operation *operation)
{
    lw_transfer *t = &operation->transfer;
    MPI_Status *status = operation->args.status;
    lw_error error;
    lw_clear_error(&error);
    if (operation->packed && !has_failed(t) && !t->withdrawn) {
        unpack(&error, operation, t->length);
        t->result = error.code;
    }
    if (has_failed(t))
        record_failure(&error, operation);
    if (t->withdrawn)
        lw_fill_cancelled_status(status);
    else
        lw_fill_status(status, t->envelope.source, t->envelope.tag, has_failed(t) ? 0 : t->length);
    if (operation->is_request && status != MPI_STATUS_IGNORE)
        status->MPI_ERROR = error.code;
}

static lw_transfer *advance(lw_light_request *light)
{
    lw_operation *operation = (lw_operation *)light;
    if (!lw_transfer_done(&operation->transfer))
        return &operation->transfer;
    if (operation->transfer.receives)
        conclude_receive(operation);
    if (operation->packed)
        free(operation->packed);
    light->failed = has_failed(&operation->transfer);
    return NULL;
}

/* A lack of memory must lose no message, so one that is under way goes on. */
static void interrupt(lw_light_request *light, const lw_error *cause)
{
    lw_transfer_withdraw(&((lw_operation *)light)->transfer, cause->code,
                         cause->code != MPI_ERR_NO_MEM);
}

static int raise_failure(lw_light_request *light)
{
    const lw_operation *operation = (lw_operation *)light;
    lw_error error;
    lw_clear_error(&error);
    record_failure(&error, operation);
    return lw_raise(&error, light->function, operation->args.group->family->comm);
}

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
    lw_pool_give(operation, sizeof *operation);
}

static void free_request(lw_light_request *light)
{
    lw_group *group = ((lw_operation *)light)->args.group;
    discard((lw_operation *)light);
    lw_count_alive(LW_REQUESTS, -1);
    if (group)
        lw_group_release(group);
}

static const lw_light_kind kind = {advance, interrupt, raise_failure, free_request};

static bool make_packed(lw_error *error, lw_operation *operation)
{
    const lw_message_args *args = &operation->args;
    const size_t bytes = lw_bytes(&args->data);
    const bool receives = args->action == LW_RECEIVES;
    operation->packed = lw_malloc(error, bytes + (receives ? args->data.type.size : 0));
    operation->transfer.payload.buf = operation->packed;
    if (!receives)
        copy(error, args, lw_packed(operation->packed, bytes), args->data);
    return error->code == LWGRP_SUCCESS;
}

/* A caller that has nothing else to advance gets its message soonest by watching the ring, or by
 * waiting in MPI. */
static bool passes_at_once(lw_transfer *t, bool blocks)
{
    if (!t->receives)
        return t->pipe && !t->synchronous &&
               lw_send_envelope_now(t->pipe, &t->envelope, t->payload.buf, t->payload.bytes);
    const bool alone = blocks && !lw_threaded && !lw_engine_busy() && lw_pipes_pending == 0;
    if (t->pipe)
        return lw_receive_envelope_now(t->pipe, &t->envelope, &t->payload,
                                       alone ? lw_patience() : 1);
    return alone && lw_transport_may_block() && lw_engine_may_block() && t->endpoint->size > 1 &&
           t->address != t->endpoint->address &&
           lw_wire_receive_now(&t->endpoint->wire, t->address, &t->envelope, &t->payload);
}

static bool end_at_once(lw_transfer *t)
{
    t->result = MPI_SUCCESS;
    t->length = t->payload.bytes;
    t->withdrawn = false;
    atomic_init(&t->done, true);
    return true;
}

static inline bool prepare(lw_error *error, lw_operation *operation, const char *function)
{
    const lw_message_args *args = &operation->args;
    lw_transfer *t = &operation->transfer;
    operation->light.kind = &kind;
    operation->light.function = function;
    operation->light.partner = args->rank;
    operation->packed = NULL;
    operation->is_request = false;
    t->receives = args->action == LW_RECEIVES;
    if (args->rank == MPI_PROC_NULL) {
        t->envelope = (lw_envelope){.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG};
        t->payload.bytes = 0;
        t->pipe = NULL;
        return true;
    }

    t->payload = (lw_payload){
        .buf = args->data.buf, .bytes = lw_bytes(&args->data), .takes_less = t->receives};
    t->endpoint = endpoint_of(args);
    t->envelope = args->envelope;
    t->address = args->address;
    t->synchronous = args->action == LW_SENDS_SYNCHRONOUSLY;
    t->pipe = t->address == MPI_ANY_SOURCE ? NULL : lw_pipe_to(t->endpoint->node, t->address);
    if (args->data.type.dense || t->payload.bytes == 0 || make_packed(error, operation))
        return true;
    free(operation->packed);
    return false;
}

static inline bool post(lw_error *error, lw_operation *operation, bool blocks)
{
    lw_transfer *t = &operation->transfer;
    if (operation->args.rank == MPI_PROC_NULL || passes_at_once(t, blocks))
        return end_at_once(t);
    if (lw_transfer_post(error, NULL, t))
        return true;
    free(operation->packed);
    return false;
}

bool lw_prepare_operation(lw_error *error, lw_operation *operation, const char *function)
{
    return prepare(error, operation, function);
}

bool lw_post_operation(lw_error *error, lw_operation *operation)
{
    return post(error, operation, true);
}

void lw_abandon_operation(lw_operation *operation)
{
    free(operation->packed);
}

static void let_mpi_catch_up(void)
{
    if (!lw_transport_is_behind())
        return;
    lw_wait wait = {.must_return = true};
    do
        lw_engine_turn(&wait);
    while (lw_transport_is_behind());
}

void lw_finish_operation(lw_error *error, lw_operation *operation)
{
    if (lw_transfer_done(&operation->transfer))
        advance(&operation->light);
    else
        lw_engine_run_light(&operation->light);
    if (operation->light.failed)
        record_failure(error, operation);
    else if (operation->args.action == LW_SENDS && !operation->transfer.pipe)
        let_mpi_catch_up();
}

void lw_run_operation(lw_error *error, lw_operation *operation, const char *function)
{
    if (prepare(error, operation, function) && post(error, operation, true))
        lw_finish_operation(error, operation);
}

lwgrp_request lw_submit_operation(lw_error *error, const lw_message_args *args,
                                  const char *function)
{
    lw_operation *operation = lw_pool_take(error, sizeof *operation);
    if (!operation)
        return LWGRP_REQUEST_NULL;
    operation->args = *args;
    MPI_Datatype *type = &operation->args.data.type.handle;
    if (holds_type(args) &&
        !lw_mpi(error, MPI_Type_dup(args->data.type.handle, type), "MPI_Type_dup")) {
        lw_pool_give(operation, sizeof *operation);
        return LWGRP_REQUEST_NULL;
    }
    if (!prepare(error, operation, function) || !post(error, operation, false)) {
        discard(operation);
        return LWGRP_REQUEST_NULL;
    }
    if (args->group)
        lw_group_hold(args->group);
    lw_count_alive(LW_REQUESTS, 1);
    operation->is_request = true;
    return lw_engine_submit_light(&operation->light);
}

lw_operation *lw_receive_of(lwgrp_request request)
{
    lw_light_request *light = lw_light_of(request);
    lw_operation *operation = light && light->kind == &kind ? (lw_operation *)light : NULL;
    return operation && operation->args.action == LW_RECEIVES ? operation : NULL;
}
