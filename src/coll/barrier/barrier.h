/* The barrier's algorithm on a ring. On a chain it is lw_allgather_chain() of nothing. */
#ifndef LW_COLL_BARRIER_BARRIER_H
#define LW_COLL_BARRIER_BARRIER_H

#include "coll/pattern/window.h"
#include "sched/task.h"

lw_phase *lw_barrier_dissemination(lw_task *task, lw_radix radix);

#endif
