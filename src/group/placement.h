/* How a group's members lie on nodes, in O(1) memory.
 *
 * Nodes are numbered in the order of their first members, and a node's members in rank order.
 */
#ifndef LW_GROUP_PLACEMENT_H
#define LW_GROUP_PLACEMENT_H

#include <stdbool.h>

#include <stdint.h>

/* The examples give the node of each rank. In the two *regular* orders, arithmetic finds it. */
typedef enum {
    LW_ONE_LEVEL,   /* 0 0 0 0, or 0 1 2 3: the nodes make no difference */
    LW_BLOCKED,     /* 0 1 1 1 2 2 2 3 3: only the first and the last node may have fewer */
    LW_DEALT,       /* 0 1 2 0 1 2 0 1 */
    LW_CONSECUTIVE, /* 0 0 0 1 2 2 */
    LW_SCATTERED    /* 0 1 1 0 2 1 */
} lw_order;

typedef struct {
    lw_order order;
    int nodes;        /* under LW_ONE_LEVEL, this only tells 1 from more, and the rest is not set */
    int fewest, most; /* members a node */
    int missing;      /* how many fewer than the most the first node has */
} lw_placement;

/* A member's node, and its rank among the members on that node. */
typedef struct {
    int node, local;
} lw_position;

static inline lw_placement lw_one_level(int nodes)
{
    return (lw_placement){.order = LW_ONE_LEVEL, .nodes = nodes};
}

static inline bool lw_is_regular(const lw_placement *placement)
{
    return placement->order == LW_BLOCKED || placement->order == LW_DEALT;
}

/* Whether a rank is enough to tell its node. */
static inline bool lw_ranks_tell_nodes(const lw_placement *placement)
{
    return placement->nodes == 1 || lw_is_regular(placement);
}

/* Whether each node's members are consecutive in rank. */
static inline bool lw_is_consecutive(const lw_placement *placement)
{
    return placement->order == LW_BLOCKED || placement->order == LW_CONSECUTIVE;
}

static inline bool lw_is_even(const lw_placement *placement)
{
    return placement->fewest == placement->most;
}

/* These three are for a regular placement, of `size` members. */
lw_position lw_position_of(const lw_placement *placement, int rank);
int lw_rank_of(const lw_placement *placement, lw_position position);
int lw_members_on(const lw_placement *placement, int size, int node);

/* The placement of the addresses first, first + stride, ..., from that of their family's root,
 * which is regular. Returns false if arithmetic does not give it. */
bool lw_placement_of_range(const lw_placement *root, int first, int stride, int size,
                           lw_placement *placement);

/* What one member can tell of the placement. The maximum of each field over all members gives the
 * whole, so a minimum is kept as its negative. */
typedef struct {
    int32_t nodes, most, on_first_node;
    int32_t minus_fewest, minus_fewest_between; /* the second leaves out the first and last node */
    int32_t not_consecutive, not_dealt;
} lw_evidence;

/* What a member knows of its own node. */
typedef struct {
    int rank;
    lw_position position;
    int nodes, members; /* in the group, and on this node */
    int first_rank;     /* on this node */
} lw_witness;

lw_evidence lw_evidence_of(const lw_witness *witness);
void lw_add_evidence(lw_evidence *sum, const lw_evidence *more);
lw_placement lw_placement_from(const lw_evidence *evidence);

#endif
