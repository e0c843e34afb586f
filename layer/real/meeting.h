/* A barrier before a blocking collective that stays with MPI.
 *
 * Light operations stand still while a process blocks inside MPI, and another member may need them
 * before it can come to the call. So the members first *meet* in a barrier that advances them.
 */
#ifndef LAYER_REAL_MEETING_H
#define LAYER_REAL_MEETING_H

#include "base/state.h"

#include <mpi.h>

int prepare_meetings(void);

/* Whether all processes of a real communicator belong to this job. Any other may run without the
 * layer, and would not come to a barrier. */
bool can_meet_on(MPI_Comm comm);

/* Meet the members of a real communicator, if that can be done. */
void meet_on(MPI_Comm comm);

#endif
