/* A table of records that never move, each found from its number in O(1) time and with no lock.
 *
 * The low bits of a number are the record's place. The high bits count how often that place has
 * been used, so the number of a freed record does not find the next one there.
 */
#ifndef LAYER_BASE_SLOTS_H
#define LAYER_BASE_SLOTS_H

#include "base/state.h"

#include <stddef.h>
#include <stdint.h>

enum { SLOT_NUMBERS = 1 << 26, SLOT_PLACES = 1 << 22, SLOTS_IN_CHUNK = 1 << 9 };

/* The first field of every record. */
typedef struct slot {
    struct slot *next; /* in the queue of free slots; the owner may use it until then */
    uint32_t number;   /* never 0 */
    bool is_named;     /* whether the program may use the number */
} slot;

typedef struct {
    pthread_mutex_t mutex;
    uint32_t places_used, free_count;
    slot *first_free, *last_free;
    char *chunks[SLOT_PLACES / SLOTS_IN_CHUNK];
} slot_table;

/* A free slot waits behind this many others, so its number comes back only after a long time. */
enum { SLOTS_AT_REST = 64 };

/* For take_slot(), which holds the lock. */
slot *take_new_slot(slot_table *table, size_t size);

/* Every call on a table passes the same record size. This one returns NULL if the table is full
 * or there is no memory. Only the record's first field is set. */
static inline slot *take_slot(slot_table *table, size_t size)
{
    lock(&table->mutex);
    slot *record = table->first_free;
    if (table->free_count > SLOTS_AT_REST) {
        table->first_free = record->next;
        table->free_count--;
        record->number = (record->number + SLOT_PLACES) % SLOT_NUMBERS;
    } else {
        record = take_new_slot(table, size);
    }
    if (record)
        record->is_named = true;
    unlock(&table->mutex);
    return record;
}

static inline void give_slot(slot_table *table, slot *record)
{
    record->is_named = false;
    lock(&table->mutex);
    if (table->free_count++ == 0)
        table->first_free = record;
    else
        table->last_free->next = record;
    table->last_free = record;
    unlock(&table->mutex);
}

/* The record at a place whose chunk exists. */
static inline slot *slot_at(const slot_table *table, size_t size, uint32_t place)
{
    return (slot *)(table->chunks[place / SLOTS_IN_CHUNK] + place % SLOTS_IN_CHUNK * size);
}

/* Returns NULL if no record has that number now. */
static inline slot *find_slot(const slot_table *table, size_t size, uint32_t number)
{
    const uint32_t place = number % SLOT_PLACES;
    if (!table->chunks[place / SLOTS_IN_CHUNK])
        return NULL;
    slot *record = slot_at(table, size, place);
    return record->number == number && record->is_named ? record : NULL;
}

#endif
