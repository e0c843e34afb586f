/* The counted state that a group's handles and pending operations share. */
#ifndef LW_GROUP_GROUP_H
#define LW_GROUP_GROUP_H

#include "base/handler.h"
#include "group/context.h"
#include "group/family.h"
#include "group/view.h"
#include "util/sites.h"

/* How a group was made. The members of a range or list make and free their handles independently.
 */
typedef enum {
    LW_ROOT,           /* from a communicator or a chain */
    LW_CHILD,          /* by a dup or a split */
    LW_SUBSET_OF_ROOT, /* as a range or list, with no child among its ancestors */
    LW_SUBSET_OF_CHILD /* as any other range or list, whose id belongs to that child */
} lw_group_kind;

typedef struct lwgrp_group {
    lw_family *family;           /* NULL in a borrowed group */
    lw_list_link *queue;         /* of its pending collectives; the engine's to touch */
    lw_stored_tiers *tiers;      /* NULL until they are known */
    struct lw_kept_list *kept;   /* the directories that it has kept */
    struct lw_map *connections;  /* see connections.h */
    lw_handler *_Atomic handler; /* NULL where that of the communicator serves */
    lw_site *site;               /* that has made it, under LWGRP_CHECK */
    lw_context context;          /* of a range or list, that of its ancestor */
    union {
        uint64_t children;       /* the dups and splits of it so far */
        _Atomic uint64_t digest; /* of a range's or list's members, or 0 until that is needed */
    };
    lw_index index;
    atomic_int holders;
    int channel; /* 0 in a borrowed group */
    int scales;
    lw_group_kind kind;
    bool broken; /* an operation failed part-way, so a stray message may be on its way */
    /* Whether a range's or list's addresses are: 1 if so, -1 if not, and 0 until that is known. */
    atomic_schar evenly_spaced;
    /* These three never change once the group is made. */
    bool may_have_levels;  /* false if it is known that neither tier divides it */
    bool born_with_levels; /* it has had its `tiers` from the start */
    bool shares_memory;    /* as in a view */
    int lists[];           /* see the accessors */
} lw_group;

/* The members of a group, or of one of its subgroups. */
typedef struct lw_kept_list {
    struct lw_kept_list *next;
    lw_subgroup_kind of;
    lw_peer members[];
} lw_kept_list;

/* A group with one holder, which holds family. A child will give back its channel. */
lw_group *lw_group_new(lw_error *error, lw_group_kind kind, lw_family *family, int channel,
                       const lw_place *place);

static inline bool lw_is_made_locally(const lw_group *group)
{
    return group->kind == LW_SUBSET_OF_ROOT || group->kind == LW_SUBSET_OF_CHILD;
}

/* Whether each member has chosen its own channel. */
static inline bool lw_channels_differ(lw_group_kind kind, const lw_family *family)
{
    return kind == LW_CHILD && family;
}

/* Change the number of holders, and return the new one. */
static inline int lw_add_holders(lw_group *group, int change)
{
    if (lw_threaded)
        return atomic_fetch_add(&group->holders, change) + change;
    const int holders = atomic_load_explicit(&group->holders, memory_order_relaxed) + change;
    atomic_store_explicit(&group->holders, holders, memory_order_relaxed);
    return holders;
}

void lw_group_destroy(lw_group *group);

static inline void lw_group_hold(lw_group *group)
{
    lw_add_holders(group, 1);
}

static inline void lw_group_release(lw_group *group)
{
    if (lw_add_holders(group, -1) == 0)
        lw_group_destroy(group);
}

/* The context of the program's messages on a private group of `size`. */
static inline lw_context lw_context_of_messages(lw_group *group, int size)
{
    if (!lw_is_made_locally(group))
        return group->context;
    uint64_t digest = atomic_load_explicit(&group->digest, memory_order_relaxed);
    if (digest == 0) {
        digest = lw_digest_of_members(&group->index, size);
        atomic_store_explicit(&group->digest, digest, memory_order_relaxed);
    }
    return lw_context_of_subset(group->context, group->channel, digest);
}

/* Give a new group its levels. */
bool lw_give_tiers(lw_error *error, lw_group *group, const lw_tiers *tiers);

/* The placement of a range or list, if arithmetic gives it. That depends only on the addresses,
 * because members may have made one group in different ways. */
bool lw_placement_of_subset(lw_group *group, int size, lw_placement *placement);

/* The neighbours' addresses by scale, and then MPI_PROC_NULL. */
static inline int *lw_group_addresses(lw_group *group, lw_side side)
{
    return &group->lists[side == LW_LEFT ? 0 : group->scales + 1];
}

/* The neighbours' channels by scale, or NULL where all members have the same. */
static inline int *lw_group_channels(lw_group *group, lw_side side)
{
    if (!lw_channels_differ(group->kind, group->family))
        return NULL;
    return &group->lists[2 * (group->scales + 1) + (side == LW_LEFT ? 0 : group->scales)];
}

#endif
