#include "ring/link.h"

void lw_link_round(lw_task *task, int scale)
{
    const lw_view *view = task->view;
    lw_place *place = view->place;
    if (!place || place->known > scale + 1 || scale + 1 >= lw_scales(view->size))
        return;
    place->known = scale + 2;
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        if (lw_reaches(view, side, scale + 1))
            lw_recv_from(task, side, scale, &place->far[side][scale + 1], sizeof(lw_peer));
    if (lw_reaches(view, LW_LEFT, scale) && lw_reaches(view, LW_RIGHT, scale))
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
            lw_send_to(task, side, scale, &place->far[lw_opposite(side)][scale], sizeof(lw_peer));
}

static lw_next step(lw_task *task, void *state, int scale)
{
    (void)state;
    lw_link_round(task, scale);
    return scale + 2 < lw_scales(task->view->size) ? LW_MORE : LW_DONE;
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
