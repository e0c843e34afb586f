/* Bringing messages and receives together. The caller holds the transport's lock.
 *
 * A function that returns false has recorded an error and changed nothing, so no message is lost.
 */
#ifndef LW_TRANSPORT_RECEIVE_H
#define LW_TRANSPORT_RECEIVE_H

#include "transport/endpoint.h"

/* Give a message to its receive, or keep it as unexpected. */
bool lw_arrive(lw_error *error, lw_endpoint *endpoint, const lw_arrival *arrival);

/* The alias by which MPI can match a receive, or NULL. No message may have been taken out of MPI
 * for it, and no earlier receive that the library matches may fit its message. */
static inline const lw_alias *lw_alias_for_receive(lw_endpoint *e, const lw_envelope *pattern)
{

    if (e->wire.state == LW_INBOX_FULL)
        return NULL;
    const lw_alias *alias = lw_find_alias(&e->wire.aliases, pattern, LW_TO_CALLER);
    return alias && !lw_find_unexpected(&e->matcher, pattern) &&
                   !lw_find_receive(&e->matcher, pattern)
               ? alias
               : NULL;
}

/* Give such a receive to MPI. If it `blocks` there, it is then done. */
bool lw_receive_by_alias(lw_error *error, lw_transfer *receive, const lw_alias *alias, bool blocks);

/* Give a receive its message, or keep it in the matcher. */
bool lw_post_receive(lw_error *error, lw_transfer *receive);

/* Give a receive this message, which a matched probe may have taken out of the matcher. */
bool lw_receive_unexpected(lw_error *error, lw_transfer *receive, lw_unexpected *message,
                           bool is_in_matcher);

/* Complete a receive that is LW_MATCHING. */
void lw_cancel_receive(lw_transfer *receive);

bool lw_send_to_self(lw_error *error, lw_transfer *send);

#endif
