/* A barrier before a blocking collective that stays with MPI.
 *
 * Where nothing else advances them (see request/progress.h), light operations stand still while a
 * process blocks inside MPI. Another member may need them before it can come to the call. So the
 * members that may have such operations first *meet* in a barrier of lwgrp's.
 *
 * A job that has made no light communicator never meets.
 */
#ifndef LAYER_REAL_MEETING_H
#define LAYER_REAL_MEETING_H

#include "comm/real.h"

typedef enum {
    NO_MEETINGS,
    BEFORE_OUTSIDE_CALLS, /* only where Open MPI waits for its launcher, and calls nothing meanwhile
                           */
    BEFORE_COLLECTIVES
} meeting_need;

/* Whether the job meets before collectives, and whether this process may be due at such a meeting.
 */
extern bool job_has_meetings, may_have_to_meet;

/* `always` says that all processes may have light operations from the start. */
int start_meetings(meeting_need need, bool always);

/* For a new window, in a job that has meetings. */
void prepare_window_for_meetings(MPI_Win window, MPI_Comm comm);

/* All members of a real parent, or of a list, call one of these when they make light communicators.
 * MPI_Comm_idup has its own, since they may call that in any order with other communicators' calls.
 */
int begin_meeting(communicator *parent);
int begin_meeting_of_list(const lwgrp_comm *list);
void begin_meeting_after_idup(communicator *parent);

/* For a blocking collective of lwgrp's on a real communicator, which needs no meeting. */
void pass_without_meeting(communicator *comm);

/* Whether this process may have light operations that others wait for. */
bool has_reason_to_meet(void);

/* If not, the functions below do nothing. */
bool can_meet(void);

/* Each meets those of the object's processes that must. It returns whether those were all. The
 * first two serve the outside calls too. */
bool meet_on_comm(MPI_Comm comm);
bool meet_in_group(MPI_Group group);
bool meet_at_window(MPI_Win window);
bool meet_at_file(MPI_File file);

static inline bool meet_on(MPI_Comm comm)
{
    return may_have_to_meet && meet_on_comm(comm);
}

/* Collective and blocking, on a light or a real communicator: the least of each of `count` values
 * of the type int64_t. */
int agree_on(communicator *comm, void *values, int count);

#endif
