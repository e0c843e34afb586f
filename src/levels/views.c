#include "levels/views.h"

#include "group/peers.h"
#include "transport/endpoint.h"

/* In a regular placement, a node's ranks are equally far apart, and so are most lanes'. Such a
 * subgroup is a range of the group, and needs no directory. */
static bool is_range(const lw_view *whole, const lw_hierarchy *hierarchy, lw_subgroup which)
{
    const lw_placement *placement = &hierarchy->placement;
    return lw_is_regular(placement) && lw_index_is_full(whole) && !whole->channels[LW_LEFT] &&
           (which == LW_ON_NODE || (hierarchy->places[which].size > 0 && placement->missing == 0));
}

static int rank_in_whole(const lw_hierarchy *hierarchy, lw_subgroup which, int rank)
{
    const lw_position own = hierarchy->own;
    return lw_rank_of(&hierarchy->placement, which == LW_ON_NODE ? (lw_position){own.node, rank}
                                                                 : (lw_position){rank, own.local});
}

lw_view lw_view_of_subgroup(const lw_view *whole, lw_hierarchy *hierarchy, lw_subgroup which,
                            lw_index *index)
{
    lw_view view = lw_view_of(&hierarchy->places[which], whole, whole->self);
    view.shares_memory = whole->shares_memory || (which == LW_ON_NODE && whole->endpoint->node);
    if (is_range(whole, hierarchy, which)) {
        const int first = rank_in_whole(hierarchy, which, 0);
        const int stride = view.size > 1 ? rank_in_whole(hierarchy, which, 1) - first : 1;
        *index = (lw_index){.table = whole->index->table,
                            .first = whole->index->first + first * whole->index->stride,
                            .stride = stride * whole->index->stride};
        view.index = index;
    }
    return view;
}
