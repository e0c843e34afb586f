#include "comm/comm.h"

#include "logring/logring.h"

static inline void show(lw_call *call, const lwgrp_comm *comm, lw_endpoint *endpoint)
{
    lw_group *group = comm->group;
    lw_view *view = &call->task.whole;
    call->task.group = group;
    view->comm = comm->ring.comm;
    view->endpoint = endpoint;
    view->scope = group->kind == LW_SUBSET_OF_CHILD && group->family ? &group->context : NULL;
    view->size = comm->ring.group_size;
    view->rank = comm->ring.group_rank;
    view->self = (lw_peer){comm->ring.comm_rank, group->channel};
    view->wraps = true;
    view->shares_memory = group->shares_memory;
    view->subgroup = LW_NO_SUBGROUP;
    view->other_lanes = 0;
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++) {
        view->addresses[side] = lw_group_addresses(group, side);
        view->channels[side] = lw_group_channels(group, side);
    }
    view->place = NULL;
    view->index = &group->index;
}

__attribute__((noinline)) static lw_call *open_without_family(lw_call *call, const char *function,
                                                              const lwgrp_comm *comm)
{
    if (lw_open(call, function) && (comm || LW_REFUSE(call, MPI_ERR_COMM, "comm is NULL")) &&
        comm->group) {
        show(call, comm, lw_endpoint_of(comm->ring.comm));
        lw_use_public_tag(call);
    }
    return call;
}

lw_call *lw_on_comm(lw_call *call, const char *function, const lwgrp_comm *comm)
{
    if (!comm || !comm->group || !comm->group->family)
        return open_without_family(call, function, comm);
    lw_clear_call(call, function);
    show(call, comm, &comm->group->family->endpoint);
    return call;
}

lw_call *lw_start_on_comm(lw_call *call, const char *function, const lwgrp_comm *comm,
                          lwgrp_request *request)
{
    lw_on_comm(call, function, comm);
    if (lw_given(call, "request", request))
        *request = LWGRP_REQUEST_NULL;
    if (lw_live(call) && !call->task.group->family)
        lw_record(&call->task.error, MPI_ERR_COMM,
                  "comm is a borrowed group, but non-blocking calls need a private one, from "
                  "lwgrp_comm_create");
    call->request = request;
    return call;
}

lwgrp_comm lw_null_comm(void)
{
    return (lwgrp_comm){lw_null_chain(), lw_null_lists(), NULL};
}

bool lw_clear_output(lw_call *call, const char *name, lwgrp_comm *out)
{
    if (lw_given(call, name, out))
        *out = lw_null_comm();
    return lw_live(call);
}

bool lw_make_comm(lw_error *error, const lw_view *view, lw_group_kind kind, lw_family *family,
                  int channel, const lw_place *place, lw_index *index, lwgrp_comm *out)
{
    lw_group *group = error->code == LWGRP_SUCCESS && place->size > 0
                          ? lw_group_new(error, kind, family, family ? channel : 0, place)
                          : NULL;
    if (!group) {
        if (index)
            lw_index_release(index);
        return false;
    }
    if (index)
        group->index = *index;
    const lw_view shown = lw_view_of((lw_place *)place, view, view->self);
    const int entries = group->scales + 1;
    *out = (lwgrp_comm){
        lw_chain_of(&shown),
        {entries, entries, lw_group_addresses(group, LW_LEFT), lw_group_addresses(group, LW_RIGHT)},
        group};
    return true;
}

void lw_give_levels(lw_error *error, const lw_tiers *tiers, lwgrp_comm *out)
{
    lw_group *group = error->code == LWGRP_SUCCESS ? out->group : NULL;
    if (!group || !group->may_have_levels || lw_give_tiers(error, group, tiers))
        return;
    /* The other members have the group, and may send on its channel. */
    group->broken = true;
    lw_group_release(group);
    *out = lw_null_comm();
}

bool lw_reserve_channel(lw_call *call, lw_pending_group *pending, lwgrp_comm *out)
{
    *pending = (lw_pending_group){.parent = call->task.group,
                                  .family = call->task.group->family,
                                  .self = call->task.whole.self,
                                  .site = lw_site_if_checking(call->task.function),
                                  .out = out};
    if (pending->family &&
        !lw_channel_take(&call->task.error, pending->family, &pending->self.channel))
        return false;
    pending->handler = lw_handler_in(&pending->parent->handler);
    return true;
}

void lw_finish_group(lw_error *error, const lw_view *parent, const lw_pending_group *pending,
                     const lw_place *place, lw_index *index, bool unknown)
{
    if (lw_make_comm(error, parent, LW_CHILD, pending->family, pending->self.channel, place, index,
                     pending->out)) {
        lw_note_site(pending->out, pending->site);
        pending->out->group->context = pending->context;
        atomic_init(&pending->out->group->handler, pending->handler);
        return;
    }
    lw_handler_release(pending->handler);
    if (unknown)
        lw_channel_give(pending->family, pending->self.channel);
}
