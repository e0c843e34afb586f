/* Handles, constants and the set of functions differ between MPI libraries, so the layer works only
 * with the one that it was built for. */
#ifndef LAYER_JOB_IDENTITY_H
#define LAYER_JOB_IDENTITY_H

/* Under any other, print one line that names both, and end the process. Needs no MPI_Init. */
void check_mpi_library(void);

#endif
