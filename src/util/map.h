/* A hash table from a key to a value that is not 0. Its user does the locking. */
#ifndef LW_UTIL_MAP_H
#define LW_UTIL_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key, value;
} lw_map_entry;

/* A map is one heap block, which its user frees. NULL is an empty one. */
typedef struct lw_map {
    size_t capacity, count;
    lw_map_entry entries[];
} lw_map;

/* A permutation of 64 bits, in which each bit depends on all. It serves to make keys and names. */
static inline uint64_t lw_scramble(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

/* Returns 0 if the key has no value. */
uint64_t lw_map_get(const lw_map *map, uint64_t key);

/* The value 0 removes the key. Returns false if there is no memory for a new key. */
bool lw_map_set(lw_map **map, uint64_t key, uint64_t value);

#endif
