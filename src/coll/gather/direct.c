/* Gather or scatter with each block going straight between its member and the root.
 *
 * Cost: P - 1 messages at the root, many in flight at once.
 */
#include "coll/allgather/directory.h"
#include "coll/gather/gather.h"

enum { MOST_IN_FLIGHT = 128 };

typedef struct {
    lw_phase phase;
    const lw_gather_args *a;
    int distance; /* of the member that was posted last */
} direct;

/* A receiver with room cannot know that its block is empty, so then an empty message tells it. */
static inline void send_block(lw_task *task, const lw_gather_args *a, lw_peer member,
                              const lw_data *block)
{
    if (a->takes_less && lw_bytes(block) == 0)
        lw_send(task, member, NULL, 0);
    else
        lw_send_data(task, member, block);
}

static inline void receive_block(lw_task *task, const lw_gather_args *a, lw_peer member,
                                 const lw_data *room)
{
    if (a->takes_less)
        lw_recv_into_room(task, member, room);
    else
        lw_recv_data(task, member, room);
}

static lw_next member_step(lw_task *task, void *state, int turn)
{
    const lw_gather_args *a = ((direct *)state)->a;
    const lw_peer root = lw_member(task, a->root);
    (void)turn;
    if (a->gathers)
        send_block(task, a, root, &a->own);
    else
        receive_block(task, a, root, &a->own);
    return LW_DONE;
}

static lw_next root_step(lw_task *task, void *state, int turn)
{
    direct *s = state;
    const lw_gather_args *a = s->a;
    (void)turn;
    while (s->distance < task->view->size - 1) {
        if (lw_window_is_full(task, MOST_IN_FLIGHT - 1))
            return LW_MORE;
        const int rank = lw_rank_by(task->view, ++s->distance);
        if (a->relayed && a->relayed[rank])
            continue;
        const lw_data block = lw_block_of(&task->error, &a->all, rank);
        const lw_peer member = lw_member(task, rank);
        if (a->gathers)
            receive_block(task, a, member, &block);
        else
            send_block(task, a, member, &block);
    }
    if (!a->in_place) {
        const lw_data block = lw_block_of(&task->error, &a->all, a->root);
        lw_copy_into_room(task, a->gathers ? &block : &a->own, a->gathers ? &a->own : &block);
    }
    return LW_DONE;
}

lw_phase *lw_gather_or_scatter_direct(lw_task *task, const lw_gather_args *a)
{
    lw_step *step = task->view->rank == a->root ? root_step : member_step;
    return lw_with_directory(task, LW_PHASE(task, direct, step, .a = a));
}
