/* Reduce up a tree. Subtrees are runs of ranks, so taking the nearest child first keeps the order.
 *
 * Cost: ceil(log2 P) rounds in a binomial tree. A wide tree has half the depth, and its members
 * receive from all their children at once.
 */
#include "coll/pattern/tree.h"
#include "coll/reduce/reduce.h"

typedef struct {
    lw_phase phase;
    lw_reduce_args vector;
    const lw_tree *tree;
    int batch; /* children heard at once */
    const char *value;
    char *partial;
    char *arrivals;
} reduce;

/* Where the i-th child's vector arrives. The first can go where the partial result will be. */
static char *landing(const reduce *s, int i)
{
    const int direct = s->partial != s->vector.in;
    if (i == 0 && direct)
        return s->partial;
    return s->arrivals + (size_t)((i - direct) % s->batch) * s->vector.bytes;
}

static lw_next step(lw_task *task, void *state, int turn)
{
    reduce *s = state;
    const lw_tree *tree = s->tree;
    const int heard = turn * s->batch;
    if (heard < tree->children) {
        for (int i = heard; i < heard + s->batch; i++) {
            const lw_branch *child = &tree->child[tree->children - 1 - i];
            lw_recv_fold(
                task, lw_neighbour(task->view, child->side, child->scale),
                &(lw_folding){s->vector.fold, child->side, s->partial, s->value, landing(s, i)},
                s->vector.bytes);
            s->value = s->partial;
        }
        return tree->is_root && heard + s->batch == tree->children ? LW_DONE : LW_MORE;
    }
    if (!tree->is_root)
        lw_send_to(task, tree->parent.side, tree->parent.scale, s->value, s->vector.bytes);
    return LW_DONE;
}

static lw_phase *start(lw_task *task, const lw_reduce_args *vector, lw_tree_shape shape)
{
    const lw_tree *tree = lw_plan_tree(task, vector->root, shape, !vector->fold->commutes);
    reduce *s = LW_PHASE(task, reduce, step, .vector = *vector, .tree = tree, .value = vector->in);
    if (s && tree->children > 0) {
        s->batch = shape == LW_WIDE_TREE ? tree->children : 1;
        s->partial = vector->out ? vector->out : lw_alloc(task, vector->bytes);
        const int indirect = tree->children - (s->partial != vector->in);
        s->arrivals =
            lw_alloc(task, (size_t)(indirect < s->batch ? indirect : s->batch) * vector->bytes);
    }
    return (lw_phase *)s;
}

lw_phase *lw_reduce_binomial(lw_task *task, const lw_reduce_args *vector)
{
    return start(task, vector, LW_BINOMIAL_TREE);
}

lw_phase *lw_reduce_wide(lw_task *task, const lw_reduce_args *vector)
{
    return start(task, vector, LW_WIDE_TREE);
}
