/* The MPI communicator of a group.
 *
 * Threads that call MPI_Comm_create_group at once need different tags, and no number that a member
 * knows is unique across processes. So the members try tags in an order that all of them know,
 * until every member has been able to reserve the same one. The first try nearly always succeeds.
 *
 * A member's pending tasks stand still while it blocks in MPI. The agreement also makes sure that
 * all members have arrived before any of them blocks.
 */
#include "base/communicator.h"
#include "coll/allgather/directory.h"
#include "coll/allreduce/allreduce.h"
#include "comm/comm.h"

#include <lwgrp/settings.h>

#include <stdlib.h>

/* Open MPI sends on the tag, so it must be none of a family's channels. */
enum { TAGS = LW_MOST_PUBLIC_TAG + 1, WORD_BITS = 32 };

static atomic_uint tags_in_use[TAGS / WORD_BITS];

typedef struct {
    lw_phase phase;
    int *addresses;
    bool borrowed; /* then the one tag that the program has left to the library serves */
    uint64_t draw;
    int tag;
    bool reserved;
    uint8_t agreed;
    lw_fold all_agree;
    lw_reduce_args vote;
} agreement;

static void release_tag(agreement *s)
{
    if (s->reserved)
        atomic_fetch_and(&tags_in_use[s->tag / WORD_BITS], ~(1U << s->tag % WORD_BITS));
    s->reserved = false;
}

static void mix_in(agreement *s, int number)
{
    s->draw = (s->draw + (unsigned)number + 1) * 0x9e3779b97f4a7c15U;
    s->draw ^= s->draw >> 29;
}

static void list_members(lw_task *task, agreement *s)
{
    for (int rank = 0; rank < task->view->size; rank++) {
        const lw_peer member = lw_member(task, rank);
        s->addresses[rank] = member.address;
        mix_in(s, member.address);
        mix_in(s, member.channel);
    }
}

static void try_next_tag(agreement *s)
{
    release_tag(s);
    mix_in(s, 0);
    s->tag = s->borrowed ? LWGRP_MSG_TAG_0 : (int)(s->draw % TAGS);
    const unsigned bit = 1U << s->tag % WORD_BITS;
    s->reserved = s->tag != LWGRP_MSG_TAG_0 &&
                  !(atomic_fetch_or(&tags_in_use[s->tag / WORD_BITS], bit) & bit);
    s->agreed = s->borrowed || s->reserved;
}

static lw_next step(lw_task *task, void *state, int turn)
{
    agreement *s = state;
    if (turn == 0)
        list_members(task, s);
    if (s->agreed)
        return LW_DONE;
    try_next_tag(s);
    s->all_agree = (lw_fold){.kernel = lw_kernels[LW_U8][LW_BAND], .commutes = true};
    s->vote = (lw_reduce_args){
        .in = (char *)&s->agreed, .out = (char *)&s->agreed, .bytes = 1, .fold = &s->all_agree};
    return lw_run(s, task->view->size > 1 ? lw_allreduce_recursive(task, &s->vote) : NULL, LW_MORE);
}

static lw_phase *begin(lw_task *task, void *args)
{
    agreement *s = args;
    s->phase = (lw_phase){.step = step, .view = task->view};
    return lw_with_directory(task, &s->phase);
}

int lwgrp_comm_to_mpicomm(const lwgrp_comm *comm, MPI_Comm *out)
{
    lw_call call;
    lw_error *error = &call.task.error;
    const lw_view *view = &lw_on_comm(&call, __func__, comm)->task.whole;
    if (lw_given(&call, "out", out))
        *out = MPI_COMM_NULL;
    if (!lw_live(&call))
        return lw_close(&call);
    agreement s = {.addresses = lw_malloc(error, (size_t)view->size * sizeof(int)),
                   .borrowed = !call.task.group->family};
    if (s.addresses &&
        lw_launch(&call, &(lw_call_signature){.call = "to_mpicomm"}, begin, &s, sizeof s))
        lw_communicator_of(error, view->comm, view->size, s.addresses, s.tag, out);
    if (lw_ok(&call))
        lw_pass_handler(&call.task.group->handler, *out);
    release_tag(&s);
    free(s.addresses);
    return lw_close(&call);
}
