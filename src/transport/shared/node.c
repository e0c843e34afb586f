/* A segment has one part for each member, which holds the rings that this member reads. */
#include "transport/shared/node.h"

#include "base/choices.h"

#include <stdlib.h>

/* Longer rings only push the program's data out of the cache. */
enum { LARGEST_RING = 128 << 10 };

/* A process may hold BUDGETS times one family's shared memory, for at most MOST_NODES families. */
enum { BUDGETS = 8, MOST_NODES = 64 };

static int nodes_in_use;
static size_t bytes_in_use;

size_t lw_node_ring_bytes(size_t budget, int members)
{
    const size_t share = budget / (size_t)(members - 1) / LW_LINE * LW_LINE;
    if (share < LW_SMALLEST_RING)
        return 0;
    return share < LARGEST_RING ? share : LARGEST_RING;
}

size_t lw_node_part_bytes(const lw_node *node)
{
    return (size_t)(node->members - 1) * node->ring_bytes;
}

static char *ring_between(const lw_node *node, int writer, int reader)
{
    return node->memory + (size_t)reader * lw_node_part_bytes(node) +
           (size_t)(writer - (writer > reader)) * node->ring_bytes;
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

static int map(lw_node *node, const lw_segment *segment, size_t budget)
{
    const size_t standard = lw_thresholds[LW_SHARED].standard;
    if (nodes_in_use == MOST_NODES ||
        bytes_in_use + lw_node_part_bytes(node) > BUDGETS * (budget > standard ? budget : standard))
        return LW_TOO_MANY_FAMILIES;
    const int result =
        lw_segment_map(segment, lw_node_part_bytes(node), node->members, node->own, &node->memory);
    if (result == 0) {
        nodes_in_use++;
        bytes_in_use += lw_node_part_bytes(node);
    }
    return result;
}

int lw_node_attach(lw_node *node, const lw_segment *segment, size_t ring_bytes, size_t budget)
{
    node->ring_bytes = ring_bytes;
    lw_lock(&lw_transport_mutex);
    const int result = map(node, segment, budget);
    lw_unlock(&lw_transport_mutex);
    if (result != 0)
        return result;

    node->first_address = node->pipes[0].address;
    if (node->pipes[node->members - 1].address - node->first_address == node->members - 1)
        node->consecutive = (unsigned)node->members;
    for (int member = 0; member < node->members; member++)
        if (member != node->own)
            lw_pipe_open(&node->pipes[member], ring_between(node, node->own, member),
                         ring_between(node, member, node->own), ring_bytes);
    return 0;
}

void lw_node_free(lw_node *node)
{
    if (node && node->memory) {
        lw_lock(&lw_transport_mutex);
        for (int member = 0; member < node->members; member++)
            lw_pipe_stop_polling(&node->pipes[member]);
        nodes_in_use--;
        bytes_in_use -= lw_node_part_bytes(node);
        lw_unlock(&lw_transport_mutex);
        lw_segment_unmap(node->memory, (size_t)node->members * lw_node_part_bytes(node));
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
