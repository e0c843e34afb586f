/* Cartesian topologies. Ranks count through the grid with the last coordinate running fastest. */
#ifndef LAYER_TOPOLOGY_CARTESIAN_H
#define LAYER_TOPOLOGY_CARTESIAN_H

#include "comm/communicator.h"

int light_cart_create(communicator *parent, int ndims, const int dims[], const int periods[],
                      MPI_Comm *made);
int light_cart_sub(communicator *parent, const int remain[], MPI_Comm *made);
int light_cart_map(const communicator *comm, int ndims, const int dims[], const int periods[],
                   int *rank);
int light_cartdim_get(const communicator *comm, int *ndims);
int light_cart_get(const communicator *comm, int room, int dims[], int periods[], int coords[]);
int light_cart_rank(const communicator *comm, const int coords[], int *rank);
int light_cart_coords(const communicator *comm, int rank, int room, int coords[]);
int light_cart_shift(const communicator *comm, int direction, int distance, int *source, int *dest);

/* Ask MPI for that of a real communicator. Returns NULL if there is no memory. */
topology *copy_grid_of_real(const communicator *comm);

#endif
