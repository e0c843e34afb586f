/* Reduce-scatter in rank order, by distance doubling and vector halving (Traff, EuroPVM/MPI 2005).
 *
 * Blocks are numbered from the member's own. Round d sends those whose number has lowest set bit d
 * to rank + 2^d, so a partial result always covers a run of ranks that ends at its holder. Once
 * that run wraps past rank 0, the block has two: `low` from rank 0 on, `high` up to rank P - 1.
 *
 *     P = 6:  send 1, 3, 5 to +1,  2 to +2,  4 to +4,  keep block 0
 *
 * Blocks are stored in the order in which they leave, so that a round's are in one piece.
 *
 * Cost: ceil(log2 P) rounds; at most 1.5 (P - 1) blocks sent.
 */
#include "coll/reduce_scatter/reduce_scatter.h"

typedef struct {
    lw_phase phase;
    lw_reduce_scatter_args args;
    size_t *at; /* a block's offset in `low` */
    char *low;
    char *high; /* of the blocks from offset `high_from` on */
    size_t high_from;
    char *arrivals;
} butterfly;

/* Whether that member's block has two partial results before round `scale`. */
static bool has_high(int size, int rank, int64_t block, int scale)
{
    return (int64_t)1 << scale > rank + 1 && size - block > rank + 1;
}

static size_t block_bytes(const butterfly *s, int rank, int64_t block)
{
    return lw_run_bytes(&s->args.blocks, rank + block, 1);
}

static char *high_of(const butterfly *s, int64_t block)
{
    return s->high + (s->at[block] - s->high_from);
}

/* What a member sends in a round. The blocks with two partial results come first. */
typedef struct {
    size_t low, high;
} load;

static load load_of(const butterfly *s, int rank, int scale)
{
    const int size = s->args.blocks.count;
    load sum = {0, 0};
    for (int64_t block = (int64_t)1 << scale; block < size; block += (int64_t)2 << scale) {
        sum.low += block_bytes(s, rank, block);
        if (has_high(size, rank, block, scale))
            sum.high = sum.low;
    }
    return sum;
}

static void absorb(lw_task *task, const butterfly *s, int scale)
{
    const int size = task->view->size;
    const int rank = task->view->rank;
    const int sender = lw_rank_at(rank, size, LW_LEFT, scale);
    const int64_t hop = (int64_t)1 << scale;
    const size_t to_high = load_of(s, sender, scale).low;
    const char *arrived = s->arrivals;
    for (int64_t block = 0; block + hop < size; block += 2 * hop) {
        const size_t bytes = block_bytes(s, rank, block);
        if (sender < rank) {
            char *low = s->low + s->at[block];
            lw_combine(task, s->args.fold, low, arrived, low, bytes);
            if (has_high(size, sender, block + hop, scale))
                lw_copy_bytes(high_of(s, block), arrived + to_high, bytes);
        } else if (has_high(size, rank, block, scale)) {
            lw_combine(task, s->args.fold, high_of(s, block), arrived, high_of(s, block), bytes);
        } else {
            lw_copy_bytes(high_of(s, block), arrived, bytes);
        }
        arrived += bytes;
    }
}

static void post_round(lw_task *task, const butterfly *s, int scale)
{
    const int rank = task->view->rank;
    const load in = load_of(s, lw_rank_at(rank, task->view->size, LW_LEFT, scale), scale);
    const load out = load_of(s, rank, scale);
    if (in.low > 0)
        lw_recv_from(task, LW_LEFT, scale, s->arrivals, in.low);
    if (in.high > 0)
        lw_recv_from(task, LW_LEFT, scale, s->arrivals + in.low, in.high);
    if (out.low > 0)
        lw_send_to(task, LW_RIGHT, scale, s->low + s->at[1 << scale], out.low);
    if (out.high > 0)
        lw_send_to(task, LW_RIGHT, scale, high_of(s, 1 << scale), out.high);
}

static lw_next step(lw_task *task, void *state, int scale)
{
    const butterfly *s = state;
    const int size = task->view->size;
    const int rank = task->view->rank;
    if (scale > 0)
        absorb(task, s, scale - 1);
    if (scale < lw_scales(size)) {
        post_round(task, s, scale);
        return LW_MORE;
    }
    const char *low = s->low + s->at[0];
    if (has_high(size, rank, 0, scale))
        lw_combine(task, s->args.fold, s->args.result, low, high_of(s, 0), block_bytes(s, rank, 0));
    else
        lw_copy_bytes(s->args.result, low, block_bytes(s, rank, 0));
    return LW_DONE;
}

static size_t store(butterfly *s, int rank, int64_t block, size_t offset)
{
    const lw_block_buffer in = lw_whole_buffer(&s->args.blocks, s->args.in);
    const size_t bytes = block_bytes(s, rank, block);
    s->at[block] = offset;
    lw_copy_bytes(s->low + offset, lw_block_at(&in, rank + block), bytes);
    return offset + bytes;
}

lw_phase *lw_reduce_scatter_butterfly(lw_task *task, const lw_reduce_scatter_args *args)
{
    const int size = task->view->size;
    const int rank = task->view->rank;
    butterfly *s = LW_PHASE(task, butterfly, step, .args = *args,
                            .at = lw_alloc(task, (size_t)size * sizeof(size_t)),
                            .low = lw_alloc(task, args->blocks.total));
    if (!s)
        return NULL;

    size_t offset = 0;
    size_t most = 0;
    for (int scale = 0; scale < lw_scales(size); scale++) {
        for (int64_t block = (int64_t)1 << scale; block < size; block += (int64_t)2 << scale)
            offset = store(s, rank, block, offset);
        if (!has_high(size, rank, 0, scale))
            s->high_from = offset;
        const load in = load_of(s, lw_rank_at(rank, size, LW_LEFT, scale), scale);
        most = in.low + in.high > most ? in.low + in.high : most;
    }
    s->high = lw_alloc(task, store(s, rank, 0, offset) - s->high_from);
    s->arrivals = lw_alloc(task, most);
    return &s->phase;
}
