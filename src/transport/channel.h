/* The channels of a private family. Through MPI a channel is a tag. */
#ifndef LW_TRANSPORT_CHANNEL_H
#define LW_TRANSPORT_CHANNEL_H

#include <lwgrp/comm.h>

enum {
    LW_MOST_PUBLIC_TAG = 32767, /* those up to here are for the descriptor functions */
    LW_ROOT_CHANNEL,
    LW_MAILBOX_CHANNEL, /* its receives are from any source, so it always goes through MPI */
    LW_FIRST_ID_CHANNEL,
    LW_FIRST_FREE_CHANNEL = LW_FIRST_ID_CHANNEL + LWGRP_MAX_ID + 1
};

#endif
