/* Alltoall in P - 1 steps: step i sends to rank + i and receives from rank - i.
 *
 * Steps go one at a time, or several in flight, or with a light barrier before each: a member
 * tells its next source that it is ready, and waits for that word from its next destination, so no
 * receiver has two senders at once.
 *
 * Cost: P - 1 messages, and no copies unless it is in place.
 */
#include "coll/allgather/directory.h"
#include "coll/alltoall/alltoall.h"

typedef struct {
    lw_phase phase;
    const lw_layout *send, *recv;
    int window;
    const char *saved; /* in place, the blocks yet to be sent, packed in that order */
    int steps;         /* posted so far */
} pairwise;

static void exchange(lw_task *task, pairwise *s, int i)
{
    const lw_view *view = task->view;
    const int from = lw_rank_by(view, -i);
    const int to = lw_rank_by(view, i);
    lw_data out = lw_block_of(&task->error, s->send, to);
    if (s->saved) {
        out = lw_packed(s->saved, lw_bytes(&out));
        s->saved += lw_bytes(&out);
    }
    lw_send_data(task, lw_member(task, to), &out);
    /* An empty block takes no message, or a sparse alltoallv would cost as much as a dense one. */
    const lw_data in = lw_block_of(&task->error, s->recv, from);
    if (s->recv->varied && lw_bytes(&in) > 0)
        lw_recv_into_room(task, lw_member(task, from), &in);
    else
        lw_recv_data(task, lw_member(task, from), &in);
}

static void copy_own(lw_task *task, const pairwise *s)
{
    const lw_data in = lw_block_of(&task->error, s->recv, task->view->rank);
    const lw_data out = lw_block_of(&task->error, s->send, task->view->rank);
    if (!s->saved)
        lw_copy_into_room(task, &in, &out);
}

static lw_next window_step(lw_task *task, void *state, int turn)
{
    pairwise *s = state;
    (void)turn;
    while (s->steps < task->view->size - 1) {
        if (lw_window_is_full(task, 2 * (unsigned)(s->window - 1)))
            return LW_MORE;
        exchange(task, s, ++s->steps);
    }
    copy_own(task, s);
    return LW_DONE;
}

static lw_next barrier_step(lw_task *task, void *state, int turn)
{
    pairwise *s = state;
    const int i = turn / 2 + 1;
    if (i == task->view->size) {
        copy_own(task, s);
        return LW_DONE;
    }
    if (turn % 2 == 0) {
        lw_send(task, lw_member(task, lw_rank_by(task->view, -i)), NULL, 0);
        lw_recv(task, lw_member(task, lw_rank_by(task->view, i)), NULL, 0);
    } else {
        exchange(task, s, i);
    }
    return LW_MORE;
}

static const char *save(lw_task *task, const lw_layout *layout)
{
    size_t bytes = 0;
    for (int i = 1; i < task->view->size; i++) {
        const lw_data block = lw_block_of(&task->error, layout, lw_rank_by(task->view, i));
        bytes += lw_bytes(&block);
    }
    char *saved = lw_alloc(task, bytes);
    char *next = saved;
    for (int i = 1; saved && i < task->view->size; i++) {
        const lw_data block = lw_block_of(&task->error, layout, lw_rank_by(task->view, i));
        lw_pack(task, next, &block);
        next += lw_bytes(&block);
    }
    return saved;
}

static lw_phase *start(lw_task *task, lw_step *step, const lw_layout *send, const lw_layout *recv,
                       int window)
{
    pairwise *s = LW_PHASE(task, pairwise, step, .send = send, .recv = recv, .window = window,
                           .saved = send == recv ? save(task, send) : NULL);
    return lw_with_directory(task, (lw_phase *)s);
}

lw_phase *lw_alltoall_pairwise(lw_task *task, const lw_layout *send, const lw_layout *recv,
                               int window)
{
    return start(task, window_step, send, recv, window);
}

lw_phase *lw_alltoall_ring_barrier(lw_task *task, const lw_layout *send, const lw_layout *recv)
{
    return start(task, barrier_step, send, recv, 1);
}
