/* A receive stands in one queue, that of its pattern. A message stands in four, one for each form
 * of pattern that fits it. So a receive looks at the head of one queue, and a message at up to
 * four.
 *
 * Different patterns may have the same key, so a search still compares envelopes.
 */
#include "transport/matching.h"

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

void lw_add_receive(lw_matcher *matcher, lw_transfer *receive)
{
    const unsigned form = form_of(&receive->envelope);
    const uint64_t key = key_of(&receive->envelope, form);
    lw_enqueue(&matcher->posted, lw_queue_of(&matcher->posted, key), key, &receive->entry);
    receive->post = ++matcher->posts;
    matcher->of_form[form]++;
    matcher->by_route[receive->route]++;
}

void lw_remove_receive(lw_matcher *matcher, lw_transfer *receive)
{
    lw_queued *entry = &receive->entry;
    lw_leave_queue(&matcher->posted, lw_queue_of(&matcher->posted, entry->key), entry);
    receive->post = 0;
    matcher->of_form[entry->key % LW_FORMS]--;
    matcher->by_route[receive->route]--;
}

lw_transfer *lw_find_receive(lw_matcher *matcher, const lw_envelope *envelope)
{
    lw_transfer *earliest = NULL;
    for (unsigned form = 0; form < LW_FORMS; form++) {
        if (matcher->of_form[form] == 0)
            continue;
        lw_transfer *t = (lw_transfer *)*lw_queue_of(&matcher->posted, key_of(envelope, form));
        while (t && !lw_fits_pattern(envelope, &t->envelope))
            t = (lw_transfer *)t->entry.next;
        if (t && (!earliest || t->post < earliest->post))
            earliest = t;
    }
    return earliest;
}

static size_t size_of(const lw_unexpected *message)
{
    return sizeof *message + message->transfer.payload.bytes;
}

lw_unexpected *lw_add_unexpected(lw_error *error, lw_matcher *matcher, const lw_envelope *envelope,
                                 size_t length, bool offered)
{
    const size_t room = offered ? 0 : length;
    lw_unexpected *message = lw_pool_take(error, sizeof *message + room);
    if (!message)
        return NULL;
    message->transfer = (lw_transfer){.payload = {.buf = (char *)message->room, .bytes = room},
                                      .envelope = *envelope,
                                      .length = length};
    message->offered = offered;
    message->sender = NULL;
    for (unsigned form = 0; form < LW_FORMS; form++) {
        const uint64_t key = key_of(envelope, form);
        lw_enqueue(&matcher->unexpected, lw_queue_of(&matcher->unexpected, key), key,
                   &message->entries[form]);
    }
    return message;
}

void lw_free_unexpected(lw_matcher *matcher, lw_unexpected *message)
{
    for (lw_queued *entry = message->entries; entry < message->entries + LW_FORMS; entry++)
        lw_leave_queue(&matcher->unexpected, lw_queue_of(&matcher->unexpected, entry->key), entry);
    lw_pool_give(message, size_of(message));
}

static lw_unexpected *message_of(lw_queued *entry)
{
    char *entries = (char *)(entry - entry->key % LW_FORMS);
    return (lw_unexpected *)(entries - offsetof(lw_unexpected, entries));
}

lw_unexpected *lw_search_unexpected(lw_matcher *matcher, const lw_envelope *pattern)
{
    lw_queued *entry = *lw_queue_of(&matcher->unexpected, key_of(pattern, form_of(pattern)));
    while (entry && !lw_fits_pattern(&message_of(entry)->transfer.envelope, pattern))
        entry = entry->next;
    return entry ? message_of(entry) : NULL;
}

lw_unreceived lw_matcher_clear(lw_matcher *matcher)
{
    lw_transfer_list messages = {0};
    for (lw_queued *entry = lw_dequeue_all(&matcher->unexpected); entry; entry = entry->next)
        if (entry->key % LW_FORMS == 0)
            lw_list_append(&messages, &message_of(entry)->transfer);

    lw_unreceived unreceived = {0};
    for (lw_transfer *t; (t = lw_list_pop(&messages));) {
        if (t->envelope.tag != LW_COLLECTIVE_TAG)
            unreceived = (lw_unreceived){unreceived.count + 1, t->envelope, t->length};
        lw_pool_give(t, size_of((lw_unexpected *)t));
    }
    return unreceived;
}
