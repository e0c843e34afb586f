/* Gather up a tree, or scatter down it.
 *
 * A member holds the blocks of its whole subtree on the way. So long blocks go in slices, which
 * keeps that to about one block.
 *
 * Cost: ceil(log2 P) rounds in a binomial tree, and half that in a wide one, for each slice.
 */
#include "coll/gather/gather.h"

typedef struct {
    lw_phase phase;
    const lw_gather_args *a;
    const lw_tree *tree;
    size_t block, slice, done;
    char *own, *all; /* packed */
    char *room;      /* for the subtree's slices; NULL where a caller's buffer serves */
    bool cut;
    lw_scratch mark;
    lw_block_buffer buffer;
} rooted;

/* Copy a slice between the block buffer and the caller's buffers: the root's vector, or its own
 * block. */
static void transfer(const lw_view *view, const rooted *s, bool vector, bool to_buffer)
{
    const int first = vector ? 0 : view->rank;
    const int end = vector ? view->size : view->rank + 1;
    for (int rank = first; rank < end; rank++) {
        char *outside = (vector ? s->all + (size_t)rank * s->block : s->own) + s->done;
        char *inside = lw_block_at(&s->buffer, rank);
        lw_copy_bytes(to_buffer ? inside : outside, to_buffer ? outside : inside, s->slice);
    }
}

static lw_next step(lw_task *task, void *state, int turn)
{
    rooted *s = state;
    const lw_view *view = task->view;
    const lw_gather_args *a = s->a;
    if (turn == 0) {
        s->mark = task->scratch;
    } else {
        if (a->gathers ? s->tree->is_root : !a->in_place)
            transfer(view, s, a->gathers, false);
        lw_rewind(task, s->mark);
        s->done += s->slice;
    }
    if (s->done == s->block)
        return LW_DONE;

    if (s->slice > s->block - s->done)
        s->slice = s->block - s->done;
    const lw_blocks slices = lw_equal_blocks(view->size, s->slice);
    const int first = lw_wrap((int64_t)view->rank + s->tree->parent.first, view->size);
    if (s->tree->is_root && s->cut)
        s->buffer = lw_whole_buffer(&slices, s->all);
    else
        s->buffer = (lw_block_buffer){slices, s->room ? s->room : s->own + s->done, first, s->cut};
    if (a->gathers || s->tree->is_root)
        transfer(view, s, !a->gathers, true);
    return lw_run(s, (a->gathers ? lw_tree_gather : lw_tree_scatter)(task, s->tree, &s->buffer),
                  LW_MORE);
}

static size_t slice_of(size_t block, int size)
{
    const size_t share = block / (size_t)size * 2 + 1;
    const size_t slice = share > lw_limit(LW_GATHER_LONG) ? share : lw_limit(LW_GATHER_LONG);
    return slice < block ? slice : block;
}

lw_phase *lw_gather_or_scatter_tree(lw_task *task, const lw_gather_args *a, lw_tree_shape shape)
{
    const int size = task->view->size;
    const size_t block = lw_bytes(&a->own);
    const lw_tree *tree = lw_plan_tree(task, a->root, shape, false);
    rooted *s = LW_PHASE(task, rooted, step, .a = a, .tree = tree, .block = block,
                         .slice = slice_of(block, size));
    if (!s)
        return NULL;
    /* The root can do without a rotated copy, if all cut their messages for it. */
    s->cut = s->slice == block && block * (size_t)size > lw_limit(LW_ROTATE);
    if (tree->is_root ? !s->cut : tree->children > 0)
        s->room = lw_alloc(task, (size_t)tree->parent.count * s->slice);

    const lw_data all = {a->all.buf, tree->is_root ? a->all.count * size : 0, a->all.type};
    const lw_data *source = a->gathers ? &a->own : &all;
    const lw_data *target = a->gathers ? &all : &a->own;
    char *from = lw_packed_copy(task, source);
    char *to = lw_packed_room(task, target);
    s->own = a->gathers ? from : to;
    s->all = a->gathers ? to : from;
    return a->in_place && !a->gathers ? &s->phase : lw_then_unpack(task, &s->phase, target, to);
}
