#include "coll/allgather/directory.h"

#include "coll/allgather/allgather.h"

static lw_next step(lw_op *op, void *state, int turn)
{
    (void)turn;
    if (op->scratch.directory)
        return LW_DONE;
    const lw_blocks blocks = lw_equal_blocks(op->view->size, sizeof(lw_peer));
    lw_peer *peers = lw_alloc(op, blocks.total);
    op->scratch.directory = peers;
    return lw_run(state, lw_allgather_brucks(op, &blocks, &op->view->self, peers, LW_RADIX_4),
                  LW_DONE);
}

lw_phase *lw_gather_directory(lw_op *op, lw_phase *then)
{
    return lw_sequence(op, lw_keep(op, &(lw_phase){.step = step}, sizeof(lw_phase)), then);
}

lw_peer lw_member(const lw_op *op, int rank)
{
    const lw_view *view = op->view;
    if (lw_index_is_full(view)) {
        const int *channels = view->index->channels;
        return (lw_peer){lw_index_address(view->index, rank),
                         channels ? channels[rank] : view->self.channel};
    }
    if (!lw_knows_all(view))
        return op->scratch.directory[rank];
    const int ahead = lw_wrap((int64_t)rank - view->rank, view->size);
    if (ahead == 0)
        return view->self;
    return ahead <= 2 ? lw_neighbour(view, LW_RIGHT, ahead - 1)
                      : lw_neighbour(view, LW_LEFT, view->size - ahead - 1);
}
