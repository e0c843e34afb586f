/* The records that carry messages between two members, through their pipe or over the wire.
 *
 * A message opens with one record, which has its envelope and fixes its place in the order.
 *
 *     Opens with   Its data
 *     WHOLE        is in the record
 *     IN_MPI       was handed to MPI before the record, on the tag that this names
 *     START        follows through shared memory, in pieces             (shared/stream.h)
 *     OFFER        stays with its sender until the receive is posted    (shared/stream.h)
 */
#ifndef LW_TRANSPORT_COMMON_RECORD_H
#define LW_TRANSPORT_COMMON_RECORD_H

#include "transport/common/envelope.h"

typedef enum {
    LW_WHOLE = 1,
    LW_IN_MPI,
    LW_START,
    LW_OFFER,
    /* The others have no envelope. */
    LW_ACCEPT,
    LW_TAKEN,
    LW_GIVEN_UP,
    /* These two never go over the wire. */
    LW_PIECE,
    LW_DETOURS
} lw_record_kind;

static inline bool lw_opens_message(lw_record_kind kind)
{
    return kind <= LW_OFFER;
}

/* The body of a record that holds no data. */
typedef struct {
    uint64_t length; /* of the message */
    uint64_t number; /* its stream's, or its data's tag */
    /* In an offer that may be pulled, two places in the sender's memory. Otherwise 0. */
    uint64_t data, ticket;
} lw_announcement;

/* A record that is being written or read. The body may have any alignment. */
typedef struct {
    lw_record_kind kind;
    lw_envelope envelope;
    const char *body;
    size_t bytes;
} lw_record_parts;

static inline lw_record_parts lw_record_about(lw_record_kind kind, lw_envelope envelope,
                                              const lw_announcement *announcement)
{
    return (lw_record_parts){kind, envelope, (const char *)announcement, sizeof *announcement};
}

#endif
