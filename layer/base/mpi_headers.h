/* Every declaration of the MPI library's. The generator reads this file through the preprocessor.
 */
#ifndef LAYER_BASE_MPI_HEADERS_H
#define LAYER_BASE_MPI_HEADERS_H

#include <mpi.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#endif
