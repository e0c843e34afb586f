#include "p2p/arguments.h"

#include "comm/comm.h"
#include "group/peers.h"

bool lw_open_for_messages(lw_call *call, const char *function, const lwgrp_comm *comm)
{
    lw_on_comm(call, function, comm);
    return lw_ok(call) &&
           (!lw_live(call) || call->task.group->family ||
            LW_REFUSE(call, MPI_ERR_COMM,
                      "comm is a borrowed group, but messages need a private one, from "
                      "lwgrp_comm_create"));
}

bool lw_check_partner(lw_call *call, const lw_argument_names *names, lw_action action, int rank,
                      int tag, lw_message_args *args)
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

    args->address = anyone ? MPI_ANY_SOURCE : lw_address_for_message(view, args->group, rank);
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

bool lw_check_message_data(lw_call *call, const lw_argument_names *names, const void *buf,
                           MPI_Count count, MPI_Datatype type, lw_message_args *args)
{
    lw_data *data = &args->data;
    if (!args->group) {
        *data = lw_packed(NULL, 0);
        return true;
    }
    data->buf = (void *)buf;
    data->count = count;
    return lw_check_type(call, lw_type_for_count(count, type), &data->type) &&
           lw_check_count(call, names->count, count, 1, &data->type) &&
           (args->rank == MPI_PROC_NULL ||
            lw_check_bytes(call, names->buf, buf, lw_bytes(data), data->type.true_lb));
}
