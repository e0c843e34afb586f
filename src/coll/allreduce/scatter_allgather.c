/* Allreduce of a long vector: reduce-scatter its P blocks, then allgather them. Each block is
 * folded by one member only, so all get the same bits.
 *
 * Cost: about log2 P rounds; under twice the vector sent, and once folded, by each member.
 */
#include "coll/allgather/allgather.h"
#include "coll/allreduce/allreduce.h"
#include "coll/reduce_scatter/reduce_scatter.h"

lw_phase *lw_allreduce_scatter_allgather(lw_task *task, const lw_reduce_args *vector)
{
    const lw_blocks blocks =
        lw_even_blocks(task->view->size, vector->bytes, vector->fold->type.size);
    char *mine = vector->out + lw_block_start(&blocks, task->view->rank);
    lw_phase *scatter = lw_reduce_scatter_best(
        task, &(lw_reduce_scatter_args){blocks, vector->in, mine, vector->out, vector->fold});
    return lw_sequence(task, scatter, lw_allgather_best(task, &blocks, mine, vector->out));
}
