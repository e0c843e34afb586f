/* Building a new group's lists through a private root, where anyone can reach anyone. */
#ifndef LW_SPLIT_MAILBOX_H
#define LW_SPLIT_MAILBOX_H

#include "split/count.h"

/* Fill in all scales of place, which has its size and rank. A member that has opted out, and so has
 * size 0, still serves as a mailbox. */
lw_phase *lw_mailbox(lw_task *task, const lw_split_counts *counts, lw_peer self, lw_place *place);

#endif
