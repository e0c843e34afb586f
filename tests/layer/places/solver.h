/* A library with one function that frees its communicator, and one that does not. */
#ifndef TESTS_SOLVER_H
#define TESTS_SOLVER_H

#include <mpi.h>

int tidy_solve(MPI_Comm comm);
int leaky_solve(MPI_Comm comm);

#endif
