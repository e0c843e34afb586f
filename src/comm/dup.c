/* A group on a new channel: each member tells its neighbours the one it has chosen, in one round.
 * If the parent always uses its levels, the neighbours in all its subgroups are told too.
 */
#include "comm/comm.h"
#include "comm/naming.h"
#include "levels/find.h"
#include "sched/message.h"

#include <lwgrp/nonblocking.h>

typedef struct {
    lw_pending_group pending;
    lw_place place;
    bool has_levels;
    lw_tiers tiers; /* the parent's, until the new channels have come */
} arguments;

typedef struct {
    lw_phase phase;
    arguments *a;
} announcement;

/* Where the new group's place has a member, or NULL if that is no neighbour in the whole group. */
static const lw_peer *among_neighbours(const lw_view *view, const arguments *a, lw_peer member)
{
    for (int scale = 0; scale < lw_scales(view->size); scale++)
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
            if (lw_neighbour(view, side, scale).address == member.address)
                return &a->place.far[side][scale];
    return NULL;
}

/* Visit the neighbours in a subgroup: first to exchange channels with those that are not told
 * anyway, and then to copy the channels of the others. */
static void visit(lw_task *task, arguments *a, lw_place *place, bool exchanges)
{
    for (int i = 0; i < 2 * place->known; i++) {
        lw_peer *member = &place->far[i % 2][i / 2];
        const lw_peer *told = among_neighbours(task->view, a, *member);
        if (exchanges && !told) {
            lw_send(task, *member, &a->pending.self, sizeof *member);
            lw_recv(task, *member, member, sizeof *member);
        } else if (!exchanges && told) {
            *member = *told;
        }
    }
}

static void visit_levels(lw_task *task, arguments *a, bool exchanges)
{
    for (lw_hierarchy *tier = a->tiers.of; tier < a->tiers.of + LW_TIERS; tier++)
        for (lw_subgroup which = LW_ON_NODE; which <= LW_IN_LANE && lw_divides(tier); which++)
            visit(task, a, &tier->places[which], exchanges);
}

static lw_next step(lw_task *task, void *state, int turn)
{
    arguments *a = ((announcement *)state)->a;
    const int scales = lw_scales(task->view->size);
    if (turn > 0) {
        visit_levels(task, a, false);
        return LW_DONE;
    }
    for (int scale = 0; scale < scales; scale++)
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
            lw_recv_from(task, side, scale, &a->place.far[side][scale], sizeof(lw_peer));
    for (int scale = 0; scale < scales; scale++)
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
            lw_send_to(task, side, scale, &a->pending.self, sizeof(lw_peer));
    if (!a->has_levels)
        return LW_DONE;
    visit_levels(task, a, true);
    return LW_MORE;
}

static lw_phase *begin(lw_task *task, void *args)
{
    arguments *a = args;
    lw_phase *phase = LW_PHASE(task, announcement, step, .a = a);
    if (a->has_levels)
        phase = lw_sequence(task, lw_find_tiers(task, &a->tiers), phase);
    return lw_with_context(task, phase, &a->pending.context);
}

static void inherit_flags(lw_group *group, const lw_group *parent)
{
    group->may_have_levels = parent->may_have_levels;
    group->shares_memory = parent->shares_memory;
}

static void conclude(lw_error *error, const lw_view *view, void *args, bool quiet)
{
    arguments *a = args;
    if (error->code == LWGRP_SUCCESS)
        lw_settle_context(a->pending.parent, &a->pending.context);
    lw_index index = lw_index_range(view->index, 0, 1);
    lw_finish_group(error, view, &a->pending, &a->place, &index,
                    quiet && error->code != LWGRP_SUCCESS);
    if (a->has_levels)
        lw_give_levels(error, &a->tiers, a->pending.out);
    else if (error->code == LWGRP_SUCCESS && a->pending.out->group)
        inherit_flags(a->pending.out->group, a->pending.parent);
}

static int duplicate(lw_call *call, lwgrp_comm *out)
{
    const lw_view *view = &call->task.whole;
    arguments a;
    call->task.conclude = conclude;
    if (!lw_clear_output(call, "out", out) || !lw_reserve_channel(call, &a.pending, out))
        return lw_close(call);
    a.place.size = view->size;
    a.place.rank = view->rank;
    a.has_levels = call->task.group->may_have_levels && lw_always_uses_levels(&call->task);
    lw_launch(call, &(lw_call_signature){.call = "dup"}, begin, &a, sizeof a);
    return lw_close(call);
}

int lwgrp_comm_dup(const lwgrp_comm *comm, lwgrp_comm *out)
{
    lw_call call;
    const bool borrowed = lw_live(lw_on_comm(&call, __func__, comm)) && !call.task.group->family;
    return borrowed ? lw_copy_comm(&call, comm, out) : duplicate(&call, out);
}

int lwgrp_comm_idup(const lwgrp_comm *comm, lwgrp_comm *out, lwgrp_request *request)
{
    lw_call call;
    return duplicate(lw_start_on_comm(&call, __func__, comm, request), out);
}
