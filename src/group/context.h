/* Contexts: the names by which envelopes tell groups apart.
 *
 * Each group that is made by create, dup or a split has a context of its own, which is the *scope*
 * of the ids of its ranges and lists. A child's context is a hash of its parent's and of how many
 * children that has had, so its members agree without a message. The groups of one split share a
 * context, since they share no member.
 *
 * A context has 128 bits and is never used again. Children of one parent always differ, and any two
 * others are equal with a chance of 2^-128.
 */
#ifndef LW_GROUP_CONTEXT_H
#define LW_GROUP_CONTEXT_H

#include "group/index.h"
#include "transport/common/envelope.h"

lw_context lw_child_context(lw_context parent, uint64_t number);

/* That of a named duplicate of the group with this context and channel. */
lw_context lw_named_context(lw_context parent, int channel, const char *name);

/* A new one from nothing, for a member to hand to the others. */
lw_context lw_fresh_context(int address);

/* For the program's messages on a range or list. */
static inline lw_context lw_context_of_subset(lw_context scope, int channel, uint64_t digest)
{
    return (lw_context){scope.high ^ (uint32_t)channel, scope.low ^ digest};
}

/* A hash, never 0, of the members' addresses in order. It is the same whichever way the index was
 * made, and takes O(1) time if that has no table. */
uint64_t lw_digest_of_members(const lw_index *index, int size);

#endif
