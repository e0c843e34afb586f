/* An *alias* is an MPI tag that stands for one envelope, from one member to another.
 *
 * When a member sends to another with an envelope that it has used a moment before, the record also
 * names a new alias. Its later messages with that envelope have no record. Each is one message of
 * MPI's, straight from the caller's buffer, and the receiver can leave the matching to MPI.
 *
 *     send 1: record      send 2: record, "from now on 17"      send 3, 4, ...: data on tag 17
 *
 * A sender never uses a tag for a second envelope, so no member has to hear that an alias has
 * ended. Each forgets it with its own group. A range or list can be made again, so its aliases last
 * as long as the family. Where a limit is reached, the messages just keep their records.
 */
#ifndef LW_TRANSPORT_MPI_ALIASES_H
#define LW_TRANSPORT_MPI_ALIASES_H

#include "base/error.h"
#include "transport/common/envelope.h"
#include "util/queues.h"

/* No alias has this tag. */
enum { LW_NO_ALIAS = 0 };

/* In place of a receiver's address: the caller. */
enum { LW_TO_CALLER = -1 };

/* The orders in which an alias is found. Only one to the caller is found by its tag. */
enum { LW_BY_PAIR, LW_BY_CONTEXT, LW_BY_TAG, LW_ALIAS_KEYS };

typedef struct {
    lw_queued entries[LW_ALIAS_KEYS];
    lw_envelope envelope;
    int receiver; /* an address, or LW_TO_CALLER */
    int sender;   /* the address, of one to the caller */
    int tag;
} lw_alias;

/* All zeros is a table that gives no aliases. */
typedef struct {
    lw_queues table;
    int latest_tag, last_tag;
    int lasting; /* how many of the caller's own last as long as the family */
} lw_aliases;

static inline uint64_t lw_key_of_pair(const lw_envelope *envelope, int receiver)
{
    const uint64_t pair = (uint64_t)(uint32_t)envelope->source << 32 | (uint32_t)receiver;
    return (envelope->context.high + envelope->context.low + pair * 0x94d049bb133111ebU) * 4 +
           LW_BY_PAIR;
}

/* The alias of an envelope, or NULL. A pattern with a wildcard has none. */
static inline const lw_alias *lw_find_alias(lw_aliases *aliases, const lw_envelope *envelope,
                                            int receiver)
{
    const lw_queued *entry = *lw_queue_of(&aliases->table, lw_key_of_pair(envelope, receiver));
    for (; entry; entry = entry->next) {
        const lw_alias *alias = (const lw_alias *)entry;
        if (alias->envelope.tag == envelope->tag && alias->envelope.source == envelope->source &&
            alias->receiver == receiver &&
            lw_same_context(alias->envelope.context, envelope->context))
            return alias;
    }
    return NULL;
}

/* The envelope of a message that has come with an alias. If that has been forgotten, it is one that
 * no receive fits. */
lw_envelope lw_envelope_of_alias(lw_aliases *aliases, int sender, int tag);

/* For a send whose envelope has no alias: a new one if that is due, and otherwise NULL. The caller
 * removes it if the record that names it cannot be sent. */
lw_alias *lw_new_alias(lw_aliases *aliases, const lw_envelope *envelope, int receiver, bool lasts);
void lw_remove_alias(lw_aliases *aliases, lw_alias *alias);

/* For a record that names one. It may be read twice. */
bool lw_learn_alias(lw_error *error, lw_aliases *aliases, const lw_envelope *envelope, int sender,
                    int tag);

/* Forget those of one group, or all. */
void lw_forget_aliases(lw_aliases *aliases, lw_context context);
void lw_clear_aliases(lw_aliases *aliases);

#endif
