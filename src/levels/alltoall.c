/* Alltoall of short blocks in two levels, on even nodes. A block first crosses its sender's node to
 * the lane of its receiver, and then travels along that lane.
 *
 * Cost, for N nodes of n members: an alltoall on each node with N blocks a message, and one in each
 * lane with n. The vector is copied three times.
 */
#include "coll/alltoall/alltoall.h"
#include "levels/arrangement.h"
#include "levels/collectives.h"

typedef struct {
    lw_phase phase;
    const lw_layout *send, *recv;
    size_t block;
    lw_arrangement order;
    lw_layout out, in; /* of the current stage */
    lw_subgroups on;
} alltoall;

static lw_phase *exchange(lw_task *task, alltoall *s)
{
    const int blocks = task->whole.size / task->view->size;
    s->out.count = s->in.count = (MPI_Count)((size_t)blocks * s->block);
    return lw_failed(task) ? NULL
                           : lw_alltoall_flat(task, &s->out, &s->in,
                                              lw_choose_alltoall(task->view, (size_t)s->in.count));
}

static void pack_by_lane(lw_task *task, alltoall *s)
{
    const int size = task->view->size;
    s->out = lw_packed_layout(lw_alloc(task, (size_t)size * s->block), 0);
    s->in = lw_packed_layout(lw_alloc(task, (size_t)size * s->block), 0);
    for (int place = 0; place < size && !lw_failed(task); place++) {
        const lw_data block = lw_block_of(&task->error, s->send, s->order.ranks[place]);
        lw_pack(task, (char *)s->out.buf + (size_t)place * s->block, &block);
    }
}

/* What has come is a matrix of blocks, with a row for each member of the node. */
static void transpose(const alltoall *s)
{
    const size_t rows = (size_t)s->on.node.size;
    const size_t columns = (size_t)s->on.lane.size;
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            memcpy((char *)s->out.buf + (column * rows + row) * s->block,
                   (const char *)s->in.buf + (row * columns + column) * s->block, s->block);
}

/* What has come has a row for each node. */
static void unpack_by_node(lw_task *task, const alltoall *s)
{
    const char *packed = s->in.buf;
    for (int node = 0; node < s->on.lane.size; node++) {
        for (int local = 0; local < s->on.node.size; local++, packed += s->block) {
            const int rank = s->order.ranks[s->order.first_of_run[local] + node];
            const lw_data block = lw_block_of(&task->error, s->recv, rank);
            lw_unpack(task, &block, packed);
        }
    }
}

enum { ARRANGE, EXCHANGE_ON_NODE, EXCHANGE_IN_LANE, UNPACK };

static lw_next step(lw_task *task, void *state, int stage)
{
    alltoall *s = state;
    const lw_subgroups *on = &s->on;
    const size_t bytes = (size_t)task->view->size * s->block;
    switch (stage) {
    case ARRANGE:
        if (!lw_has_two_levels(on) || !lw_is_even(&on->placement) ||
            !lw_can_afford_arrangement(on, bytes))
            return lw_run(
                s,
                lw_alltoall_flat(task, s->send, s->recv, lw_choose_alltoall(task->view, s->block)),
                LW_DONE);
        return lw_run(s, lw_arrange(task, on, true, &s->order), LW_MORE);
    case EXCHANGE_ON_NODE:
        pack_by_lane(task, s);
        lw_mark_scratch(task, &s->on);
        return lw_run(s, exchange(lw_on_node(task, on), s), LW_MORE);
    case EXCHANGE_IN_LANE:
        lw_free_earlier_stages(task, on, bytes);
        transpose(s);
        return lw_run(s, exchange(lw_in_lane(task, &s->on, on->node.size), s), LW_MORE);
    case UNPACK:
    default:
        unpack_by_node(task, s);
        return LW_DONE;
    }
}

lw_phase *lw_alltoall_by_levels(lw_task *task, const lw_layout *send, const lw_layout *recv)
{
    alltoall *s = LW_PHASE(task, alltoall, step, .send = send, .recv = recv,
                           .block = (size_t)recv->count * recv->type.size);
    return s ? lw_with_nodes(task, &s->on, &s->phase) : NULL;
}
