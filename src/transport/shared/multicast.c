#include "transport/shared/multicast.h"

#include "transport/common/counters.h"
#include "transport/common/prefetching.h"

bool lw_multicast_fits(lw_cell_pool *pool, lw_multicast *multicast)
{
    const size_t missing = lw_cells_for(multicast->bytes) - multicast->written;
    return missing == 0 || lw_can_take_cells(pool, &multicast->user, missing, LW_UNASKED);
}

bool lw_multicast_piece(lw_cell_pool *pool, lw_multicast *multicast, size_t streamed,
                        lw_cell_part *part)
{
    const size_t piece = streamed / LW_CELL_BYTES;
    const size_t left = multicast->bytes - streamed;
    const size_t bytes = left < LW_CELL_BYTES ? left : LW_CELL_BYTES;
    uint8_t *cell = &multicast->cells[piece % LW_CELLS_OF_A_USER];
    if (piece == multicast->written) {
        if (!lw_take_cell(pool, &multicast->user, multicast->demand))
            return false;
        *cell = multicast->user.cell;
        pool->named[*cell] += multicast->sends;
        char *room = pool->cells[*cell].data;
        if (multicast->may_bypass)
            multicast->user.bypasses =
                lw_copy_or_bypass(&pool->bypass, room, multicast->data + streamed, bytes);
        else
            lw_prefetching_copy(room, multicast->data + streamed, bytes);
        lw_counters.written += bytes;
        multicast->written++;
        multicast->stalled_since = 0;
    }
    *part = (lw_cell_part){.bytes = (uint16_t)bytes,
                           .cell = *cell,
                           .is_shared = true,
                           .is_cached = !multicast->user.bypasses};
    return true;
}

void lw_leave_multicast(lw_cell_pool *pool, lw_multicast *multicast, size_t streamed)
{
    for (size_t piece = lw_cells_for(streamed); piece < multicast->written; piece++)
        pool->named[multicast->cells[piece % LW_CELLS_OF_A_USER]]--;
    multicast->sends--;
}
