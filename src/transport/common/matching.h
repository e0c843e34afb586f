/* The receives that wait for a message, and the messages that wait for a receive.
 *
 * One matcher serves a family, whichever way its messages come, and for collectives too. It follows
 * MPI's rules: a message takes the earliest receive that fits it, and a receive takes the earliest
 * message. Each step costs O(1), however much else is waiting.
 */
#ifndef LW_TRANSPORT_COMMON_MATCHING_H
#define LW_TRANSPORT_COMMON_MATCHING_H

#include "transport/common/transfer.h"

/* A pattern has one of four forms: with or without a source, and with or without a tag. */
enum { LW_FORMS = 4 };

/* All zeros is an empty one. */
typedef struct {
    lw_transfer *newest; /* the latest receive stays out of the table until another is posted */
    uint64_t posts;      /* so far */
    size_t of_form[LW_FORMS];   /* the receives in the table */
    size_t by_route[LW_ROUTES]; /* all receives */
    lw_queues posted, unexpected;
} lw_matcher;

/* A message, as the record that opens it describes it. */
typedef struct {
    lw_record_kind kind;
    lw_envelope envelope;
    lw_announcement about;
    const char *data;     /* of a whole one */
    int address;          /* of its sender */
    struct lw_pipe *pipe; /* to its sender, or NULL */
    bool is_probed;       /* the data of an IN_MPI has been taken by a matched probe */
    MPI_Message in_mpi;   /* that data */
    lw_transfer *send;    /* of an offer from the caller itself, unless that has been given up */
} lw_arrival;

/* A message that no receive has met. */
typedef struct lw_unexpected {
    lw_queued entries[LW_FORMS];
    lw_arrival arrival;
    lw_payload room; /* for the data of a WHOLE or START */
    lw_inflow inflow;
    max_align_t data[];
} lw_unexpected;

void lw_table_receive(lw_matcher *matcher, lw_transfer *receive);
void lw_untable_receive(lw_matcher *matcher, lw_transfer *receive);
lw_transfer *lw_search_receives(lw_matcher *matcher, const lw_envelope *envelope);

static inline void lw_add_receive(lw_matcher *matcher, lw_transfer *receive)
{
    if (matcher->newest)
        lw_table_receive(matcher, matcher->newest);
    matcher->newest = receive;
    matcher->by_route[receive->event.route]++;
    receive->stage = LW_MATCHING;
}

static inline void lw_remove_receive(lw_matcher *matcher, lw_transfer *receive)
{
    if (matcher->newest == receive)
        matcher->newest = NULL;
    else
        lw_untable_receive(matcher, receive);
    matcher->by_route[receive->event.route]--;
}

/* The receive that a message would take, or NULL. */
static inline lw_transfer *lw_find_receive(lw_matcher *matcher, const lw_envelope *envelope)
{
    lw_transfer *older = matcher->posted.keys > 0 ? lw_search_receives(matcher, envelope) : NULL;
    lw_transfer *newest = matcher->newest;
    if (older || !newest)
        return older;
    return lw_fits_pattern(envelope, &newest->envelope) ? newest : NULL;
}

/* Keep a message, with room for any data that comes unasked. NULL without memory. */
lw_unexpected *lw_add_unexpected(lw_error *error, lw_matcher *matcher, const lw_arrival *arrival);

/* A message is first taken out of the matcher, and then freed. */
void lw_remove_unexpected(lw_matcher *matcher, lw_unexpected *message);
void lw_free_unexpected(lw_unexpected *message);

static inline size_t lw_size_of_unexpected(const lw_unexpected *message)
{
    return sizeof *message + message->room.bytes;
}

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
