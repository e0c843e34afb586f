/* The layer's part in starting and ending MPI. */
#ifndef LAYER_JOB_LIFETIME_H
#define LAYER_JOB_LIFETIME_H

#include "base/mpi_headers.h"

/* `required` is NULL for MPI_Init. */
int start_job(int *argc, char ***argv, const int *required, int *provided);

/* Follows MPI_Query_thread, and hides a thread level that only the layer has asked for. */
int after_query_thread(int result, int *provided);

int end_job(void);
int abort_job(MPI_Comm comm, int code);

#endif
