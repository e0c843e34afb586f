/* A test of progress: rank 1 cannot go on until a receive of rank 0's has advanced. */
#ifndef TESTS_LAYER_HOLDUP_H
#define TESTS_LAYER_HOLDUP_H

#include <mpi.h>

/* Rank 0 of @p comm posts a receive and returns its request at once. Rank 1 returns when that has
 * taken its synchronous send. All others, and those who pass MPI_COMM_NULL, get a null request. */
MPI_Request hold_up_rank_1(MPI_Comm comm);

/* Give another process the time to enter its next call. A test that uses this is right however
 * long the others take, and only finds less if they are slow. */
void let_others_go_first(void);

#endif
