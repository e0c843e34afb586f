/* Datatypes that are kept for a non-blocking call, since the program may free its own. */
#ifndef LW_CALL_HELD_TYPES_H
#define LW_CALL_HELD_TYPES_H

#include "data/held.h"
#include "sched/task.h"

/* Room for count datatypes, all MPI_DATATYPE_NULL, for lw_hold_type() to fill. */
MPI_Datatype *lw_room_for_types(lw_task *task, int count);

void lw_release_types(lw_task *task);

#endif
