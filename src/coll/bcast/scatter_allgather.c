/* Broadcast of a long vector: scatter its P blocks down a tree, then allgather them.
 *
 * Cost: about log2 P rounds; under twice the vector sent by any member.
 */
#include "coll/allgather/allgather.h"
#include "coll/bcast/bcast.h"

lw_phase *lw_bcast_scatter_allgather(lw_task *task, void *packed, size_t bytes, int root)
{
    const lw_view *view = task->view;
    const lw_blocks blocks = lw_even_blocks(view->size, bytes, 1);
    const lw_block_buffer whole = lw_whole_buffer(&blocks, packed);
    lw_phase *scatter =
        lw_tree_scatter(task, lw_plan_tree(task, root, LW_WIDE_TREE, false), &whole);
    /* Members leave the scatter at different times, which relaying bears better than going
     * straight. */
    const lw_line line = {view->rank, 0, LW_RADIX_4};
    return lw_sequence(
        task, scatter,
        lw_allgather_along(task, &whole, line, lw_block_at(&whole, view->rank), root));
}
