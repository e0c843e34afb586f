/* Open addressing with linear probing. The table is never more than half full. */
#include "base/map.h"

#include <stdlib.h>

static size_t home_of(const map *table, uintptr_t key)
{
    return (size_t)((uint64_t)key * 0x9e3779b97f4a7c15U >> 32) & (table->capacity - 1);
}

/* The place that has the key, or else the empty one where it belongs. */
static size_t place_of(const map *table, uintptr_t key)
{
    size_t place = home_of(table, key);
    while (table->entries[place].value != 0 && table->entries[place].key != key)
        place = (place + 1) & (table->capacity - 1);
    return place;
}

uintptr_t map_get(const map *table, uintptr_t key)
{
    return table->count > 0 ? table->entries[place_of(table, key)].value : 0;
}

static bool grow(map *table)
{
    const size_t capacity = table->capacity > 0 ? 2 * table->capacity : 16;
    const map larger = {calloc(capacity, sizeof(map_entry)), capacity, table->count};
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].value != 0)
            larger.entries[place_of(&larger, table->entries[i].key)] = table->entries[i];
    free(table->entries);
    *table = larger;
    return true;
}

/* The entries that follow the gap are put in again, since a search stops at a gap. */
static void remove_at(map *table, size_t place)
{
    table->entries[place].value = 0;
    table->count--;
    for (;;) {
        place = (place + 1) & (table->capacity - 1);
        const map_entry entry = table->entries[place];
        if (entry.value == 0)
            return;
        table->entries[place].value = 0;
        table->entries[place_of(table, entry.key)] = entry;
    }
}

bool map_set(map *table, uintptr_t key, uintptr_t value)
{
    const bool is_new = map_get(table, key) == 0;
    if (value == 0) {
        if (!is_new)
            remove_at(table, place_of(table, key));
        return true;
    }
    if (is_new && 2 * (table->count + 1) > table->capacity && !grow(table))
        return false;
    table->entries[place_of(table, key)] = (map_entry){key, value};
    table->count += is_new;
    return true;
}
