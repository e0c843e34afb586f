#include "transport/mpi/aliases.h"

#include <stdlib.h>

enum { MOST_OF_A_PAIR = 32, MOST_LASTING = 4096 };

static uint64_t key_of_context(lw_context context)
{
    return (context.high + context.low) * 4 + LW_BY_CONTEXT;
}

/* Different ones have different keys, since an address has 31 bits and a tag at most 30. */
static uint64_t key_of_tag(int sender, int tag)
{
    return ((uint64_t)sender << 30 | (uint64_t)tag) * 4 + LW_BY_TAG;
}

static int count_keys(const lw_alias *alias)
{
    return alias->receiver == LW_TO_CALLER ? LW_ALIAS_KEYS : LW_BY_TAG;
}

static lw_alias *alias_of(lw_queued *entry)
{
    return (lw_alias *)(entry - entry->key % 4);
}

static lw_alias *add(lw_aliases *aliases, const lw_envelope *envelope, int receiver, int sender,
                     int tag)
{
    const uint64_t keys[LW_ALIAS_KEYS] = {lw_key_of_pair(envelope, receiver),
                                          key_of_context(envelope->context),
                                          key_of_tag(sender, tag)};
    lw_alias *alias = malloc(sizeof *alias);
    if (!alias)
        return NULL;
    *alias = (lw_alias){.envelope = *envelope, .receiver = receiver, .sender = sender, .tag = tag};
    for (int i = 0; i < count_keys(alias); i++)
        lw_enqueue(&aliases->table, lw_queue_of(&aliases->table, keys[i]), keys[i],
                   &alias->entries[i]);
    return alias;
}

void lw_remove_alias(lw_aliases *aliases, lw_alias *alias)
{
    for (int i = 0; i < count_keys(alias); i++)
        lw_remove_entry(&aliases->table, &alias->entries[i]);
    free(alias);
}

lw_envelope lw_envelope_of_alias(lw_aliases *aliases, int sender, int tag)
{
    lw_queued *entry = *lw_queue_of(&aliases->table, key_of_tag(sender, tag));
    return entry ? alias_of(entry)->envelope : (lw_envelope){.source = sender};
}

/* A program that counts its tags up must not spend aliases on them. The table holds a digest of
 * recent envelopes. Its places change now and then, so that no two keep pushing each other out. */
static bool is_repeated(const lw_envelope *envelope, int receiver)
{
    enum { PLACE_BITS = 10, USES_OF_A_SALT = 4 << PLACE_BITS };
    static uint32_t recent[1 << PLACE_BITS], uses;
    const uint64_t salt = uses++ / USES_OF_A_SALT;
    uint64_t hash = lw_key_of_pair(envelope, receiver) + (salt << 32 | (uint32_t)envelope->tag) * 4;
    hash *= 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    uint32_t *place = &recent[hash >> (64 - PLACE_BITS)];
    const uint32_t before = *place;
    *place = (uint32_t)(hash >> 16);
    return *place == before;
}

static int count_of_pair(lw_aliases *aliases, const lw_envelope *envelope, int receiver)
{
    int count = 0;
    for (const lw_queued *entry = *lw_queue_of(&aliases->table, lw_key_of_pair(envelope, receiver));
         entry; entry = entry->next)
        count++;
    return count;
}

lw_alias *lw_new_alias(lw_aliases *aliases, const lw_envelope *envelope, int receiver, bool lasts)
{
    if (aliases->latest_tag == aliases->last_tag || (lasts && aliases->lasting == MOST_LASTING) ||
        !is_repeated(envelope, receiver) ||
        count_of_pair(aliases, envelope, receiver) >= MOST_OF_A_PAIR)
        return NULL;
    aliases->lasting += lasts;
    return add(aliases, envelope, receiver, 0, ++aliases->latest_tag);
}

bool lw_learn_alias(lw_error *error, lw_aliases *aliases, const lw_envelope *envelope, int sender,
                    int tag)
{
    return lw_find_alias(aliases, envelope, LW_TO_CALLER) ||
           add(aliases, envelope, LW_TO_CALLER, sender, tag) ||
           LW_FAIL(error, MPI_ERR_NO_MEM, "out of memory: cannot allocate %zu bytes",
                   sizeof(lw_alias));
}

void lw_forget_aliases(lw_aliases *aliases, lw_context context)
{
    lw_queued *entry = *lw_queue_of(&aliases->table, key_of_context(context));
    while (entry) {
        lw_alias *alias = alias_of(entry);
        entry = entry->next;
        if (lw_same_context(alias->envelope.context, context))
            lw_remove_alias(aliases, alias);
    }
}

void lw_clear_aliases(lw_aliases *aliases)
{
    /* An alias has other entries further on, so none can be freed during this pass. */
    lw_queued *firsts = NULL;
    for (lw_queued *entry = lw_dequeue_all(&aliases->table); entry; entry = entry->next) {
        if (entry->key % 4 == LW_BY_PAIR) {
            entry->previous = firsts;
            firsts = entry;
        }
    }
    for (lw_queued *entry; (entry = firsts); free(entry))
        firsts = entry->previous;
}
