/* Making and freeing a node, and finding its pipes. These take the lock if they need it. */
#ifndef LW_TRANSPORT_SHARED_NODE_H
#define LW_TRANSPORT_SHARED_NODE_H

#include "transport/shared/pipe.h"
#include "transport/shared/segment.h"

/* Whether each of `members` processes can have its rings in `budget` bytes. */
bool lw_is_enough_to_share(size_t budget, int members);

/* A node with no memory yet. The caller writes each pipe's address, domain and process, and then
 * attaches it. */
lw_node *lw_node_new(lw_error *error, int members, int own);

/* What lw_node_attach() returns when this process's families already hold their share. */
enum { LW_TOO_MANY_FAMILIES = -1 };

/* Map the segment, and reserve the caller's part. `budget` is the least of all members'. Returns 0,
 * an errno, or the value above. */
int lw_node_attach(lw_node *node, const lw_segment *segment, size_t budget, size_t own_budget);

/* Local. NULL is ignored. */
void lw_node_free(lw_node *node);

lw_pipe *lw_node_search(lw_node *node, int address);

/* As lw_pipe_to(), but NULL too if the node's addresses have gaps. */
static inline lw_pipe *lw_pipe_by_arithmetic(lw_node *node, int address)
{
    if (!node)
        return NULL;
    const unsigned member = (unsigned)address - (unsigned)node->first_address;
    return member < node->consecutive && member != (unsigned)node->own ? &node->pipes[member]
                                                                       : NULL;
}

/* The pipe to an address, or NULL if messages to it go through MPI. The node may be NULL. */
static inline lw_pipe *lw_pipe_to(lw_node *node, int address)
{
    return node && !node->consecutive ? lw_node_search(node, address)
                                      : lw_pipe_by_arithmetic(node, address);
}

/* Whether there are several. The node may be NULL. */
static inline bool lw_has_domains(const lw_node *node)
{
    return node && node->domains > 1;
}

/* The first address in the domain of a member of the node. */
static inline int lw_domain_at(lw_node *node, int address)
{
    const lw_pipe *pipe = lw_pipe_to(node, address);
    return (pipe ? pipe : &node->pipes[node->own])->domain;
}

#endif
