/* The one place that answers "where is rank r?". A member may know that from four sources:
 *
 * | Source      | Has                                     | Comes from                           |
 * |-------------|-----------------------------------------|--------------------------------------|
 * | index       | all addresses, and perhaps all channels | the parent, or lwgrp_comm_index()    |
 * | directory   | all peers, until a task ends            | an allgather, or a list that is kept |
 * | neighbours  | the peers 2^d places away               | the making of the group              |
 * | connections | the peers that were asked for           | lwgrp_comm_connect()                 |
 *
 * The library's own messages go to a peer, and may use any source. A program's message needs only
 * an address.
 */
#ifndef LW_GROUP_PEERS_H
#define LW_GROUP_PEERS_H

#include "group/connections.h"
#include "group/group.h"

static inline bool lw_is_indexed(const lw_view *view)
{
    return view->index && view->index->stride != 0;
}

/* Whether a view's index has every member's address and channel. */
static inline bool lw_index_is_full(const lw_view *view)
{
    return lw_is_indexed(view) && (!view->channels[LW_LEFT] || view->index->channels);
}

/* Whether a member can reach all others as it is. In a ring of five, all are neighbours. */
static inline bool lw_knows_all(const lw_view *view)
{
    return view->size <= 5 || lw_index_is_full(view);
}

/* All members of a view, by rank: of a task's group, or of one of its subgroups. */
typedef struct lw_directory {
    const struct lw_directory *next;
    const lw_view *view;
    const lw_peer *members;
} lw_directory;

/* The view's directory in a list of them, or NULL. */
static inline const lw_directory *lw_directory_of(const lw_view *view, const lw_directory *list)
{
    while (list && list->view != view)
        list = list->next;
    return list;
}

/* The address of a rank that the caller does not know. */
enum { LW_UNKNOWN_ADDRESS = MPI_ANY_SOURCE };

/* For lw_peer_of(), which is shorter and quicker with runs, grids and unequal channels apart. */
__attribute__((pure)) lw_peer lw_peer_in_tables(const lw_view *view, int rank);

/* A rank's peer, from the index, one of the directories (which may be NULL) or the neighbours. */
static inline lw_peer lw_peer_of(const lw_view *view, const lw_directory *directories, int rank)
{
    if (lw_index_is_full(view)) {
        const lw_index *index = view->index;
        if ((!index->table || index->table->form == LW_LIST) &&
            (!index->channels || index->channels == &lw_equal_channels))
            return (lw_peer){lw_index_address(index, rank), view->self.channel};
        return lw_peer_in_tables(view, rank);
    }
    const lw_directory *directory = lw_directory_of(view, directories);
    if (directory)
        return directory->members[rank];
    if (rank == view->rank)
        return view->self;
    const int ahead = rank > view->rank ? rank - view->rank : rank - view->rank + view->size;
    if ((ahead & (ahead - 1)) == 0)
        return lw_neighbour(view, LW_RIGHT, lw_floor_log2(ahead));
    const int behind = view->size - ahead;
    if ((behind & (behind - 1)) == 0)
        return lw_neighbour(view, LW_LEFT, lw_floor_log2(behind));
    return (lw_peer){.address = LW_UNKNOWN_ADDRESS};
}

/* Whether the caller can reach a rank of a whole group with no directory. If so, this gives its
 * peer. */
bool lw_find_peer(const lw_view *view, const lw_group *group, int rank, lw_peer *peer);

int lw_search_address(lw_group *group, int own_rank, int size, int rank);

/* The address for a program's message. Of the neighbours only the two next door count, so that the
 * ranks to which a program may send follow a simple rule. */
static inline int lw_address_for_message(lw_group *group, int own_rank, int size, int rank)
{
    return !lw_threaded && group->index.stride != 0
               ? lw_index_address(&group->index, rank)
               : lw_search_address(group, own_rank, size, rank);
}

/* Takes over a full index. Other threads may be asking for the address of a message meanwhile. If
 * the group has the addresses already, they stay as they are, so any local call may be using them.
 */
void lw_replace_index(lw_group *group, const lw_index *index);

/* The rank of an address. MPI_UNDEFINED if it is neither in an index nor a neighbour's. */
int lw_rank_at_address(const lw_view *view, int address);

#endif
