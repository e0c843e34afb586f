/* Reduce of a long vector: reduce-scatter its P blocks, then gather them up a tree.
 *
 * Cost: about log2 P rounds; under twice the vector received, and once folded, by any member.
 */
#include "coll/pattern/tree.h"
#include "coll/reduce/reduce.h"
#include "coll/reduce_scatter/reduce_scatter.h"

lw_phase *lw_reduce_scatter_gather(lw_task *task, const lw_reduce_args *vector)
{
    const int rank = task->view->rank;
    const lw_blocks blocks =
        lw_even_blocks(task->view->size, vector->bytes, vector->fold->type.size);
    const lw_tree *tree = lw_plan_tree(task, vector->root, LW_WIDE_TREE, false);
    if (!tree)
        return NULL;
    const lw_block_buffer results =
        vector->out ? lw_whole_buffer(&blocks, vector->out)
                    : lw_new_buffer(task, &blocks, (int64_t)rank + tree->parent.first,
                                    tree->parent.count, true);
    if (!results.base)
        return NULL;
    const lw_reduce_scatter_args args = {blocks, vector->in, lw_block_at(&results, rank),
                                         vector->out, vector->fold};
    lw_phase *scatter = lw_reduce_scatter_best(task, &args);
    return lw_sequence(task, scatter, lw_tree_gather(task, tree, &results));
}
