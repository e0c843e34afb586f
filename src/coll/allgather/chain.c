/* Bruck's allgather on a chain. It cannot wrap, so the window doubles on both sides: a member
 * passes the blocks that it has from one side on to the other. With empty blocks it is a barrier.
 *
 * Cost: ceil(log2 P) rounds of two messages.
 */
#include "coll/allgather/allgather.h"
#include "ring/link.h"

typedef struct {
    lw_phase phase;
    char *all;
    size_t bytes;
} allgather;

/* The blocks of the member at rank and of those next to it on one side, up to 2^scale in all. */
static lw_data run_from(const lw_view *view, const allgather *s, int rank, lw_side side, int scale)
{
    const int available = side == LW_LEFT ? rank + 1 : view->size - rank;
    const int count = available >> scale > 0 ? 1 << scale : available;
    const int first = side == LW_LEFT ? rank + 1 - count : rank;
    return lw_packed(lw_displace(s->all, (MPI_Aint)((size_t)first * s->bytes)),
                     (size_t)count * s->bytes);
}

static lw_next step(lw_task *task, void *state, int scale)
{
    const lw_view *view = task->view;
    lw_link_round(task, scale);
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++) {
        if (lw_within(view, side, scale)) {
            const lw_data in =
                run_from(view, state, lw_rank_at(view->rank, view->size, side, scale), side, scale);
            const lw_data out = run_from(view, state, view->rank, lw_opposite(side), scale);
            lw_recv_from(task, side, scale, in.buf, lw_bytes(&in));
            lw_send_to(task, side, scale, out.buf, lw_bytes(&out));
        }
    }
    return scale + 1 < lw_scales(view->size) ? LW_MORE : LW_DONE;
}

lw_phase *lw_allgather_chain(lw_task *task, void *all, size_t bytes)
{
    return LW_PHASE(task, allgather, step, .all = all, .bytes = bytes);
}
