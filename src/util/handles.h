/* A table that finds an object from its handle in O(1) time, and tells a stale handle.
 *
 *     | generation | place |      The generation counts how often the place has been used.
 *
 * The low LW_SHORT_HANDLE_BITS of a handle serve as a handle too, where it must fit an MPI handle.
 * Those repeat after 16 generations. So a free place waits behind many others.
 *
 * The user locks round the calls that change the table. Finding a handle needs no lock.
 */
#ifndef LW_UTIL_HANDLES_H
#define LW_UTIL_HANDLES_H

#include <stdint.h>
#include <stdlib.h>

enum {
    LW_PLACE_BITS = 22,
    LW_SHORT_HANDLE_BITS = 26,
    LW_FIRST_CHUNK_BITS = 9,
    LW_FIRST_PLACE = 2, /* the handles 0 and 1 are left for special meanings */
    LW_MOST_HANDLES = (1 << LW_PLACE_BITS) - LW_FIRST_PLACE,
    LW_PLACES_AT_REST = 64
};

typedef struct lw_handle_entry {
    uintptr_t handle;
    void *object; /* NULL while the place is free */
    struct lw_handle_entry *next_free;
} lw_handle_entry;

/* All zeros is an empty table. One that is empty holds no heap memory. */
typedef struct {
    uint32_t places_used, free_count;
    uintptr_t era; /* is in all handles, and changes whenever the chunks are freed */
    lw_handle_entry *first_free, *last_free;
    lw_handle_entry *chunks[LW_PLACE_BITS]; /* chunk k has the places from 2^k to 2^(k+1) - 1 */
    lw_handle_entry first_chunk[1 << LW_FIRST_CHUNK_BITS];
} lw_handles;

static inline int lw_chunk_of(uint32_t place)
{
    return 31 - __builtin_clz(place);
}

/* NULL if the place has no chunk. */
static inline lw_handle_entry *lw_handle_entry_at(lw_handles *table, uint32_t place)
{
    if (__builtin_expect(place < 1U << LW_FIRST_CHUNK_BITS, true))
        return &table->first_chunk[place];
    lw_handle_entry *chunk = table->chunks[lw_chunk_of(place)];
    return chunk ? &chunk[place - (1U << lw_chunk_of(place))] : NULL;
}

static inline lw_handle_entry *lw_entry_of_handle(lw_handles *table, uintptr_t handle)
{
    return lw_handle_entry_at(table, (uint32_t)(handle % (1U << LW_PLACE_BITS)));
}

/* NULL if the handle is stale. */
__attribute__((always_inline)) static inline void *lw_find_handle(lw_handles *table,
                                                                  uintptr_t handle)
{
    const lw_handle_entry *entry = lw_entry_of_handle(table, handle);
    return entry && (entry->handle % (1U << LW_SHORT_HANDLE_BITS) == handle ||
                     entry->handle == handle)
               ? entry->object
               : NULL;
}

__attribute__((cold)) static inline lw_handle_entry *lw_take_new_place(lw_handles *table)
{
    const uint32_t place = LW_FIRST_PLACE + table->places_used;
    if (table->places_used == LW_MOST_HANDLES)
        return NULL;
    if (!lw_handle_entry_at(table, place))
        table->chunks[lw_chunk_of(place)] = calloc(place, sizeof(lw_handle_entry));
    lw_handle_entry *entry = lw_handle_entry_at(table, place);
    if (entry) {
        entry->handle = table->era + (1U << LW_SHORT_HANDLE_BITS) + place;
        table->places_used++;
    }
    return entry;
}

/* Returns 0 if the table is full, or if there is no memory. */
static inline uintptr_t lw_add_handle(lw_handles *table, void *object)
{
    lw_handle_entry *entry = table->first_free;
    if (table->free_count > LW_PLACES_AT_REST) {
        table->first_free = entry->next_free;
        table->free_count--;
        entry->handle += 1U << LW_PLACE_BITS;
    } else if (!(entry = lw_take_new_place(table))) {
        return 0;
    }
    entry->object = object;
    return entry->handle;
}

__attribute__((cold)) static inline void lw_free_chunks(lw_handles *table)
{
    for (int k = LW_FIRST_CHUNK_BITS; k < LW_PLACE_BITS; k++) {
        free(table->chunks[k]);
        table->chunks[k] = NULL;
    }
    table->places_used = table->free_count = 0;
    table->era += (uintptr_t)0x9e3779b97f4a7c15U << LW_PLACE_BITS;
}

/* For a handle that is not stale. */
static inline void lw_remove_handle(lw_handles *table, uintptr_t handle)
{
    lw_handle_entry *entry = lw_entry_of_handle(table, handle);
    entry->object = NULL; /* NOLINT(clang-analyzer-core.NullDereference): it has a chunk */
    *(table->free_count++ == 0 ? &table->first_free : &table->last_free->next_free) = entry;
    table->last_free = entry;
    if (table->chunks[LW_FIRST_CHUNK_BITS] && table->free_count == table->places_used)
        lw_free_chunks(table);
}

#endif
