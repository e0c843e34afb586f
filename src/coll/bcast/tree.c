/* Broadcast down a tree.
 *
 * Cost: ceil(log2 P) rounds in a binomial tree. A wide tree has half the depth, but its root sends
 * up to twice as many copies. On a node, a parent writes one copy for all its children.
 */
#include "coll/bcast/bcast.h"

typedef struct {
    lw_phase phase;
    const lw_tree *tree;
    void *packed;
    size_t bytes;
    int served;
} bcast;

static void write_once(lw_task *task, const bcast *s)
{
    const lw_tree *tree = s->tree;
    lw_peer children[2 * LW_MOST_SCALES];
    for (int i = 0; i < tree->children; i++)
        children[i] = lw_neighbour(task->view, tree->child[i].side, tree->child[i].scale);
    lw_send_to_many(task, children, tree->children, s->packed, s->bytes);
}

static lw_next step(lw_task *task, void *state, int turn)
{
    bcast *s = state;
    const lw_tree *tree = s->tree;
    if (turn == 0 && !tree->is_root) {
        lw_recv_from(task, tree->parent.side, tree->parent.scale, s->packed, s->bytes);
        return tree->children > 0 ? LW_MORE : LW_DONE;
    }
    if (lw_prefers_multicast(task->view, s->bytes)) {
        write_once(task, s);
        return LW_DONE;
    }
    while (s->served < tree->children) {
        const lw_branch *child = &tree->child[s->served++];
        lw_send_to(task, child->side, child->scale, s->packed, s->bytes);
        if (lw_send_alone(task->view, s->bytes))
            return LW_MORE;
    }
    return LW_DONE;
}

lw_phase *lw_bcast_tree(lw_task *task, void *packed, size_t bytes, int root, lw_tree_shape shape)
{
    return LW_PHASE(task, bcast, step, .tree = lw_plan_tree(task, root, shape, false),
                    .packed = packed, .bytes = bytes);
}

typedef struct {
    lw_phase phase;
    const lw_data *data;
    lw_peer partner;
    bool sends;
} end_of_tree;

static lw_next end_step(lw_task *task, void *state, int turn)
{
    const end_of_tree *s = state;
    (void)turn;
    (s->sends ? lw_send_data : lw_recv_data)(task, s->partner, s->data);
    return LW_DONE;
}

lw_phase *lw_bcast_at_end_of_tree(lw_task *task, const lw_data *data, int root, lw_tree_shape shape)
{
    const lw_tree *tree = lw_plan_tree(task, root, shape, false);
    if (!tree || tree->children != tree->is_root)
        return NULL;
    const lw_branch *branch = tree->is_root ? &tree->child[0] : &tree->parent;
    return LW_PHASE(task, end_of_tree, end_step, .data = data, .sends = tree->is_root,
                    .partner = lw_neighbour(task->view, branch->side, branch->scale));
}
