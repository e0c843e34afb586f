/* The counted state that a group's handles and pending operations share. */
#ifndef LW_GROUP_GROUP_H
#define LW_GROUP_GROUP_H

#include "group/family.h"
#include "group/view.h"

typedef struct lwgrp_group {
    lw_family *family;              /* NULL in a borrowed group */
    struct lwgrp_task *last;        /* of the queue of pending operations; the engine's to touch */
    lw_stored_hierarchy *hierarchy; /* NULL until it is known */
    lw_index index;
    int holders;
    int channel; /* 0 in a borrowed group */
    int levels;
    bool broken; /* an operation failed part-way, so a stray message may be on its way */
    atomic_schar
        evenly_spaced; /* the addresses of a range or list: 1 or -1, or 0 if not yet known */
    bool stateless; /* a range or list, whose members make and free their handles independently */
    /* These two never change once the group is made. */
    bool may_have_levels;  /* false if it is known to have one node, or one member a node */
    bool born_with_levels; /* it has had its `hierarchy` from the start */
    int lists[];           /* see the accessors */
} lw_group;

/* A group with one holder, which holds family and will give back channel. */
lw_group *lw_group_new(lw_error *error, lw_family *family, int channel, const lw_place *place);

void lw_group_hold(lw_group *group);
void lw_group_release(lw_group *group);

/* Give a new group its levels. */
bool lw_give_hierarchy(lw_error *error, lw_group *group, const lw_hierarchy *hierarchy);

/* The placement of a range or list, if arithmetic gives it. That depends only on the addresses,
 * because members may have made one group in different ways. */
bool lw_placement_of_subset(lw_group *group, int size, lw_placement *placement);

/* Fill in the hierarchy of a group that may have levels, if it has had them from the start. */
bool lw_hierarchy_from_birth(lw_group *group, const lw_view *view, lw_hierarchy *hierarchy);

/* The neighbours' addresses by level, and then MPI_PROC_NULL. */
static inline int *lw_group_addresses(lw_group *group, lw_side side)
{
    return &group->lists[side == LW_LEFT ? 0 : group->levels + 1];
}

/* The neighbours' channels by level, or NULL where all members have the same. */
static inline int *lw_group_channels(lw_group *group, lw_side side)
{
    if (group->channel < LW_FIRST_FREE_CHANNEL)
        return NULL;
    return &group->lists[2 * (group->levels + 1) + (side == LW_LEFT ? 0 : group->levels)];
}

#endif
