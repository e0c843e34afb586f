/* Ranges, lists and named duplicates: groups that are made without a message, from an indexed
 * parent. */
#include "comm/comm.h"

static bool check(lw_call *call, int id, lwgrp_comm *out)
{
    return lw_clear_output(call, "out", out) && lw_check_indexed(call) &&
           ((id >= 0 && id <= LWGRP_MAX_ID) ||
            LW_REFUSE(call, MPI_ERR_ARG, "id is %d, but must be from 0 to %d", id, LWGRP_MAX_ID));
}

/* Takes over the index of `size` members, which may leave out the caller. */
static void make(lw_call *call, lw_index *index, int size, int id, lwgrp_comm *out)
{
    const lw_view *view = &call->task.whole;
    const int rank = lw_index_rank(index, size, view->self.address);
    const lw_group *parent = call->task.group;
    const int channel = lw_channel_for(LW_FOR_ID, id);
    const bool is_below_root = parent->kind == LW_ROOT || parent->kind == LW_SUBSET_OF_ROOT;
    lw_place_by_index(&call->place, rank == MPI_UNDEFINED ? 0 : size, rank, index, channel);
    if (lw_make_comm(&call->task.error, view,
                     is_below_root ? LW_SUBSET_OF_ROOT : LW_SUBSET_OF_CHILD, parent->family,
                     channel, &call->place, index, out)) {
        lw_note_site(out, lw_site_if_checking(call->task.function));
        out->group->context = parent->context;
        atomic_init(&out->group->handler, lw_handler_in(&parent->handler));
    }
}

int lwgrp_comm_range(const lwgrp_comm *comm, int first, int last, int stride, int id,
                     lwgrp_comm *out)
{
    lw_call call;
    if (!check(lw_on_comm(&call, __func__, comm), id, out) ||
        !(stride != 0 || LW_REFUSE(&call, MPI_ERR_ARG, "stride is 0")) ||
        (stride > 0 ? last < first : last > first))
        return lw_close(&call);

    const int size = call.task.whole.size;
    const int64_t steps = ((int64_t)last - first) / stride;
    const int64_t end = first + steps * stride;
    if (first < 0 || first >= size) {
        lw_record(&call.task.error, MPI_ERR_RANK, "first is %d, but the group's ranks are 0 to %d",
                  first, size - 1);
    } else if (end < 0 || end >= size) {
        lw_record(&call.task.error, MPI_ERR_RANK, "last is %d, but the group's ranks are 0 to %d",
                  last, size - 1);
    } else {
        /* A lone member's stride could overflow in a range of this range. */
        lw_index index = lw_index_range(call.task.whole.index, first, steps > 0 ? stride : 1);
        make(&call, &index, (int)steps + 1, id, out);
    }
    return lw_close(&call);
}

int lwgrp_comm_incl(const lwgrp_comm *comm, int n, const int ranks[], int id, lwgrp_comm *out)
{
    lw_call call;
    lw_index index;
    if (check(lw_on_comm(&call, __func__, comm), id, out) &&
        lw_check_list(&call, "n", n, "ranks", ranks, call.task.whole.index, &index) && n > 0)
        make(&call, &index, n, id, out);
    return lw_close(&call);
}

/* It is a range of all the members, whose ids belong to a context that only the name gives. */
int lwgrp_comm_dup_named(const lwgrp_comm *comm, const char *name, lwgrp_comm *out)
{
    lw_call call;
    if (!check(lw_on_comm(&call, __func__, comm), 0, out) || !lw_given(&call, "name", name))
        return lw_close(&call);
    const lw_group *parent = call.task.group;
    lw_index index = lw_index_range(call.task.whole.index, 0, 1);
    make(&call, &index, call.task.whole.size, 0, out);
    if (out->group) {
        /* The members of a dup or a split have different channels. */
        const int channel = lw_is_made_locally(parent) ? parent->channel : LW_ROOT_CHANNEL;
        out->group->kind = LW_SUBSET_OF_CHILD;
        out->group->context = lw_named_context(parent->context, channel, name);
    }
    return lw_close(&call);
}
