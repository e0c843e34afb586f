/* Timing a few members of a large node, while the others sleep. */
#ifndef BENCH_SLEEPERS_H
#define BENCH_SLEEPERS_H

/* Collective over MPI_COMM_WORLD. Set `job` to its first processes, or to MPI_COMM_NULL on the
 * others. */
void choose_job(int awake);

/* Collective over MPI_COMM_WORLD. Those outside the job sleep here until it has come too. */
void wait_for_job(void);

#endif
