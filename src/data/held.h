/* Keeping a datatype for a pending operation, since the program may free its own at once. */
#ifndef LW_DATA_HELD_H
#define LW_DATA_HELD_H

#include "base/error.h"

/* Replace a handle by one that stays valid until it is released. If that fails, it becomes
 * MPI_DATATYPE_NULL. That and the predefined types need no hold, and both calls pass them over. */
bool lw_hold_type(lw_error *error, MPI_Datatype *type);
void lw_release_type(MPI_Datatype type);

#endif
