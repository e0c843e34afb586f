#include "groups.h"

_Static_assert(sizeof(lwgrp_comm) <= LWF_GROUP_BYTES, "TYPE(lwgrp_comm) is too small");
_Static_assert(LWF_SERIAL_OFFSET + sizeof(lwf_serial) <=
                   (sizeof(lwgrp_comm) < LWF_GROUP_BYTES ? LWF_GROUP_BYTES : sizeof(lwgrp_ring)),
               "TYPE(lwgrp_comm) has no room for a serial number");

lwf_registry lwf_groups = {.mutex = PTHREAD_MUTEX_INITIALIZER};

void lwf_refuse_group(lwf_call *call, const char *name, const lwgrp_comm *comm)
{
    /* Its communicator may be gone too, so the error cannot be raised there. */
    static const lwgrp_comm null_group;
    if (call->comm == comm)
        call->comm = &null_group;
    lwf_refuse(call, MPI_ERR_COMM,
               "%s is a group that has been freed through another variable; assignment does not "
               "make a second handle, but lwgrp_comm_copy does",
               name);
}

static void give_back_group(const lwf_copy *copy)
{
    lwf_serial serial = 0;
    memcpy(&serial, copy->data, sizeof serial);
    lwf_note_group(copy->original, serial);
}

void lwf_expect_group(lwf_call *call, lwgrp_comm *out)
{
    lwf_serial *serial = lwf_convert(call, 1, sizeof *serial, out, give_back_group);
    if (serial)
        *serial = lwf_register(call, &lwf_groups);
}

bool lwf_same_group(const lwgrp_comm *a, const lwgrp_comm *b)
{
    return a->group == b->group &&
           (lwf_serial_of(a) == lwf_serial_of(b) || !(lwf_is_freed(a) || lwf_is_freed(b)));
}
