#include "group/placement.h"

#include "data/kernels.h"

#include <stdlib.h>

static int least(int a, int b)
{
    return a < b ? a : b;
}

lw_position lw_position_of(const lw_placement *placement, int rank)
{
    if (placement->order == LW_DEALT)
        return (lw_position){rank % placement->nodes, rank / placement->nodes};
    const int after_first = rank - (placement->most - placement->missing);
    if (after_first < 0)
        return (lw_position){0, rank};
    return (lw_position){1 + after_first / placement->most, after_first % placement->most};
}

int lw_rank_of(const lw_placement *placement, lw_position position)
{
    if (placement->order == LW_DEALT)
        return position.local * placement->nodes + position.node;
    if (position.node == 0)
        return position.local;
    return (int)((int64_t)position.node * placement->most - placement->missing) + position.local;
}

int lw_members_on(const lw_placement *placement, int size, int node)
{
    if (placement->order == LW_DEALT)
        return (size - 1 - node) / placement->nodes + 1;
    if (node == 0)
        return placement->most - placement->missing;
    return least(placement->most, size - lw_rank_of(placement, (lw_position){node, 0}));
}

static lw_placement dealt(int size, int nodes)
{
    if (nodes == 1 || size <= nodes)
        return lw_one_level(nodes);
    return (lw_placement){LW_DEALT, nodes, size / nodes, (size - 1) / nodes + 1, 0};
}

/* More than one node, of which the first has `on_first` members and a full one has `each`. */
static lw_placement blocked(int size, int on_first, int each)
{
    const int nodes = 2 + (size - on_first - 1) / each;
    const int on_last = size - on_first - (nodes - 2) * each;
    const int most = nodes > 2 ? each : size - least(on_first, on_last);
    return (lw_placement){most > 1 ? LW_BLOCKED : LW_ONE_LEVEL, nodes, least(on_first, on_last),
                          most, most - on_first};
}

static int greatest_common_divisor(int a, int b)
{
    while (b != 0) {
        const int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

bool lw_placement_of_range(const lw_placement *root, int first, int stride, int size,
                           lw_placement *placement)
{
    const int step = abs(stride);
    if (root->order == LW_DEALT) {
        *placement = dealt(size, root->nodes / greatest_common_divisor(root->nodes, step));
        return true;
    }
    const int before = (int)(((int64_t)first + root->missing) % root->most);
    const int on_first = (stride > 0 ? root->most - 1 - before : before) / step + 1;
    if (size <= on_first || step >= root->most)
        *placement = lw_one_level(size <= on_first ? 1 : size);
    else if (root->most % step == 0)
        *placement = blocked(size, on_first, root->most / step);
    else
        return false;
    return true;
}

lw_evidence lw_evidence_of(const lw_witness *witness)
{
    const lw_position at = witness->position;
    const bool between = at.node > 0 && at.node < witness->nodes - 1;
    return (lw_evidence){.nodes = witness->nodes,
                         .most = witness->members,
                         .on_first_node = at.node == 0 ? witness->members : 0,
                         .minus_fewest = -witness->members,
                         .minus_fewest_between = between ? -witness->members : -INT32_MAX,
                         .not_consecutive = witness->rank != witness->first_rank + at.local,
                         .not_dealt =
                             witness->rank != (int64_t)at.local * witness->nodes + at.node};
}

void lw_add_evidence(lw_evidence *sum, const lw_evidence *more)
{
    lw_kernels[LW_I32][LW_MAX](sum, sum, more, sizeof *sum);
}

static lw_order order_from(const lw_evidence *evidence)
{
    if (evidence->nodes == 1 || evidence->most == 1)
        return LW_ONE_LEVEL;
    if (evidence->not_consecutive)
        return evidence->not_dealt ? LW_SCATTERED : LW_DEALT;
    return -evidence->minus_fewest_between >= evidence->most ? LW_BLOCKED : LW_CONSECUTIVE;
}

lw_placement lw_placement_from(const lw_evidence *evidence)
{
    return (lw_placement){order_from(evidence), evidence->nodes, -evidence->minus_fewest,
                          evidence->most, evidence->most - evidence->on_first_node};
}
