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

static lw_next member_step(lw_task *task, void *state, int turn)
{
    const lw_gather_args *a = ((direct *)state)->a;
    (void)turn;
    (a->gathers ? lw_send_data : lw_recv_data)(task, lw_member(task, a->root), &a->own);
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
        if (a->gathers)
            lw_recv_block(task, lw_member(task, rank), &a->all, rank);
        else
            lw_send_block(task, lw_member(task, rank), &a->all, rank);
    }
    if (!a->in_place) {
        const lw_data block = lw_block_of(&task->error, &a->all, a->root);
        lw_copy(task, a->gathers ? &block : &a->own, a->gathers ? &a->own : &block);
    }
    return LW_DONE;
}

lw_phase *lw_gather_or_scatter_direct(lw_task *task, const lw_gather_args *a)
{
    lw_step *step = task->view->rank == a->root ? root_step : member_step;
    return lw_with_directory(task, LW_PHASE(task, direct, step, .a = a));
}
