#include "group/group.h"

#include "base/leaks.h"

#include <stdlib.h>

lw_group *lw_group_new(lw_error *error, lw_group_kind kind, lw_family *family, int channel,
                       const lw_place *place)
{
    const int scales = lw_scales(place->size);
    const bool channels_differ = lw_channels_differ(kind, family);
    const int cells = 2 * (scales + 1) + (channels_differ ? 2 * scales : 0);
    lw_group *group = lw_malloc(error, sizeof *group + (size_t)cells * sizeof(int));
    if (!group)
        return NULL;
    *group = (lw_group){
        .family = family, .holders = 1, .channel = channel, .scales = scales, .kind = kind};
    group->may_have_levels = family && family->has_levels && place->size > 2;
    group->shares_memory = family && family->shares_memory;
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++) {
        int *addresses = lw_group_addresses(group, side);
        int *channels = lw_group_channels(group, side);
        for (int scale = 0; scale < scales; scale++) {
            addresses[scale] = place->far[side][scale].address;
            if (channels)
                channels[scale] = place->far[side][scale].channel;
        }
        addresses[scales] = MPI_PROC_NULL;
    }
    lw_family_hold(family);
    lw_count_alive(LW_GROUPS, 1);
    return group;
}

bool lw_give_tiers(lw_error *error, lw_group *group, const lw_tiers *tiers)
{
    group->shares_memory = tiers->of[LW_NODES].placement.nodes == 1 && group->family->endpoint.node;
    if (!lw_divides(&tiers->of[LW_NODES]) && !lw_divides(&tiers->of[LW_DOMAINS])) {
        group->may_have_levels = false;
        return true;
    }
    group->tiers = lw_store_tiers(error, tiers);
    group->born_with_levels = true;
    return group->tiers;
}

bool lw_placement_of_subset(lw_group *group, int size, lw_placement *placement)
{
    const lw_index *index = &group->index;
    const lw_placement *root = &group->family->placement;
    if (!lw_ranks_tell_nodes(root))
        return false;
    if (root->nodes == 1) {
        *placement = *root;
        return true;
    }
    const int first = lw_index_address(index, 0);
    const int stride = lw_index_address(index, 1) - first;
    if (index->table && group->evenly_spaced == 0) {
        int rank = 2;
        while (rank < size &&
               lw_index_address(index, rank) - lw_index_address(index, rank - 1) == stride)
            rank++;
        group->evenly_spaced = rank == size ? 1 : -1;
    }
    return group->evenly_spaced >= 0 && lw_placement_of_range(root, first, stride, size, placement);
}

void lw_group_destroy(lw_group *group)
{
    if (group->site)
        group->site->counts[LW_ALIVE]--;
    lw_handler_release(group->handler);
    if (group->kind == LW_CHILD && !group->broken)
        lw_channel_give(group->family, group->channel);
    if (group->kind == LW_CHILD && group->family)
        lw_endpoint_forget(&group->family->endpoint, group->context);
    lw_family_release(group->family);
    lw_index_release(&group->index);
    if (group->connections)
        free(group->connections);
    if (group->tiers)
        free(group->tiers);
    for (lw_kept_list *list; (list = group->kept); free(list))
        group->kept = list->next;
    free(group);
    lw_count_alive(LW_GROUPS, -1);
}
