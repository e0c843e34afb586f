/* Distributed graph topologies, in which a member knows only its own edges. */
#ifndef LAYER_TOPOLOGY_DISTRIBUTED_H
#define LAYER_TOPOLOGY_DISTRIBUTED_H

#include "comm/communicator.h"

int light_dist_graph_create_adjacent(communicator *parent, int indegree, const int sources[],
                                     const int *source_weights, int outdegree,
                                     const int destinations[], const int *destination_weights,
                                     MPI_Info hints, MPI_Comm *made);
int light_dist_graph_create(communicator *parent, int n, const int sources[], const int degrees[],
                            const int destinations[], const int *weights, MPI_Info hints,
                            MPI_Comm *made);
int light_dist_graph_neighbors_count(const communicator *comm, int *indegree, int *outdegree,
                                     int *weighted);
int light_dist_graph_neighbors(const communicator *comm, int room_for_sources, int sources[],
                               int *source_weights, int room_for_destinations, int destinations[],
                               int *destination_weights);

/* Ask MPI for that of a real communicator. Returns NULL if there is no memory. */
topology *copy_edges_of_real(const communicator *comm);

#endif
