/* The probes. While one looks, the wait loop keeps all that arrives as unexpected. */
#include "p2p/operation.h"
#include "sched/engine.h"

#include <lwgrp/messages.h>

typedef struct {
    lw_light_request light; /* first, so that a pointer to it is one to the probe */
    lw_error *error;
} probe;

static void interrupt(lw_light_request *light, const lw_error *cause)
{
    *((probe *)light)->error = *cause;
}

static bool found(const lw_message_args *args)
{
    lw_envelope envelope = args->envelope;
    size_t length = 0;
    if (!lw_endpoint_probe(args->group->scope.endpoint, &envelope, &length))
        return false;
    lw_fill_status(args->status, envelope.source, envelope.tag, length);
    return true;
}

static bool wait_for_message(lw_call *call, const lw_message_args *args)
{
    static const lw_light_kind kind = {.interrupt = interrupt};
    probe p = {{.kind = &kind, .function = call->task.function, .partner = args->rank},
               &call->task.error};
    lw_transfer never = {.endpoint = args->group->scope.endpoint};
    lw_wait wait = {.transfer = &never, .light = &p.light};
    do
        lw_engine_turn(&wait);
    while (lw_ok(call) && !found(args));
    return lw_ok(call);
}

/* It stops after a while even if other messages go on coming, since it must not wait. */
static bool look_for_message(lw_call *call, const lw_message_args *args)
{
    enum { MOST_POLLS = 1024 };
    for (int polls = 0;
         polls < MOST_POLLS && lw_transport_poll(&call->task.error, NULL, false) && lw_ok(call);
         polls++) {
        if (lw_engine_busy())
            lw_engine_drain(NULL);
        if (found(args))
            return true;
    }
    lw_engine_test_many(1);
    return lw_ok(call) && found(args);
}

static bool look(lw_call *call, int source, int tag, MPI_Status *status, bool blocks)
{
    static const lw_argument_names names = {.rank = "source", .tag = "tag"};
    lw_message_args args = {.status = status};
    if (!lw_check_partner(call, &names, LW_RECEIVES, source, tag, &args))
        return false;
    if (args.rank == MPI_PROC_NULL) {
        lw_fill_status(status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
        return true;
    }
    if (found(&args))
        return true;
    lw_endpoint_count_probes(args.group->scope.endpoint, 1);
    const bool there = (blocks ? wait_for_message : look_for_message)(call, &args);
    lw_endpoint_count_probes(args.group->scope.endpoint, -1);
    return there;
}

int lwgrp_comm_probe(int source, int tag, const lwgrp_comm *comm, MPI_Status *status)
{
    lw_call call;
    if (lw_open_for_messages(&call, __func__, comm))
        look(&call, source, tag, status, true);
    return lw_close(&call);
}

int lwgrp_comm_iprobe(int source, int tag, const lwgrp_comm *comm, int *flag, MPI_Status *status)
{
    lw_call call;
    if (lw_open_for_messages(&call, __func__, comm) && lw_given(&call, "flag", flag))
        *flag = look(&call, source, tag, status, false);
    return lw_close(&call);
}
