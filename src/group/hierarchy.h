/* A member's places in the two levels of a group: on its node, and in its lane.
 *
 * Lane k is the k-th member of every node, so there are as many lanes as the smallest node has
 * members. Lane 0 holds the leaders.
 *
 *               lane 0  lane 1
 *     node 0:     0       1       2
 *     node 1:     3       4
 *     node 2:     5       6       7     8
 *
 * Both are rings whose messages travel on the group's own channel.
 *
 * A group has two such hierarchies, its *tiers*. The first divides the group into nodes. The second
 * divides the members on the caller's node into domains, which there play the part of the nodes.
 */
#ifndef LW_GROUP_HIERARCHY_H
#define LW_GROUP_HIERARCHY_H

#include "group/placement.h"
#include "group/view.h"
#include "transport/shared/node.h"

typedef enum { LW_ON_NODE, LW_IN_LANE } lw_subgroup;

/* Under LW_ONE_LEVEL, only the placement is set. */
typedef struct {
    lw_placement placement;
    lw_position own;
    lw_place places[2]; /* by subgroup; the lane's has size 0 on a member that is in none */
} lw_hierarchy;

static inline bool lw_divides(const lw_hierarchy *hierarchy)
{
    return hierarchy->placement.order != LW_ONE_LEVEL;
}

typedef enum { LW_NODES, LW_DOMAINS, LW_TIERS } lw_tier;

typedef struct {
    lw_hierarchy of[LW_TIERS];
} lw_tiers;

/* The same in O(log P) memory, as one block from malloc. */
typedef struct lw_stored_tiers lw_stored_tiers;

lw_stored_tiers *lw_store_tiers(lw_error *error, const lw_tiers *tiers);
void lw_load_tiers(const lw_stored_tiers *stored, lw_tiers *tiers);
const lw_placement *lw_stored_placement(const lw_stored_tiers *stored); /* on the nodes */

/* Fill in a hierarchy that has its placement, which is regular or has one level, for an indexed
 * group whose members all receive on one channel. It takes O(log P) time. */
void lw_hierarchy_by_arithmetic(const lw_view *view, lw_hierarchy *hierarchy);

/* A member, and a number that all members on its node have. */
typedef struct {
    lw_peer peer;
    int node_id;
} lw_resident;

/* The scratch memory that the two functions below need. */
size_t lw_bytes_to_list_hierarchy(int size);

/* Work out the tiers of a rank from a list of all members, which this overwrites. `node` is the
 * caller's, or NULL if that shares no memory. It takes O(P) time. */
void lw_tiers_by_list(lw_node *node, lw_resident members[], int size, int rank, void *scratch,
                      lw_tiers *tiers);

/* The same for the second tier alone. The list needs only the members on the caller's node. */
void lw_domains_by_list(lw_node *node, lw_resident members[], int size, int rank, void *scratch,
                        lw_hierarchy *domains);

#endif
