/* A segment has one part for each member:
 *
 *     | the cells that it writes | its doorbell | the rings that it reads |
 */
#include "transport/shared/node.h"

#include "base/choices.h"

#include <stdlib.h>

/* A process may hold BUDGETS times one family's shared memory, for at most MOST_NODES families. */
enum { BUDGETS = 8, MOST_NODES = 64 };

static int nodes_in_use;
static size_t bytes_in_use;

bool lw_is_enough_to_share(size_t budget, int members)
{
    return budget / (size_t)(members - 1) >= LW_SMALLEST_RING + LW_LINE;
}

typedef struct {
    size_t doorbell, ring, rings; /* in bytes */
    size_t cells;
} part_layout;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The rings get a quarter of the budget, and the cells the rest. Without cells, they get all. */
static part_layout lay_out(size_t budget, int members)
{
    enum { LARGEST_RING = 64 << 10, FEWEST_CELLS = 2 };
    const size_t others = (size_t)members - 1;
    const size_t doorbell = lw_doorbell_bytes(members);
    const size_t room = budget - doorbell;
    size_t ring = least(room / 4 / others / LW_LINE * LW_LINE, LARGEST_RING);
    if (ring < LW_SMALLEST_RING)
        ring = LW_SMALLEST_RING;
    size_t cells = least((room - others * ring) / sizeof(lw_cell), LW_MOST_CELLS);
    if (cells < FEWEST_CELLS) {
        cells = 0;
        ring = least(room / others / LW_LINE * LW_LINE, LARGEST_RING);
    }
    return (part_layout){doorbell, ring, others * ring, cells};
}

static char *part_of(const lw_node *node, int member)
{
    return node->memory + (size_t)member * node->part_bytes;
}

static char *doorbell_of(const lw_node *node, const part_layout *layout, int member)
{
    return part_of(node, member) + layout->cells * sizeof(lw_cell);
}

static char *ring_between(const lw_node *node, const part_layout *layout, int writer, int reader)
{
    return doorbell_of(node, layout, reader) + layout->doorbell +
           (size_t)(writer - (writer > reader)) * layout->ring;
}

static void open_pipes(lw_node *node, const part_layout *layout)
{
    const int own = node->own;
    node->doorbell = (lw_doorbell){.words = (atomic_ullong *)doorbell_of(node, layout, own),
                                   .writers = node->members};
    node->pool = lw_cell_pool_at((lw_cell *)part_of(node, own), (unsigned)layout->cells);
    for (int member = 0; member < node->members; member++) {
        lw_pipe *pipe = &node->pipes[member];
        node->domains += pipe->domain == pipe->address;
        if (member == own)
            continue;
        lw_pipe_open(pipe, ring_between(node, layout, own, member),
                     ring_between(node, layout, member, own), layout->ring);
        pipe->button = lw_button_of((atomic_ullong *)doorbell_of(node, layout, member), own);
        pipe->cells = (lw_cell *)part_of(node, member);
        pipe->is_far = pipe->domain != node->pipes[own].domain;
    }
}

lw_node *lw_node_new(lw_error *error, int members, int own)
{
    lw_node *node = lw_malloc(error, sizeof *node + (size_t)members * sizeof(lw_pipe));
    if (!node)
        return NULL;
    *node = (lw_node){.members = members, .own = own};
    for (int member = 0; member < members; member++)
        node->pipes[member] = (lw_pipe){.node = node};
    return node;
}

static int map(lw_node *node, const lw_segment *segment, size_t budget, size_t reserved)
{
    const size_t standard = lw_thresholds[LW_SHARED].standard;
    if (nodes_in_use == MOST_NODES ||
        bytes_in_use + node->part_bytes > BUDGETS * (budget > standard ? budget : standard))
        return LW_TOO_MANY_FAMILIES;
    const int result = lw_segment_map(segment, node->part_bytes, reserved, node->members, node->own,
                                      &node->memory);
    if (result == 0) {
        nodes_in_use++;
        bytes_in_use += node->part_bytes;
    }
    return result;
}

int lw_node_attach(lw_node *node, const lw_segment *segment, size_t budget, size_t own_budget)
{
    const part_layout layout = lay_out(budget, node->members);
    node->part_bytes = layout.doorbell + layout.rings + layout.cells * sizeof(lw_cell);
    lw_lock(&lw_transport_mutex);
    const int result = map(node, segment, own_budget, layout.doorbell + layout.rings);
    lw_unlock(&lw_transport_mutex);
    if (result != 0)
        return result;

    node->first_address = node->pipes[0].address;
    if (node->pipes[node->members - 1].address - node->first_address == node->members - 1)
        node->consecutive = (unsigned)node->members;
    open_pipes(node, &layout);
    return 0;
}

void lw_node_free(lw_node *node)
{
    if (node && node->memory) {
        lw_lock(&lw_transport_mutex);
        for (int member = 0; member < node->members; member++)
            lw_pipe_stop_polling(&node->pipes[member]);
        nodes_in_use--;
        bytes_in_use -= node->part_bytes;
        lw_unlock(&lw_transport_mutex);
        lw_segment_unmap(node->memory, (size_t)node->members * node->part_bytes);
    }
    free(node);
}

static int by_address(const void *address, const void *pipe)
{
    const int a = *(const int *)address;
    const int b = ((const lw_pipe *)pipe)->address;
    return (a > b) - (a < b);
}

lw_pipe *lw_node_search(lw_node *node, int address)
{
    lw_pipe *pipe =
        bsearch(&address, node->pipes, (size_t)node->members, sizeof(lw_pipe), by_address);
    return pipe == &node->pipes[node->own] ? NULL : pipe;
}
