/* Checking the arguments of a message, and finding its envelope and its address. */
#ifndef LW_P2P_ARGUMENTS_H
#define LW_P2P_ARGUMENTS_H

#include "comm/comm.h"
#include "group/peers.h"

typedef enum { LW_SENDS, LW_SENDS_SYNCHRONOUSLY, LW_RECEIVES } lw_action;

/* What the caller has asked for. */
typedef struct {
    lw_group *group; /* NULL for the null group */
    lw_envelope envelope;
    int rank;    /* of the other member, or MPI_ANY_SOURCE or MPI_PROC_NULL */
    int address; /* MPI_ANY_SOURCE if it is not known */
    lw_action action;
    void *buf;
    MPI_Count count;
    size_t bytes;
    const lw_type *type;    /* a predefined one, or else `derived` */
    lw_unexpected *claimed; /* the message that a matched probe has found, or NULL */
    lw_type derived;
} lw_message_args;

/* What a function calls the arguments of a message. */
typedef struct {
    const char *buf, *count, *rank, *tag;
} lw_argument_names;

/* Open a call on a group that is private or null. */
static inline bool lw_open_for_messages(lw_call *call, const char *function, const lwgrp_comm *comm)
{
    lw_on_comm(call, function, comm);
    return lw_ok(call) &&
           (!lw_live(call) || call->task.group->family ||
            LW_REFUSE(call, MPI_ERR_COMM,
                      "comm is a borrowed group, but messages need a private one, from "
                      "lwgrp_comm_create"));
}

/* Fill in all the arguments but the data. On the null group, the rank becomes
 * MPI_PROC_NULL. */
static inline bool lw_check_partner(lw_call *call, const lw_argument_names *names, lw_action action,
                                    int rank, int tag, lw_message_args *args)
{
    const lw_view *view = &call->task.whole;
    const bool receives = action == LW_RECEIVES;
    args->action = action;
    args->claimed = NULL;
    args->group = call->task.group;
    args->rank = args->group ? rank : MPI_PROC_NULL;
    if (tag < 0 && !(receives && tag == MPI_ANY_TAG))
        return LW_REFUSE(call, MPI_ERR_TAG, "%s is %d, but must %s", names->tag, tag,
                         receives ? "be MPI_ANY_TAG or not negative" : "not be negative");
    if (args->rank == MPI_PROC_NULL)
        return true;
    const bool anyone = receives && rank == MPI_ANY_SOURCE;
    if (!anyone && (rank < 0 || rank >= view->size))
        return LW_REFUSE(call, MPI_ERR_RANK, "%s is %d, but the group's ranks are 0 to %d",
                         names->rank, rank, view->size - 1);

    args->address =
        anyone ? MPI_ANY_SOURCE : lw_address_for_message(args->group, view->rank, view->size, rank);
    args->envelope.context = lw_context_of_messages(args->group, view->size);
    args->envelope.source = receives ? rank : view->rank;
    args->envelope.tag = tag < 0 ? LW_ANY : tag;
    if (anyone)
        args->envelope.source = LW_ANY;
    return receives || args->address != LW_UNKNOWN_ADDRESS ||
           LW_REFUSE(call, MPI_ERR_GROUP,
                     "%s is %d, whose address rank %d does not know; have the members call "
                     "lwgrp_comm_connect or lwgrp_comm_index first",
                     names->rank, rank, view->rank);
}

static inline bool lw_check_message_data(lw_call *call, const lw_argument_names *names,
                                         const void *buf, MPI_Count count, MPI_Datatype type,
                                         lw_message_args *args)
{
    args->buf = (void *)buf;
    args->count = args->group ? count : 0;
    type = args->group ? lw_type_for_count(count, type) : MPI_BYTE;
    args->type = lw_builtin_type(type);
    if (!args->type) {
        args->type = &args->derived;
        args->derived = lw_packed(NULL, 0).type;
        if (args->group && !lw_check_other_type(call, type, &args->derived))
            return false;
    }
    args->bytes = (size_t)args->count * args->type->size;
    return lw_check_count(call, names->count, args->count, 1, args->type) &&
           (args->rank == MPI_PROC_NULL ||
            lw_check_bytes(call, names->buf, buf, args->bytes, args->type->true_lb));
}

#endif
