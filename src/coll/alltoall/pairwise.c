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

} pairwise;

static void exchange(lw_op *op, pairwise *s, int i)
{
    const lw_view *view = op->view;
    const lw_data in = lw_block_of(op->error, s->recv, lw_rank_by(view, -i));
    lw_data out = lw_block_of(op->error, s->send, lw_rank_by(view, i));
    if (s->saved) {
        out = lw_packed(s->saved, lw_bytes(&out));
        s->saved += lw_bytes(&out);
    }
    lw_recv_data(op, lw_member(op, lw_rank_by(view, -i)), &in);
    lw_send_data(op, lw_member(op, lw_rank_by(view, i)), &out);
}

static void copy_own(lw_op *op, const pairwise *s)
{
    const lw_data in = lw_block_of(op->error, s->recv, op->view->rank);
    const lw_data out = lw_block_of(op->error, s->send, op->view->rank);
    if (!s->saved)
        lw_copy(op, &in, &out);
}

static lw_next window_step(lw_op *op, void *state, int turn)
{
    pairwise *s = state;
    const int steps = op->view->size - 1;
    if (turn < steps)
        exchange(op, s, turn + 1);
    if (turn + 1 < steps) {
        op->lag = 2 * (unsigned)(s->window - 1);
        return LW_MORE;
    }
    if (turn < steps || steps == 0)
        copy_own(op, s);
    return turn < steps ? LW_MORE : LW_DONE;
}

static lw_next barrier_step(lw_op *op, void *state, int turn)
{
    pairwise *s = state;
    const int i = turn / 2 + 1;
    if (i == op->view->size) {
        copy_own(op, s);
        return LW_DONE;
    }
    if (turn % 2 == 0) {
        lw_recv(op, lw_member(op, lw_rank_by(op->view, i)), NULL, 0);
        lw_send(op, lw_member(op, lw_rank_by(op->view, -i)), NULL, 0);
    } else {
        exchange(op, s, i);
    }
    return LW_MORE;
}

static const char *save(lw_op *op, const lw_layout *layout)
{
    size_t bytes = 0;
    for (int i = 1; i < op->view->size; i++) {
        const lw_data block = lw_block_of(op->error, layout, lw_rank_by(op->view, i));
        bytes += lw_bytes(&block);
    }
    char *saved = lw_alloc(op, bytes);
    char *next = saved;
    for (int i = 1; saved && i < op->view->size; i++) {
        const lw_data block = lw_block_of(op->error, layout, lw_rank_by(op->view, i));
        lw_pack(op, next, &block);
        next += lw_bytes(&block);
    }
    return saved;
}

static lw_phase *start(lw_op *op, lw_step *step, const lw_layout *send, const lw_layout *recv,
                       int window)
{
    pairwise *s = LW_PHASE(op, pairwise, step, .send = send, .recv = recv, .window = window,
                           .saved = send == recv ? save(op, send) : NULL);
    return lw_with_directory(op, (lw_phase *)s);
}

lw_phase *lw_alltoall_pairwise(lw_op *op, const lw_layout *send, const lw_layout *recv, int window)
{
    return start(op, window_step, send, recv, window);
}

lw_phase *lw_alltoall_ring_barrier(lw_op *op, const lw_layout *send, const lw_layout *recv)
{
    return start(op, barrier_step, send, recv, 1);
}
