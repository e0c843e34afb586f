/* Allgather in which each member writes its block once, for all the others to read.
 *
 * Cost: one round of P - 1 messages. In shared memory, one block written and P - 1 read.
 */
#include "coll/allgather/allgather.h"
#include "coll/allgather/directory.h"

typedef struct {
    lw_phase phase;
    lw_blocks blocks;
    const void *mine;
    char *all;
} allgather;

static lw_next step(lw_task *task, void *state, int turn)
{
    const allgather *s = state;
    const lw_view *view = task->view;
    const lw_byte_range own = lw_one_block(&s->blocks, view->rank);
    lw_peer *readers = lw_alloc(task, (size_t)view->size * sizeof *readers);
    (void)turn;
    if (!readers)
        return LW_DONE;
    for (int distance = 1; distance < view->size; distance++) {
        const int from = lw_rank_by(view, -distance);
        const lw_byte_range theirs = lw_one_block(&s->blocks, from);
        if (theirs.bytes > 0)
            lw_recv(task, lw_member(task, from), s->all + theirs.start, theirs.bytes);
        readers[distance - 1] = lw_member(task, lw_rank_by(view, distance));
    }
    if (own.bytes > 0)
        lw_send_to_many(task, readers, view->size - 1, s->mine, own.bytes);
    lw_copy_bytes(s->all + own.start, s->mine, own.bytes);
    return LW_DONE;
}

lw_phase *lw_allgather_multicast(lw_task *task, const lw_blocks *blocks, const void *mine,
                                 void *all)
{
    return lw_with_kept_directory(
        task, LW_PHASE(task, allgather, step, .blocks = *blocks, .mine = mine, .all = all));
}
