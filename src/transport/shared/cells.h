/* A process's pool of cells in shared memory. They hold its longer data, for any reader.
 *
 * A record in a ring names a part of a cell. The cell counts how many such records its readers have
 * finished, and is free again once that is all of them. A reader finishes a record as soon as it
 * reads it, even if no receive has been posted.
 *
 * Cells are taken by *users*: a pipe, which packs its records into them, or a multicast. A user may
 * take one more only while it holds fewer than are free, so a slow reader leaves some for the
 * others. Data that nobody has asked for yet must also leave a quarter of the pool.
 */
#ifndef LW_TRANSPORT_SHARED_CELLS_H
#define LW_TRANSPORT_SHARED_CELLS_H

#include "data/type.h"
#include "transport/shared/bypass.h"
#include "transport/shared/ring_buffer.h"

enum {
    LW_CELL_BYTES = ((16 << 10) / LW_PIECE_UNIT + 1) * LW_PIECE_UNIT,
    LW_MOST_CELLS = 64,
    LW_CELLS_OF_A_USER = 8 /* enough to keep a writer and its reader busy at once */
};

typedef struct {
    alignas(LW_LINE) atomic_uint finished;
    alignas(LW_LINE) char data[LW_CELL_BYTES];
} lw_cell;

/* The body of a record whose data is in a cell. */
typedef struct {
    uint32_t number; /* among all records that have named the cell; not used if it is shared */
    uint16_t offset, bytes;
    uint8_t cell;
    bool is_shared; /* by several readers */
    bool is_cached; /* as opposed to written past the caches; only a hint */
} lw_cell_part;

/* All zeros is a new one. */
typedef struct {
    uint64_t id;
    unsigned held; /* never fewer than it really holds, and exact after it has been refused */
    uint8_t cell;  /* the last that it took */
    bool bypasses; /* its last write went past the caches */
    size_t left;   /* of that one */
} lw_cell_user;

/* What the writer knows. */
typedef struct {
    lw_cell *cells;
    unsigned count, free;
    unsigned latest; /* the cell that was taken last */
    uint64_t taken;  /* a bit for each cell */
    uint64_t users;  /* so far */
    double dry_since;
    lw_bypass bypass;                /* for all multicasts */
    uint64_t holders[LW_MOST_CELLS]; /* their ids, or 0 */
    uint32_t named[LW_MOST_CELLS];   /* the records that name each cell, or are yet to */
} lw_cell_pool;

typedef enum { LW_ASKED_FOR, LW_UNASKED } lw_demand;

/* A pool in zeroed memory. It may have no cells, from the start or because its pages cannot be
 * reserved when they are first needed. */
static inline lw_cell_pool lw_cell_pool_at(lw_cell *cells, unsigned count)
{
    assert(count <= LW_MOST_CELLS);
    return (lw_cell_pool){.cells = cells, .count = count};
}

/* Whether a user could take that many cells now. */
bool lw_can_take_cells(lw_cell_pool *pool, lw_cell_user *user, size_t cells, lw_demand demand);

/* Take one, as `user->cell`, if it can. The user must name it at once. */
bool lw_take_cell(lw_cell_pool *pool, lw_cell_user *user, lw_demand demand);

/* Room for a record that has one reader, the same for all records of this user. NULL if there is
 * none. */
static inline char *lw_cell_room(lw_cell_pool *pool, lw_cell_user *user, size_t bytes,
                                 lw_demand demand, lw_cell_part *part)
{
    assert(bytes > 0 && bytes <= LW_CELL_BYTES);
    if ((user->left < bytes || pool->holders[user->cell] != user->id) &&
        !lw_take_cell(pool, user, demand))
        return NULL;
    *part = (lw_cell_part){.number = ++pool->named[user->cell],
                           .offset = (uint16_t)(LW_CELL_BYTES - user->left),
                           .bytes = (uint16_t)bytes,
                           .cell = user->cell};
    user->left -= (bytes + LW_LINE - 1) / LW_LINE * LW_LINE;
    return pool->cells[part->cell].data + part->offset;
}

/* For a reader, which has the writer's cells. */
static inline const char *lw_data_in_cell(const lw_cell cells[], const lw_cell_part *part)
{
    return cells[part->cell].data + part->offset;
}

/* A lone reader need not wait for the cache line, as an atomic addition would. */
static inline void lw_finish_in_cell(lw_cell cells[], const lw_cell_part *part)
{
    atomic_uint *finished = &cells[part->cell].finished;
    if (part->is_shared)
        atomic_fetch_add_explicit(finished, 1, memory_order_release);
    else
        atomic_store_explicit(finished, part->number, memory_order_release);
}

#endif
