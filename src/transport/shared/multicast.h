/* A multicast: sends of the same data to several members of the node, which write it only once.
 *
 * Each is an ordinary send, and may take any of the ways in send.c. Those that stream *join* the
 * multicast, and then share its cells. The first of them to reach a piece writes it, and the piece
 * stays until all have named it, or have *left*. So the quickest reader is at most a few cells
 * ahead of the slowest, and none may wait for another before it posts its receive.
 */
#ifndef LW_TRANSPORT_SHARED_MULTICAST_H
#define LW_TRANSPORT_SHARED_MULTICAST_H

#include "transport/shared/cells.h"

typedef struct lw_multicast {
    lw_cell_user user;
    const char *data;
    size_t bytes;
    unsigned sends;                    /* that have not left */
    unsigned absent;                   /* those of them that have not joined */
    size_t written;                    /* pieces, each of which fills a cell */
    uint8_t cells[LW_CELLS_OF_A_USER]; /* of the latest pieces */
    bool may_bypass;
    lw_demand demand; /* LW_UNASKED if its readers may be late by any time, and others go on */
    double stalled_since;
} lw_multicast;

static inline lw_multicast lw_multicast_of(const void *data, size_t bytes, unsigned sends,
                                           bool may_bypass, lw_demand demand)
{
    return (lw_multicast){.data = data,
                          .bytes = bytes,
                          .sends = sends,
                          .absent = sends,
                          .may_bypass = may_bypass,
                          .demand = demand};
}

static inline size_t lw_cells_for(size_t bytes)
{
    return (bytes + LW_CELL_BYTES - 1) / LW_CELL_BYTES;
}

/* Whether all pieces are written, or could be now. */
bool lw_multicast_fits(lw_cell_pool *pool, lw_multicast *multicast);

/* The piece after the first `streamed` bytes, which the caller must then name in a record. False if
 * it is not written yet, and there is no cell for it. */
bool lw_multicast_piece(lw_cell_pool *pool, lw_multicast *multicast, size_t streamed,
                        lw_cell_part *part);

/* A send that has named the first `streamed` bytes will name no more. */
void lw_leave_multicast(lw_cell_pool *pool, lw_multicast *multicast, size_t streamed);

#endif
