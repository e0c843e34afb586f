/* The stages on a node that bring a vector into the lanes, and out of them again.
 *
 * A long vector is cut into a part for each lane, so that all cores work and each byte leaves a
 * node once (Traff and Hunold, IEEE Cluster 2020). A short one travels in one lane.
 */
#ifndef LW_LEVELS_LANES_H
#define LW_LEVELS_LANES_H

#include "coll/pattern/reduction.h"
#include "levels/subgroups.h"

#include "coll/pattern/blocks.h"

/* Which part of a vector each member of a subgroup holds: member `first + i` has block i. */
typedef struct {
    lw_blocks blocks;
    int first;
} lw_parts;

static inline bool lw_holds_part(const lw_parts *parts, int member)
{
    return member >= parts->first && member - parts->first < parts->blocks.count;
}

static inline lw_byte_range lw_part_of(const lw_parts *parts, int member)
{
    return lw_holds_part(parts, member) ? lw_one_block(&parts->blocks, member - parts->first)
                                        : (lw_byte_range){0, 0};
}

/* The whole vector on one member. */
static inline lw_parts lw_all_on(int member, size_t bytes)
{
    return (lw_parts){lw_equal_blocks(1, bytes), member};
}

/* The lane through which a member's short data travels: its own, or else the leaders'. */
static inline int lw_lane_for(const lw_subgroups *subgroups, lw_position member)
{
    return member.local < subgroups->placement.fewest ? member.local : 0;
}

/* The parts of the lanes, in whole units. A short vector is all in `lane`. */
static inline lw_parts lw_parts_of_lanes(const lw_subgroups *subgroups, size_t bytes, size_t unit,
                                         int lane)
{
    return bytes >= lw_limit(LW_LANES_LONG)
               ? (lw_parts){lw_even_blocks(subgroups->placement.fewest, bytes, unit), 0}
               : lw_all_on(lane, bytes);
}

/* Turn one division of a vector into another. `from_part` and `to_part` are the caller's. */
lw_phase *lw_redistribute(lw_task *task, const lw_parts *from, const char *from_part,
                          const lw_parts *to, char *to_part);

lw_phase *lw_bcast_on_node(lw_task *task, char *packed, size_t bytes, int root);

/* On the node: fold the members' vectors, and leave each lane's part of the result at its `part`.
 * `vector->out` is NULL, or has room for the whole vector and holds `part`. */
lw_phase *lw_reduce_into_lanes(lw_task *task, const lw_reduce_args *vector, const lw_parts *lanes,
                               char *part);

/* On the node: complete the vector `whole` on all members, from the parts that the lanes have in
 * place. */
lw_phase *lw_share_from_lanes(lw_task *task, const lw_parts *lanes, char *whole);

#endif
