/* The channels of a private family.
 *
 * Through MPI a channel is a tag, if it is small enough to be one. Messages on any other channel
 * travel by envelope. The numbers of ids and of free channels alternate. So the low ones of both
 * kinds are tags, even where MPI has few.
 *
 * The channel of an id below a dup or split is negative. It means something only together with the
 * context of that ancestor, so its messages travel by envelope through shared memory too.
 */
#ifndef LW_TRANSPORT_CHANNEL_H
#define LW_TRANSPORT_CHANNEL_H

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

enum { LW_LOAN_TAGS = 64 };

/* The tags that an endpoint keeps for itself, counted from its first. wire.c uses the first three
 * kinds. */
enum {
    LW_ENVELOPE_TAG,
    LW_DATA_TAG,
    LW_FIRST_LOAN_TAG,
    LW_LOOPBACK_TAG = LW_FIRST_LOAN_TAG + LW_LOAN_TAGS,
    LW_SILENT_TAG, /* nothing is sent on it */
    LW_ENDPOINT_TAGS
};

enum {
    LW_MOST_PUBLIC_TAG = 32767, /* those up to here are for the descriptor functions */
    LW_ROOT_CHANNEL,
    LW_MAILBOX_CHANNEL, /* its receives are from any source, so as a tag it goes through MPI */
    LW_FIRST_ENDPOINT_TAG,
    LW_FIRST_IN_TURNS = LW_FIRST_ENDPOINT_TAG + LW_ENDPOINT_TAGS
};

enum { LW_TURN_OF_ID, LW_TURN_OF_SECOND, LW_TURN_OF_FREE, LW_TURNS };

enum { LW_FREE_CHANNELS = (INT_MAX - LW_FIRST_IN_TURNS) / LW_TURNS };

static inline int lw_id_channel(int id, bool below_root)
{
    const int channel = LW_FIRST_IN_TURNS + LW_TURNS * id + LW_TURN_OF_ID;
    return below_root ? channel : -channel;
}

/* An id has a second channel, on which its members agree on the context of a new group. */
static inline int lw_second_channel(int id_channel)
{
    return id_channel + (id_channel < 0 ? -LW_TURN_OF_SECOND : LW_TURN_OF_SECOND);
}

static inline int lw_free_channel(int number)
{
    return LW_FIRST_IN_TURNS + LW_TURNS * number + LW_TURN_OF_FREE;
}

/* The id or the number that one of these functions was given. */
static inline int lw_channel_number(int channel)
{
    return (abs(channel) - LW_FIRST_IN_TURNS) / LW_TURNS;
}

static inline bool lw_channel_is_free(int channel)
{
    return channel >= LW_FIRST_IN_TURNS &&
           (channel - LW_FIRST_IN_TURNS) % LW_TURNS == LW_TURN_OF_FREE;
}

static inline bool lw_channel_is_id(int channel)
{
    return abs(channel) >= LW_FIRST_IN_TURNS && !lw_channel_is_free(channel);
}

#endif
