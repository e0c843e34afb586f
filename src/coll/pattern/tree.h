/* A spanning tree on the neighbours at 2^d places, in which every subtree is a run of ranks.
 *
 * Say that a member must serve n others on one side. It picks the child 2^d places away, for the
 * largest 2^d <= n. That child serves all members beyond it, and the member repeats this with those
 * that are nearer. That is the binomial tree. In the wide tree, the child also serves the nearest
 * third of the members between it and its parent. That halves the depth.
 *
 *     n = 10, wide:  child 8 serves [6, 10], child 4 serves [3, 5], children 2 and 1 are leaves
 */
#ifndef LW_COLL_PATTERN_TREE_H
#define LW_COLL_PATTERN_TREE_H

#include "base/settings.h"
#include "coll/pattern/blocks.h"

/* A link to a neighbour, and the subtree below that link, as offsets from the caller. */
typedef struct {
    lw_side side;
    int scale;
    int first, count;
} lw_branch;

typedef struct {
    bool is_root;
    lw_branch parent; /* on the root, just the run of all members */
    int children;
    lw_branch child[]; /* on each side, the farthest first */
} lw_tree;

typedef enum { LW_BINOMIAL_TREE, LW_WIDE_TREE } lw_tree_shape;

static inline lw_tree_shape lw_shape_of(lw_algorithm algorithm)
{
    return algorithm == LW_RADIX4 ? LW_WIDE_TREE : LW_BINOMIAL_TREE;
}

/* The caller's part of the tree. If `ordered`, or in a chain, no subtree wraps past rank 0. */
const lw_tree *lw_plan_tree(lw_task *task, int root, lw_tree_shape shape, bool ordered);

/* Move each member's block of a block buffer, which covers its subtree, to the root or from it. */
lw_phase *lw_tree_gather(lw_task *task, const lw_tree *tree, const lw_block_buffer *buffer);
lw_phase *lw_tree_scatter(lw_task *task, const lw_tree *tree, const lw_block_buffer *buffer);

/* Whether a parent should finish a send of this size before it starts the next. Long sends that
 * share its link would all end late. That would hold up the child that has the largest subtree. */
static inline bool lw_send_alone(const lw_view *view, size_t bytes)
{
    return lw_load(view, bytes) >= 2 * lw_limit(LW_LATENCY);
}

#endif
