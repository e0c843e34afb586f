/* A hash table from a handle of MPI's to a word that is not 0. Its user does the locking. */
#ifndef LAYER_BASE_MAP_H
#define LAYER_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uintptr_t key, value;
} map_entry;

/* All zeros is an empty map. */
typedef struct {
    map_entry *entries;
    size_t capacity, count;
} map;

/* A permutation of 64 bits, in which each bit depends on all. It serves to make keys and names. */
static inline uint64_t scramble(uint64_t x)
{
    for (int round = 0; round < 3; round++)
        x = (x ^ x >> 32) * 0x9e3779b97f4a7c15U;
    return x ^ x >> 32;
}

/* Returns 0 if the key has no value. */
uintptr_t map_get(const map *table, uintptr_t key);

/* The value 0 removes the key. Returns false if there is no memory for a new key. */
bool map_set(map *table, uintptr_t key, uintptr_t value);

#endif
