/* A queue of records in shared memory, with one writer, one reader and no lock.
 *
 *     | slot | slot | ... | data area ............ | notes |
 *
 * A record takes one slot, which is a cache line: a header, and up to 56 bytes of data. Longer
 * data lies in the data area, in one piece, or else in a cell (cells.h). The header holds the
 * number of the writer's lap round the slots, so the reader sees that a record has come from the
 * very line that holds it.
 *
 * The reader says what it has finished only after each quarter of the ring, and the writer looks
 * at that only when it has run out of room. So a short record moves one cache line.
 */
#ifndef LW_TRANSPORT_SHARED_RING_BUFFER_H
#define LW_TRANSPORT_SHARED_RING_BUFFER_H

#include <assert.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LW_LINE = 64, LW_SLOT_BYTES = 56, LW_SMALLEST_RING = 960, LW_LONGEST_RECORD = UINT16_MAX };

static_assert(ATOMIC_LLONG_LOCK_FREE == 2 && ATOMIC_INT_LOCK_FREE == 2 &&
                  ATOMIC_BOOL_LOCK_FREE == 2,
              "atomics that take a lock do not work between processes");

typedef struct {
    atomic_ullong header;
    char data[LW_SLOT_BYTES];
} lw_slot;

typedef struct {
    atomic_ullong slots, bytes; /* that the reader has finished */
    /* The ring only carries the rest. The reader writes these, */
    atomic_bool hold_back, cannot_pull;
    atomic_uint detours_read, streams_taken;
    /* and the writer these. */
    atomic_uint detours;
    atomic_bool is_copying;
} lw_ring_notes;

static_assert(sizeof(lw_slot) == LW_LINE && sizeof(lw_ring_notes) <= LW_LINE,
              "each is one cache line");

/* What one of the two processes knows of a ring. */
typedef struct {
    lw_slot *slot;                   /* of the next record */
    uint64_t lap;                    /* counts from 1, modulo 256 */
    uint64_t slots_used, bytes_used; /* by this end, ever */
    /* How far these may go before the writer looks at what is finished, or the reader reports. */
    uint64_t slot_limit, byte_limit;
    lw_slot *first_slot;
    char *area; /* follows the last slot */
    lw_ring_notes *notes;
    uint32_t slots, area_bytes;
    uint32_t offset; /* of the next data in the area */
    bool hold_back;  /* as the writer last saw it */
} lw_ring_end;

/* A header without its lap. `kind` is from 1 to 255, so it is never 0. */
typedef uint64_t lw_header;

static inline lw_header lw_header_of(unsigned kind, size_t bytes, uint32_t number)
{
    return (uint64_t)number << 32 | (uint64_t)bytes << 16 | (uint64_t)kind << 8;
}

static inline unsigned lw_header_kind(lw_header header)
{
    return (uint8_t)(header >> 8);
}

static inline size_t lw_header_bytes(lw_header header)
{
    return (uint16_t)(header >> 16);
}

static inline uint32_t lw_header_number(lw_header header)
{
    return (uint32_t)(header >> 32);
}

/* Either end of a new ring in zeroed memory. Its start and size are multiples of LW_LINE. */
static inline lw_ring_end lw_ring_at(char *memory, size_t bytes)
{
    assert(bytes >= LW_SMALLEST_RING && bytes <= UINT32_MAX && bytes % LW_LINE == 0);
    /* Of what a ring has above the smallest, the slots get one half, until there are enough. */
    enum { FEWEST_SLOTS = 2, MOST_SLOTS = 256 };
    const size_t share = FEWEST_SLOTS + (bytes - LW_SMALLEST_RING) / 2 / LW_LINE;
    const size_t slots = share < MOST_SLOTS ? share : MOST_SLOTS;
    return (lw_ring_end){.slot = (lw_slot *)memory,
                         .lap = 1,
                         .first_slot = (lw_slot *)memory,
                         .area = memory + slots * LW_LINE,
                         .notes = (lw_ring_notes *)(memory + bytes - LW_LINE),
                         .slots = (uint32_t)slots,
                         .area_bytes = (uint32_t)(bytes - (slots + 1) * LW_LINE)};
}

/* The most data in one record. With no more than this, a writer always finds room in the end. */
static inline size_t lw_ring_longest(const lw_ring_end *ring)
{
    const size_t quarter = ring->area_bytes / 4;
    return (quarter < LW_LONGEST_RECORD ? quarter : LW_LONGEST_RECORD) / LW_LINE * LW_LINE;
}

/* Where the data of the next record lies, if it has this size. */
static inline char *lw_ring_data(const lw_ring_end *ring, size_t bytes)
{
    if (bytes <= LW_SLOT_BYTES)
        return ring->slot->data;
    return ring->area + (ring->offset + bytes <= ring->area_bytes ? ring->offset : 0);
}

/* How much of the area that record takes, with the end of the area if it must skip that. */
static inline uint32_t lw_ring_span(const lw_ring_end *ring, size_t bytes)
{
    if (bytes <= LW_SLOT_BYTES)
        return 0;
    const uint32_t lines = (uint32_t)(bytes + LW_LINE - 1) / LW_LINE * LW_LINE;
    const uint32_t left = ring->area_bytes - ring->offset;
    return lines <= left ? lines : left + lines;
}

static inline void lw_ring_pass(lw_ring_end *ring, size_t bytes)
{
    ring->slots_used++;
    if ((char *)++ring->slot == ring->area) {
        ring->slot = ring->first_slot;
        ring->lap = (uint8_t)(ring->lap + 1);
    }
    if (bytes > LW_SLOT_BYTES) {
        const uint32_t span = lw_ring_span(ring, bytes);
        ring->bytes_used += span;
        ring->offset += span;
        if (ring->offset >= ring->area_bytes)
            ring->offset -= ring->area_bytes;
    }
}

/* For the writer: learn what the reader has finished. */
static inline void lw_ring_refresh(lw_ring_end *ring)
{
    ring->slot_limit =
        atomic_load_explicit(&ring->notes->slots, memory_order_acquire) + ring->slots;
    ring->byte_limit =
        atomic_load_explicit(&ring->notes->bytes, memory_order_acquire) + ring->area_bytes;
    ring->hold_back = atomic_load_explicit(&ring->notes->hold_back, memory_order_relaxed);
}

static inline bool lw_ring_fits(const lw_ring_end *ring, size_t bytes)
{
    return ring->slots_used < ring->slot_limit &&
           (bytes <= LW_SLOT_BYTES ||
            ring->bytes_used + lw_ring_span(ring, bytes) <= ring->byte_limit);
}

/* For the writer: whether that many slots are free, and that many bytes of the area and one line.
 */
static inline bool lw_ring_has_room(lw_ring_end *ring, size_t slots, size_t bytes)
{
    const uint64_t slots_end = ring->slots_used + slots;
    const uint64_t bytes_end = ring->bytes_used + bytes + LW_LINE;
    if (slots_end > ring->slot_limit || bytes_end > ring->byte_limit)
        lw_ring_refresh(ring);
    return slots_end <= ring->slot_limit && bytes_end <= ring->byte_limit;
}

/* For the writer: where to put a record's data, or NULL if the ring is full. */
static inline char *lw_ring_reserve(lw_ring_end *ring, size_t bytes)
{
    if (!lw_ring_fits(ring, bytes)) {
        lw_ring_refresh(ring);
        if (!lw_ring_fits(ring, bytes))
            return NULL;
    }
    return lw_ring_data(ring, bytes);
}

/* For the writer: hand over the record whose data it has put there. */
static inline void lw_ring_publish(lw_ring_end *ring, unsigned kind, size_t bytes, uint32_t number)
{
    atomic_store_explicit(&ring->slot->header, lw_header_of(kind, bytes, number) | ring->lap,
                          memory_order_release);
    lw_ring_pass(ring, bytes);
}

/* For the reader: the next record's header, or 0 if it has not come. */
static inline lw_header lw_ring_peek(const lw_ring_end *ring)
{
    const uint64_t word =
        atomic_load_explicit(&ring->slot->header, memory_order_acquire) ^ ring->lap;
    return (uint8_t)word == 0 ? word : 0;
}

/* For a reader that expects several records: their cache lines then come together. A line that has
 * not been written since the last lap is still in its cache, so that costs the writer nothing. */
static inline void lw_ring_prefetch(const lw_ring_end *ring, size_t records)
{
    enum { MOST = 8 };
    const lw_slot *slot = ring->slot;
    for (size_t i = 1; i < records && i < MOST; i++) {
        slot = (const char *)(slot + 1) == ring->area ? ring->first_slot : slot + 1;
        __builtin_prefetch(slot);
    }
}

/* For the reader: it has finished with that record, which has this much data. */
static inline void lw_ring_finish(lw_ring_end *ring, size_t bytes)
{
    lw_ring_pass(ring, bytes);
    if (ring->slots_used >= ring->slot_limit ||
        (bytes > LW_SLOT_BYTES && ring->bytes_used >= ring->byte_limit)) {
        ring->slot_limit = ring->slots_used + ring->slots / 4;
        ring->byte_limit = ring->bytes_used + ring->area_bytes / 4;
        atomic_store_explicit(&ring->notes->bytes, ring->bytes_used, memory_order_release);
        atomic_store_explicit(&ring->notes->slots, ring->slots_used, memory_order_release);
    }
}

#endif
