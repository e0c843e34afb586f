/* Intercommunicators are MPI's own, and have no record. Each function raises its own errors. */
#ifndef LAYER_REAL_INTERCOMM_H
#define LAYER_REAL_INTERCOMM_H

#include <mpi.h>

void start_intercommunicators(void);

/* Serves MPI_Intercomm_create, in which both communicators may be light. */
int create_intercommunicator(const char *function, MPI_Comm local, int local_leader, MPI_Comm peer,
                             int remote_leader, int tag, MPI_Comm *made);

/* Comes before MPI_Intercomm_create_from_groups. Only the local leader may read `remote`. */
void meet_across_groups(MPI_Group local, int local_leader, MPI_Group remote, int remote_leader);

/* Follows MPI_Intercomm_merge. The result gets a record if both sides came from ones that had. */
int after_merge(const char *function, int result, MPI_Comm intercomm, const MPI_Comm *made);

#endif
