/* The receives that wait for an envelope, and the messages that wait for a receive.
 *
 * One matcher serves a family, whichever way its messages come. It follows MPI's rules: a message
 * takes the earliest receive that fits it, and a receive takes the earliest message. Each step
 * costs O(1), however much else is waiting. The caller holds the transport's lock.
 */
#ifndef LW_TRANSPORT_MATCHING_H
#define LW_TRANSPORT_MATCHING_H

#include "transport/transfer.h"

/* A pattern has one of four forms: with or without a source, and with or without a tag. */
enum { LW_FORMS = 4 };

/* All zeros is an empty one. */
typedef struct lw_matcher {
    lw_queues posted, unexpected;
    uint64_t posts; /* so far */
    size_t of_form[LW_FORMS];
    size_t by_route[LW_ROUTES]; /* both count the receives that wait */
} lw_matcher;

/* A message that no receive has met. It is kept as a receive with room of its own. */
typedef struct {
    lw_transfer transfer;
    lw_queued entries[LW_FORMS];
    bool offered;        /* its data is still with the sender */
    lw_transfer *sender; /* of an offer from the caller itself */
    max_align_t room[];
} lw_unexpected;

void lw_add_receive(lw_matcher *matcher, lw_transfer *receive);
void lw_remove_receive(lw_matcher *matcher, lw_transfer *receive);

/* The receive that a message would take, or NULL. */
lw_transfer *lw_find_receive(lw_matcher *matcher, const lw_envelope *envelope);

/* Give a receive, which the matcher does not hold, its message. The data is yet to be copied. */
static inline void lw_meet(lw_transfer *receive, const lw_envelope *envelope, size_t length)
{
    receive->envelope = *envelope;
    lw_note_length(receive, length);
}

/* Keep a message, with room for its data unless that is only offered. NULL without memory. */
lw_unexpected *lw_add_unexpected(lw_error *error, lw_matcher *matcher, const lw_envelope *envelope,
                                 size_t length, bool offered);

void lw_free_unexpected(lw_matcher *matcher, lw_unexpected *message);

lw_unexpected *lw_search_unexpected(lw_matcher *matcher, const lw_envelope *pattern);

/* The message that a receive would take, or NULL. */
static inline lw_unexpected *lw_find_unexpected(lw_matcher *matcher, const lw_envelope *pattern)
{
    return matcher->unexpected.keys > 0 ? lw_search_unexpected(matcher, pattern) : NULL;
}

/* The program's messages that were never received, and one of them. */
typedef struct {
    size_t count;
    lw_envelope envelope;
    size_t length;
} lw_unreceived;

/* Free all messages. No receive may be waiting. */
lw_unreceived lw_matcher_clear(lw_matcher *matcher);

#endif
