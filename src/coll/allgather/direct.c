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
    const lw_allgather_args *layouts; /* if not NULL, these stand in for `all` */
    int holder;
    int distance; /* of the members that were posted last */
} direct;

static void exchange_in_layouts(lw_task *task, const direct *s, int to, int from)
{
    const lw_data mine =
        s->mine ? lw_packed(s->mine, lw_bytes(&s->layouts->mine)) : s->layouts->mine;
    const lw_data theirs = lw_block_of(&task->error, &s->layouts->recv, from);
    lw_send_data(task, lw_member(task, to), &mine);
    lw_recv_data(task, lw_member(task, from), &theirs);
}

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
        if (s->layouts) {
            exchange_in_layouts(task, s, to, from);
            continue;
        }
        if (own.bytes > 0 && to != s->holder)
            lw_send(task, lw_member(task, to), s->mine, own.bytes);
        const lw_byte_range theirs = lw_one_block(&s->blocks, from);
        if (theirs.bytes > 0 && view->rank != s->holder)
            lw_recv(task, lw_member(task, from), s->all + theirs.start, theirs.bytes);
    }
    if (!s->layouts) {
        lw_copy_bytes(s->all + own.start, s->mine, own.bytes);
    } else if (!s->layouts->in_place) {
        const lw_data place = lw_block_of(&task->error, &s->layouts->recv, view->rank);
        lw_copy(task, &place, &s->layouts->mine);
    }
    return LW_DONE;
}

lw_phase *lw_allgather_direct_in_layouts(lw_task *task, const lw_blocks *blocks,
                                         const lw_allgather_args *layouts)
{
    /* A block that several members get is packed once. */
    const void *mine = task->view->size > 2 ? lw_packed_copy(task, &layouts->mine) : NULL;
    return lw_with_kept_directory(task,
                                  LW_PHASE(task, direct, step, .blocks = *blocks, .mine = mine,
                                           .layouts = layouts, .holder = LW_NO_HOLDER));
}

lw_phase *lw_allgather_direct(lw_task *task, const lw_blocks *blocks, const void *mine, void *all,
                              int holder)
{
    return lw_with_kept_directory(task, LW_PHASE(task, direct, step, .blocks = *blocks,
                                                 .mine = mine, .all = all, .holder = holder));
}

lw_algorithm lw_choose_allgather(const lw_view *view, const lw_blocks *blocks)
{
    if (lw_prefers_multicast(view, blocks->total / (size_t)blocks->count))
        return LW_MULTICAST;
    return lw_prefers_direct(view, blocks) ? LW_DIRECT : LW_RADIX4;
}

lw_phase *lw_allgather_by(lw_task *task, lw_algorithm algorithm, const lw_blocks *blocks,
                          const void *mine, void *all)
{
    if (algorithm == LW_MULTICAST)
        return lw_allgather_multicast(task, blocks, mine, all);
    if (algorithm == LW_DIRECT)
        return lw_allgather_direct(task, blocks, mine, all, LW_NO_HOLDER);
    return lw_allgather_brucks(task, blocks, mine, all,
                               algorithm == LW_BRUCKS ? LW_RADIX_2 : LW_RADIX_4);
}

lw_phase *lw_allgather_best(lw_task *task, const lw_blocks *blocks, const void *mine, void *all)
{
    return lw_allgather_by(task, lw_choose_allgather(task->view, blocks), blocks, mine, all);
}
