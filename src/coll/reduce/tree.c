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

static lw_next step(lw_op *op, void *state, int turn)
{
    reduce *s = state;
    const lw_tree *tree = s->tree;
    const int last = tree->children - 1;
    const int heard = turn * s->batch;
    for (int i = heard - s->batch; turn > 0 && i < heard; i++) {
        lw_combine_from(op, s->vector.fold, tree->child[last - i].side, s->partial, s->value,
                        landing(s, i), s->vector.bytes);
        s->value = s->partial;
    }
    if (heard < tree->children) {
        for (int i = heard; i < heard + s->batch; i++)
            lw_recv_from(op, tree->child[last - i].side, tree->child[last - i].level, landing(s, i),
                         s->vector.bytes);
        return LW_MORE;
    }
    if (!tree->is_root)
        lw_send_to(op, tree->parent.side, tree->parent.level, s->value, s->vector.bytes);
    return LW_DONE;
}

static lw_phase *start(lw_op *op, const lw_reduce_args *vector, lw_tree_shape shape)
{
    const lw_tree *tree = lw_plan_tree(op, vector->root, shape, !vector->fold->commutes);
    reduce *s = LW_PHASE(op, reduce, step, .vector = *vector, .tree = tree, .value = vector->in);
    if (s && tree->children > 0) {
        s->batch = shape == LW_WIDE_TREE ? tree->children : 1;
        s->partial = vector->out ? vector->out : lw_alloc(op, vector->bytes);
        const int indirect = tree->children - (s->partial != vector->in);
        s->arrivals =
            lw_alloc(op, (size_t)(indirect < s->batch ? indirect : s->batch) * vector->bytes);
    }
    return (lw_phase *)s;
}

lw_phase *lw_reduce_binomial(lw_op *op, const lw_reduce_args *vector)
{
    return start(op, vector, LW_BINOMIAL_TREE);
}

lw_phase *lw_reduce_wide(lw_op *op, const lw_reduce_args *vector)
{
    return start(op, vector, LW_WIDE_TREE);
}
