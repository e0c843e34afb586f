/* The context spreads as rank 0's block does in an allgather of radix 4, so it keeps pace with the
 * first rounds of a split.
 *
 * Cost: ceil(log4 P) rounds, and one message to each member.
 */
#include "comm/naming.h"

#include "coll/pattern/window.h"
#include "sched/message.h"

typedef struct {
    lw_phase phase;
    lw_context *context;
} spreading;

/* Whether this piece brings rank 0's block to the member at `rank`. */
static bool brings_first(const lw_piece *piece, int64_t rank, int size)
{
    return ((-rank - piece->first) % size + size) % size < piece->count;
}

static lw_next step(lw_task *task, void *state, int round)
{
    lw_context *context = ((spreading *)state)->context;
    const lw_view *view = task->view;
    lw_piece pieces[LW_MOST_PIECES];
    const int n = lw_pieces(view->size, LW_RADIX_4, round, pieces);
    for (const lw_piece *piece = pieces; piece < pieces + n; piece++) {
        if (brings_first(piece, (int64_t)view->rank - piece->hop, view->size))
            lw_send_to(task, lw_opposite(piece->side), piece->scale, context, sizeof *context);
        if (brings_first(piece, view->rank, view->size))
            lw_recv_from(task, piece->side, piece->scale, context, sizeof *context);
    }
    return round + 1 < lw_rounds(view->size, LW_RADIX_4) ? LW_MORE : LW_DONE;
}

static lw_phase *spread(lw_task *task, void *context)
{
    if (task->view->rank == 0)
        *(lw_context *)context = lw_fresh_context(task->view->self.address);
    return task->view->size > 1 ? LW_PHASE(task, spreading, step, .context = context) : NULL;
}

bool lw_agree_on_context(lw_call *call, lw_context *context)
{
    return lw_launch(call, NULL, spread, context, sizeof *context);
}

/* On a channel of its own, the context cannot be taken for one of the other phase's messages. */
lw_phase *lw_with_context(lw_task *task, lw_phase *phase, lw_context *context)
{
    if (!task->group->family || !lw_is_made_locally(task->group))
        return phase;
    lw_view *second = lw_keep(task, &task->whole, sizeof task->whole);
    if (!second)
        return NULL;
    second->self.channel =
        lw_channel_for(LW_FOR_NAMING, lw_number_of_channel(second->self.channel));
    lw_phase *spreading_phase = spread(lw_on_view(task, second), context);
    return lw_side_by_side(lw_on_view(task, &task->whole), phase, spreading_phase);
}

void lw_settle_context(lw_group *parent, lw_context *context)
{
    if (!parent->family || lw_is_made_locally(parent))
        return;
    *context = lw_next_context(parent);
    parent->children++;
}
