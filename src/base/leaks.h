/* LWGRP_CHECK's count of what the program has made and not freed. */
#ifndef LW_BASE_LEAKS_H
#define LW_BASE_LEAKS_H

#include "base/settings.h"
#include "util/sites.h"

#include <stdatomic.h>

typedef enum {
    LW_GROUPS,
    LW_LOG_LISTS,
    LW_REQUESTS,
    LW_PARCEL_ARRAYS,
    LW_MATCHED_MESSAGES,
    LW_RESOURCES
} lw_resource;

extern atomic_long lw_alive[LW_RESOURCES];

static inline void lw_count_alive(lw_resource resource, int change)
{
    if (lw_checking)
        atomic_fetch_add(&lw_alive[resource], change);
}

/* The site of the call of `function` that is under way, or NULL without LWGRP_CHECK. */
static inline lw_site *lw_site_if_checking(const char *function)
{
    return lw_checking ? lw_own_site(function, LW_MOST_CALLERS) : NULL;
}

/* The number of this process in LWGRP_CHECK's reports. */
extern int lw_process;

/* Arrange to report what is still alive when the process ends. Its number is its rank in
 * MPI_COMM_WORLD or, in a program that uses only sessions, in comm unless that is null. */
void lw_watch_for_leaks(MPI_Comm comm);

#endif
