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
 */
#ifndef LW_GROUP_HIERARCHY_H
#define LW_GROUP_HIERARCHY_H

#include "group/placement.h"
#include "group/view.h"

typedef enum { LW_ON_NODE, LW_IN_LANE } lw_subgroup;

/* Under LW_ONE_LEVEL, only the placement's order is set. */
typedef struct {
    lw_placement placement;
    lw_position own;
    lw_place places[2]; /* by subgroup; the lane's has size 0 on a member that is in none */
} lw_hierarchy;

/* The same in O(log P) memory. */
typedef struct lw_stored_hierarchy lw_stored_hierarchy;

lw_stored_hierarchy *lw_store_hierarchy(lw_error *error, const lw_hierarchy *hierarchy);
void lw_load_hierarchy(const lw_stored_hierarchy *stored, lw_hierarchy *hierarchy);
void lw_free_hierarchy(lw_stored_hierarchy *stored);

/* Where a list of a subgroup's members may be kept, in memory from malloc. At first it is NULL. */
lw_peer **lw_kept_members(lw_stored_hierarchy *stored, lw_subgroup which);

/* Fill in a hierarchy that has its placement, which is regular or has one level, for an indexed
 * group whose members all receive on one channel. It takes O(log P) time. */
void lw_hierarchy_by_arithmetic(const lw_view *view, lw_hierarchy *hierarchy);

/* A member, and a number that all members on its node have. */
typedef struct {
    lw_peer peer;
    int node_id;
} lw_resident;

/* The scratch memory that lw_hierarchy_by_list() needs. */
size_t lw_bytes_to_list_hierarchy(int size);

/* Work out the hierarchy of a rank from a list of all members. It takes O(P) time. */
void lw_hierarchy_by_list(const lw_resident members[], int size, int rank, void *scratch,
                          lw_hierarchy *hierarchy);

#endif
