/* Datatypes that are kept for a non-blocking call, since the program may free its own. */
#ifndef LW_CALL_HELD_TYPES_H
#define LW_CALL_HELD_TYPES_H

#include "sched/task.h"

/* Room for count datatypes, all MPI_DATATYPE_NULL, and the way to fill one. */
MPI_Datatype *lw_room_for_types(lw_task *task, int count);
bool lw_hold_type(lw_task *task, MPI_Datatype *slot, MPI_Datatype type);

void lw_release_types(lw_task *task);

#endif
