/* Allgather by Bruck's algorithm, in radix 2 or 4: each round widens a member's window of blocks
 * by those of its neighbours, as pattern/window.h lays out.
 *
 * Long vectors are gathered where they belong. Short ones go through a rotated copy, in which no
 * message wraps round the end.
 *
 * Cost: ceil(log2 P) rounds of one message, or ceil(log4 P) of three; P - 1 blocks sent.
 */
#include "base/settings.h"
#include "coll/allgather/allgather.h"

typedef struct {
    lw_phase phase;
    lw_block_buffer buffer;
    lw_line line;
    const void *mine;
    int holder;
    char *all; /* where a rotated block buffer is copied in the end */
} allgather;

static inline void receive(lw_task *task, const allgather *s, int n, const lw_piece pieces[])
{
    for (const lw_piece *p = pieces; p < pieces + n && task->view->rank != s->holder; p++)
        lw_recv_blocks(task, p->side, p->scale + s->line.shift, &s->buffer,
                       (int64_t)s->line.own + p->first, p->count);
}

static void post_round(lw_task *task, const allgather *s, int round)
{
    const lw_view *view = task->view;
    const int64_t own = s->line.own;
    /* Sending from the caller's buffer lets the first round start before its block is copied. */
    lw_block_buffer source = s->buffer;
    if (round == 0) {
        source.base = (char *)s->mine;
        source.origin = s->line.own;
    }

    lw_piece pieces[LW_MOST_PIECES];
    const int n = lw_pieces(s->buffer.blocks.count, s->line.radix, round, pieces);
    if (n > 1)
        receive(task, s, n, pieces);
    for (const lw_piece *p = pieces; p < pieces + n; p++)
        if (lw_wrap((int64_t)view->rank - p->hop, view->size) != s->holder)
            lw_send_blocks(task, lw_opposite(p->side), p->scale + s->line.shift, &source,
                           own + p->first - p->hop, p->count);
    if (n == 1)
        receive(task, s, n, pieces);
}

static lw_next step(lw_task *task, void *state, int round)
{
    const allgather *s = state;
    const lw_blocks *blocks = &s->buffer.blocks;
    const int rounds = lw_rounds(blocks->count, s->line.radix);
    if (round < rounds)
        post_round(task, s, round);
    if (round == 0)
        lw_copy_bytes(lw_block_at(&s->buffer, s->line.own), s->mine,
                      lw_run_bytes(blocks, s->line.own, 1));
    if (!s->all)
        return round + 1 < rounds ? LW_MORE : LW_DONE;
    if (round < rounds)
        return LW_MORE;
    const lw_block_buffer whole = lw_whole_buffer(blocks, s->all);
    lw_copy_blocks(&whole, &s->buffer, s->buffer.origin, blocks->count);
    return LW_DONE;
}

lw_phase *lw_allgather_along(lw_task *task, const lw_block_buffer *buffer, lw_line line,
                             const void *mine, int holder)
{
    return LW_PHASE(task, allgather, step, .buffer = *buffer, .line = line, .mine = mine,
                    .holder = holder);
}

lw_phase *lw_allgather_brucks(lw_task *task, const lw_blocks *blocks, const void *mine, void *all,
                              lw_radix radix)
{
    const int size = blocks->count;
    const lw_line line = {task->view->rank, 0, radix};
    if (lw_rounds(size, radix) <= 1 || blocks->total > lw_limit(LW_ROTATE)) {
        const lw_block_buffer whole = lw_whole_buffer(blocks, all);
        return lw_allgather_along(task, &whole, line, mine, LW_NO_HOLDER);
    }
    const lw_block_buffer rotated =
        lw_new_buffer(task, blocks, line.own - lw_final_reach(size, radix), size, false);
    return LW_PHASE(task, allgather, step, .buffer = rotated, .line = line, .mine = mine,
                    .holder = LW_NO_HOLDER, .all = all);
}
