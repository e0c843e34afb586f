/* A private family's communicator, its node, and the channels that are in use.
 *
 * The receiver chooses the channel: a process takes any number that it has free, and tells its
 * neighbours. Only the root's and those of ranges and lists are the same on all members.
 */
#ifndef LW_GROUP_FAMILY_H
#define LW_GROUP_FAMILY_H

#include "group/hierarchy.h"
#include "transport/endpoint.h"

enum { LW_OWN_CHANNEL_WORDS = 4 };

typedef struct {
    MPI_Comm comm; /* the family frees these two with its last holder */
    MPI_Comm
        second_comm; /* for the wire, where `comm` has few tags or there are aliases; or null */
    lw_placement placement; /* of the root, whose ranks are the addresses */
    int node_id;            /* the first address on the caller's node */
    bool has_levels;        /* in either tier of the root */
    bool shares_memory;     /* all its members do, with each other */
    size_t holders;
    int last_tag;
    size_t words;
    size_t full;     /* no word before this one has a free bit */
    uint64_t *taken; /* a bit for each free channel */
    uint64_t own_words[LW_OWN_CHANNEL_WORDS];
    lw_endpoint endpoint;
} lw_family;

/* A member and its node, in a family whose addresses tell their nodes. */
static inline lw_resident lw_resident_in(const lw_family *family, lw_peer member)
{
    const lw_placement *root = &family->placement;
    return (lw_resident){member, root->nodes == 1 ? 0 : lw_position_of(root, member.address).node};
}

/* A family with one holder, and as yet no communicator. That will be a duplicate of `parent`. */
lw_family *lw_family_new(lw_error *error, MPI_Comm parent);

/* Both ignore NULL, the family of a borrowed group. */
void lw_family_hold(lw_family *family);
void lw_family_release(lw_family *family);

bool lw_channel_take(lw_error *error, lw_family *family, int *channel);

/* Make a taken channel free again. The family may be NULL. */
void lw_channel_give(lw_family *family, int channel);

#endif
