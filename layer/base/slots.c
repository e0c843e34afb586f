#include "base/slots.h"

#include <stdlib.h>

/* Place 0 is never used, because its first number would be a null handle. */
slot *take_new_slot(slot_table *table, size_t size)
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
