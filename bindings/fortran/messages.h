/* TYPE(lwgrp_message): the C handle, and the group that it came on. */
#ifndef LWF_MESSAGES_H
#define LWF_MESSAGES_H

#include "groups.h"

typedef struct {
    lwgrp_message handle;
    lwf_comm group; /* for the errors of its receive; the C handle keeps the group alive */
} lwf_message;

/* Before a receive: make the message's group the call's. */
static inline void lwf_use_message(lwf_call *call, const lwf_message *message)
{
    static const lwgrp_comm null_group;
    const bool is_alive = lwgrp_request_state_of((lwgrp_request)message->handle) == LWGRP_MATCHED;
    call->comm = is_alive ? &message->group.comm : &null_group;
}

#endif
