/* Allgather in which each member sends its block straight to every other.
 *
 * Cost: P - 1 messages of one block, many in flight at once.
 */
#include "coll/allgather/allgather.h"
#include "coll/allgather/directory.h"

typedef struct {
    lw_phase phase;
    lw_blocks blocks;
    const void *mine;
    char *all;
    int holder;
    int distance; /* of the members that were posted last */
} direct;

static lw_next step(lw_task *task, void *state, int turn)
{
    direct *s = state;
    const lw_view *view = task->view;
    const lw_byte_range own = lw_one_block(&s->blocks, view->rank);
    (void)turn;
    while (s->distance < view->size - 1) {
        if (lw_window_is_full(task, 2 * ((unsigned)lw_limit(LW_WINDOW) - 1)))
            return LW_MORE;
        const int from = lw_rank_by(view, -++s->distance);
        const int to = lw_rank_by(view, s->distance);
        if (own.bytes > 0 && to != s->holder)
            lw_send(task, lw_member(task, to), s->mine, own.bytes);
        const lw_byte_range theirs = lw_one_block(&s->blocks, from);
        if (theirs.bytes > 0 && view->rank != s->holder)
            lw_recv(task, lw_member(task, from), s->all + theirs.start, theirs.bytes);
    }
    lw_copy_bytes(s->all + own.start, s->mine, own.bytes);
    return LW_DONE;
}

lw_phase *lw_allgather_direct(lw_task *task, const lw_blocks *blocks, const void *mine, void *all,
                              int holder)
{
    return lw_with_kept_directory(task, LW_PHASE(task, direct, step, .blocks = *blocks,
                                                 .mine = mine, .all = all, .holder = holder));
}

lw_phase *lw_allgather_best(lw_task *task, const lw_blocks *blocks, const void *mine, void *all)
{
    if (lw_prefers_multicast(task->view, blocks->total / (size_t)blocks->count))
        return lw_allgather_multicast(task, blocks, mine, all);
    if (lw_prefers_direct(task->view, blocks))
        return lw_allgather_direct(task, blocks, mine, all, LW_NO_HOLDER);
    return lw_allgather_brucks(task, blocks, mine, all, LW_RADIX_4);
}
