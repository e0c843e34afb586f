#include "group/peers.h"

#include "base/lock.h"

/* Collectives need not take it, because lwgrp_comm_index() runs in order with them. */
static pthread_mutex_t index_mutex = PTHREAD_MUTEX_INITIALIZER;

lw_peer lw_peer_in_tables(const lw_view *view, int rank)
{
    const lw_table *channels = view->index->channels;
    const bool are_equal = !channels || channels == &lw_equal_channels;
    return (lw_peer){lw_index_address(view->index, rank),
                     are_equal ? view->self.channel : lw_table_value(channels, rank)};
}

bool lw_find_peer(const lw_view *view, const lw_group *group, int rank, lw_peer *peer)
{
    *peer = lw_peer_of(view, NULL, rank);
    return peer->address != LW_UNKNOWN_ADDRESS ||
           lw_find_connection(&group->connections, rank, peer);
}

int lw_search_address(lw_group *group, int own_rank, int size, int rank)
{
    lw_lock(&index_mutex);
    const lw_index index = {
        .table = group->index.table, .first = group->index.first, .stride = group->index.stride};
    lw_unlock(&index_mutex);
    if (index.stride != 0)
        return lw_index_address(&index, rank);
    if (rank == own_rank)
        return group->family->endpoint.address;
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        if (rank == lw_rank_at(own_rank, size, side, 0))
            return lw_group_addresses(group, side)[0];
    lw_peer peer;
    return lw_find_connection(&group->connections, rank, &peer) ? peer.address : LW_UNKNOWN_ADDRESS;
}

void lw_replace_index(lw_group *group, const lw_index *index)
{
    if (group->index.stride != 0) {
        group->index.channels = index->channels;
        lw_table_release(index->table);
        return;
    }
    lw_lock(&index_mutex);
    group->index = *index;
    lw_unlock(&index_mutex);
}

int lw_rank_at_address(const lw_view *view, int address)
{
    if (lw_is_indexed(view))
        return lw_index_rank(view->index, view->size, address);
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        for (int scale = 0; scale < lw_depth(view, side); scale++)
            if ((!view->place || scale < view->place->known) &&
                lw_neighbour(view, side, scale).address == address)
                return lw_rank_at(view->rank, view->size, side, scale);
    return MPI_UNDEFINED;
}
