#include "util/queues.h"

#include <stdlib.h>

static size_t bucket_count(const lw_queues *table)
{
    return (size_t)1 << (LW_OWN_BUCKET_BITS + table->extra_bits);
}

/* Empty the buckets, and return the queues as a list. */
static lw_queued *take_queues(lw_queues *table)
{
    lw_queued **buckets = table->grown ? table->grown : table->own;
    lw_queued *queues = NULL;
    for (size_t i = 0; i < bucket_count(table); i++) {
        while (buckets[i]) {
            lw_queued *first = buckets[i];
            buckets[i] = first->other_key;
            first->other_key = queues;
            queues = first;
        }
    }
    return queues;
}

static void use_buckets(lw_queues *table, lw_queued **grown, unsigned extra_bits)
{
    free(table->grown);
    table->grown = grown;
    table->extra_bits = extra_bits;
}

/* Without the memory to grow, the table is slower but still right. */
static void grow(lw_queues *table)
{
    lw_queued **buckets = calloc(2 * bucket_count(table), sizeof(lw_queued *));
    if (!buckets)
        return;
    lw_queued *queues = take_queues(table);
    use_buckets(table, buckets, table->extra_bits + 1);
    while (queues) {
        lw_queued *first = queues;
        queues = first->other_key;
        first->other_key = NULL;
        *lw_queue_of(table, first->key) = first;
    }
}

void lw_enqueue(lw_queues *table, lw_queued **queue, uint64_t key, lw_queued *entry)
{
    *entry = (lw_queued){.key = key, .previous = entry};
    if (*queue) {
        entry->previous = (*queue)->previous;
        entry->previous->next = entry;
        (*queue)->previous = entry;
        return;
    }
    *queue = entry;
    if (++table->keys > 2 * bucket_count(table))
        grow(table);
}

static void remove_first(lw_queues *table, lw_queued **queue)
{
    lw_queued *first = *queue;
    if (first->next) {
        first->next->previous = first->previous;
        first->next->other_key = first->other_key;
        *queue = first->next;
    } else {
        *queue = first->other_key;
        if (--table->keys == 0 && table->grown)
            use_buckets(table, NULL, 0);
    }
}

void lw_remove_entry(lw_queues *table, lw_queued *entry)
{
    lw_queued **queue = lw_queue_of(table, entry->key);
    if (*queue == entry) {
        remove_first(table, queue);
        return;
    }
    entry->previous->next = entry->next;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the entry is in this queue */
    (entry->next ? entry->next : *queue)->previous = entry->previous;
}

lw_queued *lw_dequeue_all(lw_queues *table)
{
    lw_queued *queues = take_queues(table);
    for (lw_queued *first = queues; first; first = first->other_key)
        first->previous->next = first->other_key;
    use_buckets(table, NULL, 0);
    table->keys = 0;
    return queues;
}
