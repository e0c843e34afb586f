/* Finding the tiers of the task's view by messages. */
#ifndef LW_LEVELS_SEARCH_H
#define LW_LEVELS_SEARCH_H

#include "sched/task.h"

/* Each member gives its node. Up to `small` members, the search is one allgather. */
lw_phase *lw_search_for_tiers(lw_task *task, int node_id, size_t small, lw_tiers *tiers);

/* Add the second tier, once the first is there. That takes no message where an index has the
 * members on the node. */
lw_phase *lw_search_for_domains(lw_task *task, lw_tiers *tiers);

#endif
