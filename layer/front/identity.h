/* Handles, constants and the set of functions differ between MPI libraries, so the layer works only
 * with the one that it was built for. */
#ifndef LAYER_FRONT_IDENTITY_H
#define LAYER_FRONT_IDENTITY_H

/* For any other, print one line that names both, and end the process. `library` is from dlopen. */
void check_mpi_library(void *library);

#endif
