/* A hash table with a first-in, first-out queue for each key.
 *
 * Entries are fields of the caller's structs, so adding one cannot fail. Finding a key's first
 * entry, adding one, and removing any one take O(1) time, however long any queue is.
 */
#ifndef LW_UTIL_QUEUES_H
#define LW_UTIL_QUEUES_H

#include <stddef.h>
#include <stdint.h>

typedef struct lw_queued {
    uint64_t key;
    struct lw_queued *next, *previous; /* with the same key; the first's previous is the last */
    struct lw_queued *other_key;       /* valid in a queue's first entry */
} lw_queued;

enum { LW_OWN_BUCKET_BITS = 6 };

/* All zeros is an empty table, and an empty table holds no heap memory. */
typedef struct {
    lw_queued **grown; /* NULL while `own` is large enough */
    unsigned extra_bits;
    size_t keys;
    lw_queued *own[1 << LW_OWN_BUCKET_BITS];
} lw_queues;

/* The link to the first entry with this key, or the null link at the end of its bucket. */
static inline lw_queued **lw_queue_of(lw_queues *table, uint64_t key)
{
    const uint64_t hash = key * 0x9e3779b97f4a7c15U;
    lw_queued **link = table->grown ? table->grown : table->own;
    link += hash >> (64 - LW_OWN_BUCKET_BITS - table->extra_bits);
    while (*link && (*link)->key != key)
        link = &(*link)->other_key;
    return link;
}

/* `queue` is what lw_queue_of() has just returned. */
void lw_enqueue(lw_queues *table, lw_queued **queue, uint64_t key, lw_queued *entry);

void lw_remove_entry(lw_queues *table, lw_queued *entry);

/* Empty the table, and return all its entries as one list. */
lw_queued *lw_dequeue_all(lw_queues *table);

#endif
