#include "base/slots.h"

#include <stdlib.h>

/* A free slot waits behind this many others, so its number comes back only after a long time. */
enum { SLOTS_AT_REST = 64 };

static slot *take_free(slot_table *table)
{
    slot *record = table->first_free;
    table->first_free = record->next;
    table->free_count--;
    record->number = (record->number + SLOT_PLACES) % SLOT_NUMBERS;
    return record;
}

/* Place 0 is never used, because its first number would be a null handle. */
static slot *take_new(slot_table *table, size_t size)
{
    const uint32_t place = table->places_used + 1;
    if (place == SLOT_PLACES)
        return NULL;
    char **chunk = &table->chunks[place / SLOTS_IN_CHUNK];
    if (!*chunk)
        *chunk = calloc(SLOTS_IN_CHUNK, size);
    if (!*chunk)
        return NULL;
    table->places_used = place;
    slot *record = slot_at(table, size, place);
    record->number = place;
    return record;
}

slot *take_slot(slot_table *table, size_t size)
{
    lock(&table->mutex);
    slot *record = table->free_count > SLOTS_AT_REST ? take_free(table) : take_new(table, size);
    unlock(&table->mutex);
    if (record)
        record->is_named = true;
    return record;
}

void give_slot(slot_table *table, slot *record)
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
