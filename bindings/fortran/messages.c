#include "messages.h"

static lwf_registry matched = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static void forget(lwf_message *message)
{
    lwf_unregister(&matched, (lwf_serial)message->serial);
    *message = (lwf_message){.handle = message->handle};
}

void lwf_expect_message(lwf_call *call, lwf_message *message)
{
    *message = (lwf_message){.serial = lwf_register(call, &matched)};
}

void lwf_note_message(const lwf_call *call, lwf_message *message)
{
    if (message->handle == LWGRP_MESSAGE_NULL || message->handle == LWGRP_MESSAGE_NO_PROC)
        forget(message);
    else
        memcpy(message->storage, call->comm, sizeof message->storage);
}

void lwf_check_message(lwf_call *call, const lwf_message *message)
{
    if (lwf_is_stale(&matched, (lwf_serial)message->serial))
        lwf_refuse(call, MPI_ERR_REQUEST,
                   "message is a message that has been received through another variable");
    else
        call->comm = &message->comm;
}

void lwf_forget_if_received(lwf_message *message)
{
    if (message->handle == LWGRP_MESSAGE_NULL)
        forget(message);
}
