/* Open addressing with linear probing. The table is never more than half full. */
#include "util/map.h"

#include <stdlib.h>

/* The place that has the key, or else the empty one where it belongs. */
static size_t place_of(const lw_map *map, uint64_t key)
{
    size_t place = (size_t)(key * 0x9e3779b97f4a7c15U >> 32) & (map->capacity - 1);
    while (map->entries[place].value != 0 && map->entries[place].key != key)
        place = (place + 1) & (map->capacity - 1);
    return place;
}

uint64_t lw_map_get(const lw_map *map, uint64_t key)
{
    return map ? map->entries[place_of(map, key)].value : 0;
}

static bool grow(lw_map **map)
{
    lw_map *old = *map;
    const size_t capacity = old ? 2 * old->capacity : 4;
    lw_map *larger = calloc(1, sizeof *larger + capacity * sizeof(lw_map_entry));
    if (!larger)
        return false;
    larger->capacity = capacity;
    larger->count = old ? old->count : 0;
    for (size_t i = 0; old && i < old->capacity; i++)
        if (old->entries[i].value != 0)
            larger->entries[place_of(larger, old->entries[i].key)] = old->entries[i];
    free(old);
    *map = larger;
    return true;
}

/* The entries that follow the gap are put in again, since a search stops at a gap. */
static void remove_at(lw_map *map, size_t place)
{
    map->entries[place].value = 0;
    map->count--;
    for (;;) {
        place = (place + 1) & (map->capacity - 1);
        const lw_map_entry entry = map->entries[place];
        if (entry.value == 0)
            return;
        map->entries[place].value = 0;
        map->entries[place_of(map, entry.key)] = entry;
    }
}

bool lw_map_set(lw_map **map, uint64_t key, uint64_t value)
{
    const bool is_new = lw_map_get(*map, key) == 0;
    if (value == 0) {
        if (!is_new)
            remove_at(*map, place_of(*map, key));
        return true;
    }
    if (is_new && (!*map || 2 * (*map)->count == (*map)->capacity) && !grow(map))
        return false;
    (*map)->entries[place_of(*map, key)] = (lw_map_entry){key, value};
    (*map)->count += is_new;
    return true;
}
