/* The algorithms of alltoall, alltoallv and alltoallw. In place, send and recv are one layout. */
#ifndef LW_COLL_ALLTOALL_ALLTOALL_H
#define LW_COLL_ALLTOALL_ALLTOALL_H

#include "coll/pattern/layout.h"
#include "coll/pattern/window.h"

/* For blocks of one size, which is not 0. */
lw_phase *lw_alltoall_brucks(lw_task *task, const lw_layout *send, const lw_layout *recv,
                             lw_radix radix);

/* With up to `window` steps in flight. */
lw_phase *lw_alltoall_pairwise(lw_task *task, const lw_layout *send, const lw_layout *recv,
                               int window);

lw_phase *lw_alltoall_ring_barrier(lw_task *task, const lw_layout *send, const lw_layout *recv);

#endif
