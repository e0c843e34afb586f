#include "ring/link.h"

void lw_link_round(lw_task *task, int level)
{
    const lw_view *view = task->view;
    lw_place *place = view->place;
    if (!place || place->known > level + 1 || level + 1 >= lw_levels(view->size))
        return;
    place->known = level + 2;
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        if (lw_reaches(view, side, level + 1))
            lw_recv_from(task, side, level, &place->far[side][level + 1], sizeof(lw_peer));
    if (lw_reaches(view, LW_LEFT, level) && lw_reaches(view, LW_RIGHT, level))
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
            lw_send_to(task, side, level, &place->far[lw_opposite(side)][level], sizeof(lw_peer));
}

static lw_next step(lw_task *task, void *state, int level)
{
    (void)state;
    lw_link_round(task, level);
    return level + 2 < lw_levels(task->view->size) ? LW_MORE : LW_DONE;
}

lw_phase *lw_link(lw_task *task)
{
    return lw_stateless_phase(task, step);
}

static lw_phase *begin(lw_task *task, void *args)
{
    (void)args;
    return lw_link(task);
}

lw_call *lw_linked(lw_call *call)
{
    if (lw_live(call))
        lw_launch(call, &(lw_call_signature){.call = "a search for far neighbours"}, begin, NULL,
                  0);
    return call;
}
