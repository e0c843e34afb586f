#include "ring/link.h"

void lw_link_round(lw_op *op, int level)
{
    const lw_view *view = op->view;
    lw_place *place = view->place;
    if (!place || place->known > level + 1 || level + 1 >= lw_levels(view->size))
        return;
    place->known = level + 2;
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        if (lw_reaches(view, side, level + 1))
            lw_recv_from(op, side, level, &place->far[side][level + 1], sizeof(lw_peer));
    if (lw_reaches(view, LW_LEFT, level) && lw_reaches(view, LW_RIGHT, level))
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
            lw_send_to(op, side, level, &place->far[lw_opposite(side)][level], sizeof(lw_peer));
}

static lw_next step(lw_op *op, void *state, int level)
{
    (void)state;
    lw_link_round(op, level);
    return level + 2 < lw_levels(op->view->size) ? LW_MORE : LW_DONE;
}

lw_phase *lw_link(lw_op *op)
{
    return lw_keep(op, &(lw_phase){.step = step}, sizeof(lw_phase));
}

static lw_phase *begin(lw_op *op, void *args)
{
    (void)args;
    return lw_link(op);
}

lw_call *lw_linked(lw_call *call)
{
    if (lw_live(call))
        lw_launch(call, &(lw_call_signature){.call = "a search for far neighbours"}, begin, NULL,
                  0);
    return call;
}
