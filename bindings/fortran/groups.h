/* TYPE(lwgrp_comm): the C handle, and a number that tells whether it has been freed.
 *
 * Fortran copies a handle by assignment, which the library does not see. So each new handle gets a
 * number from a table. A copy has the same number, and so is known to be stale even if the library
 * has given the same memory to a new group.
 */
#ifndef LWF_GROUPS_H
#define LWF_GROUPS_H

#include "call.h"
#include "util/handles.h"

typedef union {
    lwgrp_comm comm;
    int64_t storage[8];
} lwf_comm;

/* The functions below take the address of its first field. */
typedef struct {
    lwf_comm handle;
    uintptr_t number; /* 0 in the null group */
} lwf_group;

extern lw_handles lwf_groups;

__attribute__((always_inline)) static inline bool lwf_is_freed(const lwgrp_comm *comm)
{
    return !lw_find_handle(&lwf_groups, ((const lwf_group *)comm)->number) && comm->group;
}

__attribute__((cold)) void lwf_refuse_group(lwf_call *call, const char *name,
                                            const lwgrp_comm *comm);

static inline void lwf_check_group(lwf_call *call, const char *name, const lwgrp_comm *comm)
{
    if (lwf_is_freed(comm))
        lwf_refuse_group(call, name, comm);
}

/* Take a number before the call, since the other members cannot be told of a failure afterwards.
 * `out` gets it when the operation has completed, if a group was made. */
void lwf_expect_group(lwf_call *call, lwgrp_comm *out);

/* Check a handle that is about to be freed, and make its copies stale. */
void lwf_forget_group(lwf_call *call, const char *name, lwgrp_comm *comm);

/* For lwgrp_f08.f90. */
bool lwf_same_group(const lwgrp_comm *a, const lwgrp_comm *b);

#endif
