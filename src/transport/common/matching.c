/* A receive stands in one queue, that of its pattern. A message stands in four, one for each form
 * of pattern that fits it. So a receive looks at the head of one queue, and a message at up to
 * four.
 *
 * Different patterns may have the same key, so a search still compares envelopes.
 */
#include "transport/common/matching.h"

#include "base/communicator.h"
#include "base/pool.h"

enum { ANY_SOURCE_FORM = 1, ANY_TAG_FORM = 2 };

static unsigned form_of(const lw_envelope *pattern)
{
    return (pattern->source == LW_ANY ? ANY_SOURCE_FORM : 0U) |
           (pattern->tag == LW_ANY ? ANY_TAG_FORM : 0U);
}

/* Keys of different forms always differ. */
static uint64_t key_of(const lw_envelope *e, unsigned form)
{
    const uint64_t source = form & ANY_SOURCE_FORM ? 0 : (uint32_t)e->source;
    const uint64_t tag = form & ANY_TAG_FORM ? 0 : (uint32_t)e->tag;
    const uint64_t sum = e->context.high * 0xd6e8feb86659fd93U +
                         e->context.low * 0xbf58476d1ce4e5b9U +
                         (source << 32 | tag) * 0x94d049bb133111ebU;
    return (sum ^ sum >> 32) * LW_FORMS + form;
}

void lw_table_receive(lw_matcher *matcher, lw_transfer *receive)
{
    const unsigned form = form_of(&receive->envelope);
    const uint64_t key = key_of(&receive->envelope, form);
    lw_enqueue(&matcher->posted, lw_queue_of(&matcher->posted, key), key, &receive->entry);
    receive->post = ++matcher->posts;
    matcher->of_form[form]++;
}

void lw_untable_receive(lw_matcher *matcher, lw_transfer *receive)
{
    lw_remove_entry(&matcher->posted, &receive->entry);
    matcher->of_form[receive->entry.key % LW_FORMS]--;
}

static lw_transfer *receive_of(lw_queued *entry)
{
    return LW_CONTAINER(entry, lw_transfer, entry);
}

lw_transfer *lw_search_receives(lw_matcher *matcher, const lw_envelope *envelope)
{
    lw_transfer *earliest = NULL;
    for (unsigned form = 0; form < LW_FORMS; form++) {
        if (matcher->of_form[form] == 0)
            continue;
        lw_queued *entry = *lw_queue_of(&matcher->posted, key_of(envelope, form));
        while (entry && !lw_fits_pattern(envelope, &receive_of(entry)->envelope))
            entry = entry->next;
        if (entry && (!earliest || receive_of(entry)->post < earliest->post))
            earliest = receive_of(entry);
    }
    return earliest;
}

/* No collective receives with any tag. */
static unsigned forms_that_fit(const lw_envelope *envelope)
{
    return envelope->tag == LW_COLLECTIVE_TAG ? ANY_TAG_FORM : LW_FORMS;
}

lw_unexpected *lw_add_unexpected(lw_error *error, lw_matcher *matcher, const lw_arrival *arrival)
{
    const bool comes_unasked = arrival->kind == LW_WHOLE || arrival->kind == LW_START;
    const size_t room = comes_unasked ? arrival->about.length : 0;
    lw_unexpected *message = lw_pool_take(error, sizeof *message + room);
    if (!message)
        return NULL;
    message->arrival = *arrival;
    message->room = (lw_payload){.buf = (char *)message->data, .bytes = room};
    for (unsigned form = 0; form < forms_that_fit(&arrival->envelope); form++) {
        const uint64_t key = key_of(&arrival->envelope, form);
        lw_enqueue(&matcher->unexpected, lw_queue_of(&matcher->unexpected, key), key,
                   &message->entries[form]);
    }
    return message;
}

void lw_remove_unexpected(lw_matcher *matcher, lw_unexpected *message)
{
    for (unsigned form = 0; form < forms_that_fit(&message->arrival.envelope); form++)
        lw_remove_entry(&matcher->unexpected, &message->entries[form]);
}

void lw_free_unexpected(lw_unexpected *message)
{
    lw_pool_give(message, lw_size_of_unexpected(message));
}

static lw_unexpected *message_of(lw_queued *entry)
{
    return LW_CONTAINER(entry - entry->key % LW_FORMS, lw_unexpected, entries);
}

lw_unexpected *lw_search_unexpected(lw_matcher *matcher, const lw_envelope *pattern)
{
    lw_queued *entry = *lw_queue_of(&matcher->unexpected, key_of(pattern, form_of(pattern)));
    while (entry && !lw_fits_pattern(&message_of(entry)->arrival.envelope, pattern))
        entry = entry->next;
    return entry ? message_of(entry) : NULL;
}

lw_unreceived lw_matcher_clear(lw_matcher *matcher)
{
    /* A message has other entries further on, so none can be freed during this pass. */
    lw_queued *messages = NULL;
    for (lw_queued *entry = lw_dequeue_all(&matcher->unexpected); entry; entry = entry->next) {
        if (entry->key % LW_FORMS == 0) {
            entry->previous = messages;
            messages = entry;
        }
    }
    lw_unreceived unreceived = {0};
    while (messages) {
        lw_unexpected *message = message_of(messages);
        const lw_arrival *arrival = &message->arrival;
        messages = messages->previous;
        if (arrival->envelope.tag != LW_COLLECTIVE_TAG)
            unreceived =
                (lw_unreceived){unreceived.count + 1, arrival->envelope, arrival->about.length};
        if (arrival->is_probed && lw_mpi_running())
            lw_drop_if_short(&message->arrival.in_mpi, arrival->about.length);
        lw_free_unexpected(message);
    }
    return unreceived;
}
