#include "transport/shared/cells.h"

#include "transport/shared/segment.h"

/* That takes a millisecond, which a family that sends only short data need not pay. */
static void reserve_pages(lw_cell_pool *pool)
{
    if (!lw_segment_reserve(pool->cells, pool->count * sizeof *pool->cells))
        pool->count = 0;
    pool->free = pool->count;
}

/* Free the cells that have been read, and count those that the user still holds. */
static void reclaim(lw_cell_pool *pool, lw_cell_user *user)
{
    user->held = 0;
    for (uint64_t left = pool->taken; left != 0; left &= left - 1) {
        const int cell = __builtin_ctzll(left);
        if (atomic_load_explicit(&pool->cells[cell].finished, memory_order_acquire) !=
            pool->named[cell]) {
            user->held += pool->holders[cell] == user->id;
            continue;
        }
        pool->holders[cell] = 0;
        pool->taken &= ~((uint64_t)1 << cell);
        pool->free++;
    }
}

static bool may_take(const lw_cell_pool *pool, const lw_cell_user *user, size_t cells,
                     lw_demand demand)
{
    const size_t reserve = demand == LW_UNASKED ? pool->count / 4 : 0;
    return user->held + cells <= LW_CELLS_OF_A_USER && pool->free >= cells + reserve &&
           user->held + 2 * (cells - 1) < pool->free;
}

bool lw_can_take_cells(lw_cell_pool *pool, lw_cell_user *user, size_t cells, lw_demand demand)
{
    if (may_take(pool, user, cells, demand))
        return true;
    if (pool->users == 0 && pool->free < pool->count)
        reserve_pages(pool);
    reclaim(pool, user);
    return may_take(pool, user, cells, demand);
}

/* A write through the caches is several times slower while the reader's own cache still holds the
 * line. So the cells are used in turn, and each rests for as long as it can. A write past the
 * caches gains nothing from that, and does better on a few pages. */
static uint8_t next_free_cell(lw_cell_pool *pool, const lw_cell_user *user)
{
    if (user->bypasses)
        return (uint8_t)__builtin_ctzll(~pool->taken);
    do
        pool->latest = (pool->latest + 1) % pool->count;
    while (pool->taken >> pool->latest & 1);
    return (uint8_t)pool->latest;
}

bool lw_take_cell(lw_cell_pool *pool, lw_cell_user *user, lw_demand demand)
{
    if (!lw_can_take_cells(pool, user, 1, demand))
        return false;
    if (user->id == 0)
        user->id = ++pool->users;
    user->cell = next_free_cell(pool, user);
    user->left = LW_CELL_BYTES;
    user->held++;
    pool->holders[user->cell] = user->id;
    pool->taken |= (uint64_t)1 << user->cell;
    pool->free--;
    pool->dry_since = 0;
    return true;
}
