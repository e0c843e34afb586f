/* TYPE(lwgrp_message): the C handle, its serial number, and the group that it came on. */
#ifndef LWF_MESSAGES_H
#define LWF_MESSAGES_H

#include "groups.h"

typedef struct {
    lwgrp_message handle;
    uintptr_t serial; /* an lwf_serial */
    union {
        lwgrp_comm comm; /* for the errors of its receive; the C handle keeps the group alive */
        int64_t storage[LWF_GROUP_BYTES / sizeof(int64_t)];
    };
} lwf_message;

/* Before and after a matched probe. */
void lwf_expect_message(lwf_call *call, lwf_message *message);
void lwf_note_message(const lwf_call *call, lwf_message *message);

/* Before and after a receive. The first makes the message's group the call's. */
void lwf_check_message(lwf_call *call, const lwf_message *message);
void lwf_forget_if_received(lwf_message *message);

#endif
