/* TYPE(lwgrp_comm): the C handle, and its serial number in bytes that the C handle does not use. */
#ifndef LWF_GROUPS_H
#define LWF_GROUPS_H

#include "registry.h"

#include <string.h>

/* Where MPI_Comm is a pointer, the C handle fills the type, but its ring ends in padding. */
enum {
    LWF_GROUP_BYTES = 8 * sizeof(int64_t),
    LWF_SERIAL_OFFSET = sizeof(lwgrp_comm) < LWF_GROUP_BYTES
                            ? sizeof(lwgrp_comm)
                            : offsetof(lwgrp_comm, ring.group_rank) + sizeof(int)
};

extern lwf_registry lwf_groups;

static inline lwf_serial lwf_serial_of(const lwgrp_comm *comm)
{
    lwf_serial serial = 0;
    memcpy(&serial, (const char *)comm + LWF_SERIAL_OFFSET, sizeof serial);
    return serial;
}

__attribute__((always_inline)) static inline bool lwf_is_freed(const lwgrp_comm *comm)
{
    return lwf_is_stale(&lwf_groups, lwf_serial_of(comm)) && comm->group;
}

__attribute__((cold)) void lwf_refuse_group(lwf_call *call, const char *name,
                                            const lwgrp_comm *comm);

static inline void lwf_check_group(lwf_call *call, const char *name, const lwgrp_comm *comm)
{
    if (lwf_is_freed(comm))
        lwf_refuse_group(call, name, comm);
}

/* Give `out` a number from lwf_register(), or give the number back if no group was made. It is
 * taken before the call, since the other members cannot be told of a failure afterwards.
 */
static inline void lwf_note_group(lwgrp_comm *out, lwf_serial serial)
{
    if (!out->group) {
        lwf_unregister(&lwf_groups, serial);
        serial = 0;
    }
    memcpy((char *)out + LWF_SERIAL_OFFSET, &serial, sizeof serial);
}

/* Take a number now, and call lwf_note_group() when the pending operation has completed. */
void lwf_expect_group(lwf_call *call, lwgrp_comm *out);

/* Check a handle that is about to be freed, and make its copies stale. */
static inline void lwf_forget_group(lwf_call *call, const char *name, const lwgrp_comm *comm)
{
    lwf_check_group(call, name, comm);
    if (comm->group && !call->refused)
        lwf_unregister(&lwf_groups, lwf_serial_of(comm));
}

/* For lwgrp_f08.f90. */
bool lwf_same_group(const lwgrp_comm *a, const lwgrp_comm *b);

#endif
