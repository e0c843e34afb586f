/* Connecting members: each routes its own peer to the ranks that it lists, and asks for theirs.
 *
 * Cost: that of routing 16 bytes for each listed rank, and the answers.
 */
#include "comm/comm.h"
#include "p2p/route.h"

#include <lwgrp/messages.h>

typedef struct {
    lw_phase phase;
    int n;
    const int *ranks;
    lw_items items;
} connecting;

static void introduce(lw_task *task, lw_items *items, int rank)
{
    const lw_view *view = task->view;
    const int ahead = lw_wrap((int64_t)rank - view->rank, view->size);
    if (ahead <= 1 || ahead == view->size - 1)
        return; /* these can always send to each other */
    lw_item *item = lw_add_item(view, items, rank, sizeof(lw_peer));
    *(lw_peer *)lw_contents(item) = view->self;
    lw_peer peer;
    item->asks = !lw_find_peer(view, task->group, rank, &peer);
    if (!item->asks)
        lw_add_connection(&task->error, &task->group->connections, rank, peer);
}

static lw_next step(lw_task *task, void *state, int turn)
{
    connecting *s = state;
    lw_connections **table = &task->group->connections;
    if (turn == 0) {
        lw_reserve_items(task, &s->items, (size_t)s->n * lw_item_size(sizeof(lw_peer)));
        for (int i = 0; i < s->n && !lw_failed(task); i++)
            introduce(task, &s->items, s->ranks[i]);
        return lw_run(s, lw_route_items(task, &s->items, table), LW_MORE);
    }
    for (const lw_item *item = NULL; !lw_failed(task) && (item = lw_next_item(&s->items, item));)
        lw_add_connection(&task->error, table, lw_sender_of(task->view, item),
                          *(const lw_peer *)lw_contents(item));
    return LW_DONE;
}

static lw_phase *begin(lw_task *task, void *args)
{
    connecting *s = args;
    s->phase = (lw_phase){.step = step, .view = task->view};
    /* In an indexed group, and in a ring of three, every member can be reached already. */
    return lw_is_indexed(task->view) || task->view->size <= 3 ? NULL : &s->phase;
}

int lwgrp_comm_connect(lwgrp_comm *comm, int n, const int ranks[])
{
    lw_call call;
    connecting s = {.n = n, .ranks = ranks};
    if (!lw_live(lw_on_comm(&call, __func__, comm)))
        return lw_close(&call);
    if (!comm->group->family)
        lw_record(&call.task.error, MPI_ERR_COMM,
                  "comm is a borrowed group, but messages between members need a private one, from "
                  "lwgrp_comm_create");
    else if (lw_check_ranks(&call, "n", n, "ranks", ranks))
        lw_launch(&call, &(lw_call_signature){.call = "connect"}, begin, &s, sizeof s);
    return lw_close(&call);
}
