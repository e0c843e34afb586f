/* LWGRP_CHECK's local bookkeeping: what is left at MPI_Finalize, and ids in use at once. */
#ifndef LW_CHECK_AUDIT_H
#define LW_CHECK_AUDIT_H

#include "base/settings.h"
#include "group/group.h"

typedef enum { LW_GROUPS, LW_LOG_LISTS, LW_REQUESTS, LW_RESOURCES } lw_resource;

extern atomic_long lw_alive[LW_RESOURCES];

static inline void lw_audit_count(lw_resource resource, int change)
{
    if (lw_checking)
        atomic_fetch_add(&lw_alive[resource], change);
}

/* Arrange for MPI_Finalize to report what is still alive. */
void lw_audit_at_finalize(void);

/* Bracket an operation on a group of size, from its start until the program sees it complete.
 * Entering fails if the group overlaps another of its id that is in use. */
bool lw_audit_enter(lw_error *error, const lw_group *group, int size);
void lw_audit_leave(const lw_group *group);

#endif
