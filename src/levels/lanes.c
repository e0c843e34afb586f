/* A node with more members than there are lanes still divides the work among all of them. It then
 * redistributes the parts:
 *
 *     3 members:  | 0     | 1     | 2     |
 *     2 lanes:    | 0         | 1         |
 */
#include "levels/lanes.h"

#include "coll/allgather/allgather.h"
#include "coll/allgather/directory.h"
#include "coll/bcast/bcast.h"
#include "coll/reduce/reduce.h"
#include "levels/collectives.h"

typedef struct {
    lw_phase phase;
    lw_parts from, to;
    const char *from_part;
    char *to_part;
} redistribution;

static lw_byte_range overlap(lw_byte_range a, lw_byte_range b)
{
    const size_t start = a.start > b.start ? a.start : b.start;
    const size_t end =
        a.start + a.bytes < b.start + b.bytes ? a.start + a.bytes : b.start + b.bytes;
    return (lw_byte_range){start, end > start ? end - start : 0};
}

static lw_next redistribution_step(lw_task *task, void *state, int turn)
{
    const redistribution *s = state;
    const lw_view *view = task->view;
    const lw_byte_range had = lw_part_of(&s->from, view->rank);
    const lw_byte_range gets = lw_part_of(&s->to, view->rank);
    (void)turn;
    for (int distance = 1; distance < view->size; distance++) {
        const int member = lw_rank_by(view, distance);
        const lw_byte_range in = overlap(lw_part_of(&s->from, member), gets);
        const lw_byte_range out = overlap(had, lw_part_of(&s->to, member));
        if (in.bytes > 0)
            lw_recv(task, lw_member(task, member), s->to_part + (in.start - gets.start), in.bytes);
        if (out.bytes > 0)
            lw_send(task, lw_member(task, member), s->from_part + (out.start - had.start),
                    out.bytes);
    }
    const lw_byte_range kept = overlap(had, gets);
    if (kept.bytes > 0)
        lw_copy_bytes(s->to_part + (kept.start - gets.start),
                      s->from_part + (kept.start - had.start), kept.bytes);
    return LW_DONE;
}

lw_phase *lw_redistribute(lw_task *task, const lw_parts *from, const char *from_part,
                          const lw_parts *to, char *to_part)
{
    lw_phase *phase = LW_PHASE(task, redistribution, redistribution_step, .from = *from, .to = *to,
                               .from_part = from_part, .to_part = to_part);
    if (from->blocks.count > 1 || to->blocks.count > 1)
        return lw_with_kept_directory(task, phase);
    return from->first == to->first ? phase : lw_with_directory(task, phase);
}

static lw_phase *reduce_scatter(lw_task *task, const lw_reduce_scatter_args *args)
{
    return lw_stage_has_levels(task, args->blocks.total) ? lw_reduce_scatter_by_levels(task, args)
                                                         : lw_reduce_scatter_best(task, args);
}

static lw_phase *allgather(lw_task *task, const lw_blocks *blocks, const char *mine, char *all)
{
    return lw_stage_has_levels(task, blocks->total)
               ? lw_allgather_by_levels(task, blocks, mine, all)
               : lw_allgather_best(task, blocks, mine, all);
}

lw_phase *lw_bcast_on_node(lw_task *task, char *packed, size_t bytes, int root)
{
    return lw_stage_has_levels(task, bytes) ? lw_bcast_by_levels(task, packed, bytes, root)
                                            : lw_bcast_flat(task, packed, bytes, root, LW_AUTO);
}

lw_phase *lw_reduce_into_lanes(lw_task *task, const lw_reduce_args *vector, const lw_parts *lanes,
                               char *part)
{
    const lw_view *view = task->view;
    if (lanes->blocks.count == 1) {
        lw_reduce_args to_one = *vector;
        to_one.root = lanes->first;
        to_one.out = view->rank == lanes->first ? part : NULL;
        return lw_reduce_with(
            task, lw_stage_has_levels(task, vector->bytes) ? lw_reduce_by_levels : lw_reduce_flat,
            &to_one);
    }
    lw_reduce_scatter_args args = {lanes->blocks, vector->in, part, vector->out, vector->fold};
    if (lanes->blocks.count == view->size)
        return reduce_scatter(task, &args);

    const lw_parts members = {lw_even_blocks(view->size, vector->bytes, vector->fold->type.size),
                              0};
    const lw_byte_range own = lw_part_of(&members, view->rank);
    args.blocks = members.blocks;
    args.result = vector->out ? vector->out + own.start : lw_alloc(task, own.bytes);
    if (!args.result)
        return NULL;
    lw_phase *reduction = reduce_scatter(task, &args);
    return lw_sequence(task, reduction, lw_redistribute(task, &members, args.result, lanes, part));
}

lw_phase *lw_share_from_lanes(lw_task *task, const lw_parts *lanes, char *whole)
{
    const lw_view *view = task->view;
    const size_t bytes = lanes->blocks.total;
    char *part = whole + lw_part_of(lanes, view->rank).start;
    if (lanes->blocks.count == 1)
        return lw_bcast_on_node(task, whole, bytes, lanes->first);
    if (lanes->blocks.count == view->size)
        return allgather(task, &lanes->blocks, part, whole);

    const lw_parts members = {lw_even_blocks(view->size, bytes, 1), 0};
    char *own = whole + lw_part_of(&members, view->rank).start;
    lw_phase *spreading = lw_redistribute(task, lanes, part, &members, own);
    return lw_sequence(task, spreading, allgather(task, &members.blocks, own, whole));
}
