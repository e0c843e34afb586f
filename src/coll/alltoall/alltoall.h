/* The algorithms of alltoall, alltoallv and alltoallw. In place, send and recv are one layout. */
#ifndef LW_COLL_ALLTOALL_ALLTOALL_H
#define LW_COLL_ALLTOALL_ALLTOALL_H

#include "base/settings.h"
#include "coll/pattern/layout.h"
#include "coll/pattern/window.h"

/* For blocks of one size, which is not 0. */
lw_phase *lw_alltoall_brucks(lw_task *task, const lw_layout *send, const lw_layout *recv,
                             lw_radix radix);

/* With up to `window` steps in flight. */
lw_phase *lw_alltoall_pairwise(lw_task *task, const lw_layout *send, const lw_layout *recv,
                               int window);

lw_phase *lw_alltoall_ring_barrier(lw_task *task, const lw_layout *send, const lw_layout *recv);

static inline lw_algorithm lw_choose_alltoall(const lw_view *view, size_t block)
{
    return view->size <= 8 || lw_load(view, block) >= lw_limit(LW_ALLTOALL_LONG) ? LW_WINDOWED
                                                                                 : LW_RADIX4;
}

static inline lw_phase *lw_alltoall_flat(lw_task *task, const lw_layout *send,
                                         const lw_layout *recv, lw_algorithm algorithm)
{
    switch (algorithm) {
    case LW_BRUCKS:
        return lw_alltoall_brucks(task, send, recv, LW_RADIX_2);
    case LW_RADIX4:
        return lw_alltoall_brucks(task, send, recv, LW_RADIX_4);
    case LW_RING_BARRIER:
        return lw_alltoall_ring_barrier(task, send, recv);
    default:
        return lw_alltoall_pairwise(task, send, recv,
                                    algorithm == LW_PAIRWISE ? 1 : (int)lw_limit(LW_WINDOW));
    }
}

#endif
