/* A private family's communicator, and the tags on it.
 *
 * The receiver chooses the channel: a process takes any number that it has free, and tells its
 * neighbours. Only the root's and those of ranges and lists are the same on all members.
 */
#ifndef LW_GROUP_FAMILY_H
#define LW_GROUP_FAMILY_H

#include "base/error.h"

#include <lwgrp/comm.h>

enum {
    LW_MOST_PUBLIC_TAG = 32767,
    LW_ROOT_CHANNEL,
    LW_MAILBOX_CHANNEL,
    LW_FIRST_ID_CHANNEL,
    LW_FIRST_FREE_CHANNEL = LW_FIRST_ID_CHANNEL + LWGRP_MAX_ID + 1
};

typedef struct lw_family lw_family;

/* A family with one holder, and as yet no communicator. */
lw_family *lw_family_new(lw_error *error);

/* From here on the family owns comm, and frees it with its last holder. */
void lw_family_adopt(lw_family *family, MPI_Comm comm);

/* Both ignore NULL, the family of a borrowed group. */
void lw_family_hold(lw_family *family);
void lw_family_release(lw_family *family);

bool lw_channel_take(lw_error *error, lw_family *family, int *channel);

/* Make a taken channel free again. Any other tag is ignored. */
void lw_channel_give(lw_family *family, int channel);

#endif
