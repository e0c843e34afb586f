/* Learning the addresses and channels that a group's index lacks. */
#ifndef LW_COMM_INDEXING_H
#define LW_COMM_INDEXING_H

#include "sched/task.h"

/* `index` starts with the addresses of the view's index, if that has them. The caller releases it
 * if the task fails. */
lw_phase *lw_complete_index(lw_task *task, lw_index *index);

#endif
