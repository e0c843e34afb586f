/* The channels of a private family.
 *
 * A channel is a number that names the messages of a group's collectives, so that they need no
 * envelope: in a ring it fits a record's header, and through MPI it is a tag if it is small enough.
 * The numbers for ids and for new groups take turns, so the low ones of each kind are tags even
 * where MPI has few.
 */
#ifndef LW_TRANSPORT_CHANNEL_H
#define LW_TRANSPORT_CHANNEL_H

#include <limits.h>

/* The tags that an endpoint keeps for itself, counted from its first. */
enum {
    LW_RECORD_TAG,
    LW_LOOPBACK_TAG,
    LW_SILENT_TAG, /* nothing is sent on it */
    LW_ENDPOINT_TAGS
};

enum {
    LW_MOST_PUBLIC_TAG = 32767, /* those up to here are for the descriptor functions */
    LW_FIRST_ENDPOINT_TAG,
    LW_ROOT_CHANNEL = LW_FIRST_ENDPOINT_TAG + LW_ENDPOINT_TAGS,
    LW_MAILBOX_CHANNEL,
    LW_FIRST_IN_TURNS
};

/* The members of a range or list use a second channel to agree on the context of a new group. */
typedef enum { LW_FOR_ID, LW_FOR_NAMING, LW_FOR_CHILD, LW_CHANNEL_USES } lw_channel_use;

enum { LW_CHILD_CHANNELS = (INT_MAX - LW_FIRST_IN_TURNS) / LW_CHANNEL_USES };

static inline int lw_channel_for(lw_channel_use use, int number)
{
    return LW_FIRST_IN_TURNS + LW_CHANNEL_USES * number + (int)use;
}

/* The number that lw_channel_for() was given. */
static inline int lw_number_of_channel(int channel)
{
    return (channel - LW_FIRST_IN_TURNS) / LW_CHANNEL_USES;
}

#endif
