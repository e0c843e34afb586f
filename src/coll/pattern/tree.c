#include "coll/pattern/tree.h"

/* How many members a node has yet to serve on each side. */
typedef struct {
    int side[2];
} subtree;

/* Take the farthest child on a side out of a node's subtree, and give the child's. */
static lw_branch take_child(subtree *node, lw_side side, lw_tree_shape shape, subtree *child)
{
    const int scale = lw_floor_log2(node->side[side]);
    const int hop = 1 << scale;
    const int back = shape == LW_WIDE_TREE ? hop / 3 : 0;
    const int far = node->side[side];
    child->side[side] = far - hop;
    child->side[lw_opposite(side)] = back;
    node->side[side] = hop - back - 1;
    return (lw_branch){side, scale, side == LW_RIGHT ? hop - back : -far, far - hop + back + 1};
}

static subtree whole_tree(const lw_view *view, int root, lw_tree_shape shape, bool ordered)
{
    const int others = view->size - 1;
    int left = 0;
    if (ordered || !view->wraps) {
        left = root;
    } else if (shape == LW_WIDE_TREE && others > 1) {
        /* Sides of 1, 2, 5, 10, 21, ... members make the shallowest trees. */
        int64_t span = 4;
        while (2 * span / 3 <= others / 2)
            span *= 2;
        left = (int)(span / 3);
    }
    return (subtree){{left, others - left}};
}

const lw_tree *lw_plan_tree(lw_task *task, int root, lw_tree_shape shape, bool ordered)
{
    const lw_view *view = task->view;
    lw_tree *tree =
        lw_alloc(task, sizeof *tree + 2 * (size_t)lw_scales(view->size) * sizeof(lw_branch));
    if (!tree)
        return NULL;

    subtree node = whole_tree(view, root, shape, ordered);
    subtree child;
    int offset =
        lw_wrap((int64_t)view->rank - root + node.side[LW_LEFT], view->size) - node.side[LW_LEFT];
    *tree = (lw_tree){.is_root = offset == 0};
    while (offset != 0) {
        const lw_side side = offset < 0 ? LW_LEFT : LW_RIGHT;
        const lw_branch branch = take_child(&node, side, shape, &child);
        if (offset >= branch.first && offset < branch.first + branch.count) {
            offset -= side == LW_LEFT ? -(1 << branch.scale) : 1 << branch.scale;
            node = child;
            tree->parent.side = lw_opposite(side);
            tree->parent.scale = branch.scale;
        }
    }

    tree->parent.first = -node.side[LW_LEFT];
    tree->parent.count = node.side[LW_LEFT] + 1 + node.side[LW_RIGHT];
    while (node.side[LW_LEFT] > 0 || node.side[LW_RIGHT] > 0) {
        const lw_side side = node.side[LW_LEFT] > node.side[LW_RIGHT] ? LW_LEFT : LW_RIGHT;
        tree->child[tree->children++] = take_child(&node, side, shape, &child);
    }
    return tree;
}

typedef struct {
    lw_phase phase;
    const lw_tree *tree;
    lw_block_buffer buffer;
    int served;
} mover;

static void send_branch(lw_task *task, const mover *s, const lw_branch *b)
{
    lw_send_blocks(task, b->side, b->scale, &s->buffer, (int64_t)task->view->rank + b->first,
                   b->count);
}

static void recv_branch(lw_task *task, const mover *s, const lw_branch *b)
{
    lw_recv_blocks(task, b->side, b->scale, &s->buffer, (int64_t)task->view->rank + b->first,
                   b->count);
}

static lw_next gather_step(lw_task *task, void *state, int turn)
{
    const mover *s = state;
    const lw_tree *tree = s->tree;
    if (turn == 0 && tree->children > 0) {
        for (int i = tree->children - 1; i >= 0; i--)
            recv_branch(task, s, &tree->child[i]);
        return LW_MORE;
    }
    if (!tree->is_root)
        send_branch(task, s, &tree->parent);
    return LW_DONE;
}

static lw_next scatter_step(lw_task *task, void *state, int turn)
{
    mover *s = state;
    const lw_tree *tree = s->tree;
    if (turn == 0 && !tree->is_root) {
        recv_branch(task, s, &tree->parent);
        return LW_MORE;
    }
    while (s->served < tree->children) {
        const lw_branch *b = &tree->child[s->served++];
        send_branch(task, s, b);
        if (lw_send_alone(task->view, lw_run_bytes(&s->buffer.blocks,
                                                   (int64_t)task->view->rank + b->first, b->count)))
            return LW_MORE;
    }
    return LW_DONE;
}

lw_phase *lw_tree_gather(lw_task *task, const lw_tree *tree, const lw_block_buffer *buffer)
{
    return LW_PHASE(task, mover, gather_step, .tree = tree, .buffer = *buffer);
}

lw_phase *lw_tree_scatter(lw_task *task, const lw_tree *tree, const lw_block_buffer *buffer)
{
    return LW_PHASE(task, mover, scatter_step, .tree = tree, .buffer = *buffer);
}
