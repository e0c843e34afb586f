/* LWGRP_CHECK's search for two ranges or lists of one id that are in use at once. */
#ifndef LW_CHECK_OVERLAP_H
#define LW_CHECK_OVERLAP_H

#include "group/group.h"

/* Bracket a task on a group of `size`, from its start until the program sees it complete. The
 * first fails if the group shares two members with another of its id that is in use. */
bool lw_begin_use_of_id(lw_error *error, const lw_group *group, int size);
void lw_end_use_of_id(const lw_group *group);

#endif
